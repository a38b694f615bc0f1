#include "emulator/machine/survey.hpp"

#include <algorithm>
#include <utility>

#include "emulator/machine/collectives.hpp"
#include "emulator/machine/control.hpp"

namespace kstudy::emulator {
namespace {

// Effort is counted in lines that are asked for, and a survey asks for the L2 cache's ten times.
constexpr double effort_of_a_survey = 10 * figures::l2_bytes / line_bytes;
constexpr unsigned least_effort_of_a_request = 8;
constexpr double effort_of_an_instruction = 1.0 / 64;
constexpr unsigned most_surveys = 8;  // in a run of launches

// Whether its blocks can run twice, end early, and still ask for what they would on a GPU.
bool can_survey(const Grid& grid) {
  const auto leaves_a_trace = [](const Instruction& instruction) {
    return instruction.opcode == Opcode::print || instruction.opcode == Opcode::allocate ||
           instruction.opcode == Opcode::release;
  };
  return grid.device.has_gaps() && !grid.polls && !grid.tally->has_work_queue() &&
         std::ranges::none_of(grid.kernel.code, leaves_a_trace);
}

// Returns its effort.
double survey_block(Block& block, std::uint64_t number) {
  block.begin(number, 0);
  block.skipped_turns = true;  // so lanes that end early are not missed at a barrier
  for (;;) {
    for (Wave& wave : block.waves) {
      while (wave.live != 0 && run_wave(wave) != Pause::at_barrier) {
      }
    }
    if (std::ranges::none_of(block.waves, &Wave::live)) break;
    release_barrier(block);
  }
  double effort = block.waves.size() * block.grid->kernel.code.size() * effort_of_an_instruction;
  for (Wave& wave : block.waves) effort += std::exchange(wave.surveyed, {}).effort;
  return effort;
}

void survey_blocks(Grid& grid) {
  Block block(grid);
  double effort = 0;
  for (std::uint64_t number = 0; number < grid.blocks; ++number) {
    const bool starts_a_round = number % grid.survey.resident_blocks == 0;
    if (effort > effort_of_a_survey * (starts_a_round ? 0.75 : 4)) break;
    effort += survey_block(block, number);
  }
  grid.survey.visits->finish();
}

}  // namespace

void run_survey(Grid& grid) {
  Device& device = grid.device;
  if (!device.tally || !can_survey(grid) || !device.tally->needs_survey() ||
      ++grid.sampling->surveys > most_surveys)
    return;
  const Occupancy occupancy = std::exchange(grid.tally, nullptr)->occupancy;
  const auto resident = static_cast<std::uint64_t>(occupancy.resident_blocks());
  Survey visits;
  grid.survey = {&visits, resident, effort_of_a_survey / (resident * occupancy.block_waves())};
  const Sampling sampling = *grid.sampling;
  try {
    survey_blocks(grid);
  } catch (const BlockDropped&) {  // NOLINT(bugprone-empty-catch): the sample's estimate stands
  }
  *grid.sampling = sampling;
  grid.survey = {};
}

bool survey_access(Wave& wave, const Instruction& instruction, const Target& target,
                   Operand address) {
  const std::size_t bytes = target.watched.shadow_bytes;
  Grid& grid = *wave.grid;
  std::optional<Tally>& tally = grid.device.tally;
  if (!tally || !target.is_global() || bytes < figures::l2_bytes / 8) return false;
  Reuse& reuse = tally->buffer(target.data, bytes, *target.watched.name).sweeps.reuse;
  const std::uint64_t block = wave.block->order.number;
  const Survey::Visitor visitor{block / grid.survey.resident_blocks, wave.surveyed.requests++,
                                block};
  unsigned lines = 0;
  std::uintptr_t last_line = 0;
  for (const unsigned lane : EachLane(target.lanes)) {
    const std::uintptr_t at = wave.values(address)[lane];
    if (std::exchange(last_line, at / line_bytes) != at / line_bytes) ++lines;
    grid.survey.visits->add({visitor, at, instruction.bits, &reuse});
  }
  wave.surveyed.effort += std::max(lines, least_effort_of_a_request);
  for (const Operand result : {instruction.result, instruction.second_result}) {
    if (result != Operand::none) wave.assign(result, target.lanes, [](unsigned) { return 0; });
  }
  return true;
}

bool has_surveyed_enough(Wave& wave, const Instruction& repeat) {
  const Kernel& kernel = wave.grid->kernel;
  const Loop& loop = kernel.loops[repeat.extra];
  const Instruction* start = &kernel.code[kernel.start_of(loop)];
  wave.surveyed.effort += 1 + (&repeat - start) * effort_of_an_instruction;
  // A loop that is unrolled in full is short, and the accesses after it matter too.
  return loop.unrolling.turns != 0 && wave.surveyed.effort > wave.grid->survey.effort_a_wave;
}

}  // namespace kstudy::emulator
