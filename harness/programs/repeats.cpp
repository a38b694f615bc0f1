#include "harness/programs/repeats.hpp"

#include <algorithm>
#include <chrono>

namespace kstudy::emulator {
namespace {

constexpr double least_seconds = 0.005;
constexpr double digest_seconds_a_byte = 1e-9;  // for the digests before and after, with a margin
constexpr int most_misses = 3;
constexpr std::size_t most_kept_bytes = std::size_t{1} << 30;

std::string_view bytes_at(const void* start, std::size_t count) {
  return {static_cast<const char*>(start), count};
}

std::string_view bytes_of(const Region& region) {
  return bytes_at(reinterpret_cast<const void*>(region.begin), region.bytes);
}

std::string shape_and_arguments(const Launch& launch) {
  std::string key;
  key += bytes_at(&launch.grid, sizeof launch.grid);
  key += bytes_at(&launch.block, sizeof launch.block);
  key += bytes_at(&launch.dynamic_shared_bytes, sizeof launch.dynamic_shared_bytes);
  key += bytes_at(&launch.cooperative, sizeof launch.cooperative);
  for (std::size_t i = 0; i < launch.kernel->parameters.size(); ++i) {
    key += bytes_at(launch.arguments[i], launch.kernel->parameters[i].bytes);
  }
  return key;
}

bool acts_beyond_memory(const Kernel& kernel) {
  return std::ranges::any_of(kernel.code, [](const Instruction& each) {
    return each.opcode == Opcode::print || each.opcode == Opcode::allocate ||
           each.opcode == Opcode::release ||
           (each.opcode == Opcode::special && each.extra == static_cast<unsigned>(Special::clock));
  });
}

}  // namespace

// A launch that is not run leaves no accesses for later work to race with. So there must be none
// that could: no second stream, and no memory that host code can reach.
bool Repeats::is_worth_comparing(const Earlier& earlier) const {
  if (streams_.size() > 1 || earlier.misses >= most_misses) return false;
  double seconds = 0;
  for (const auto& [begin, region] : memory_.regions()) {
    if (region.freed) continue;
    if (region.host_can_access()) return false;
    seconds += region.bytes * digest_seconds_a_byte;
  }
  return seconds < earlier.seconds;
}

Repeats::State Repeats::state() const {
  const std::hash<std::string_view> digest;
  State state;
  for (const auto& [begin, region] : memory_.regions()) {
    if (region.freed) continue;
    const bool is_defined = !region.definedness.first_undefined(0, region.bytes);
    state[begin] = {
        digest(bytes_of(region)),
        is_defined ? 0 : digest(bytes_at(region.definedness.defined_bits(), region.bytes))};
  }
  return state;
}

void Repeats::remember(Earlier& earlier, State before) {
  for (const auto& [begin, after] : state()) {
    if (after == before[begin]) continue;
    const Region& region = *memory_.at(begin);
    if (after.definedness != before[begin].definedness) return;
    if (kept_bytes_ + region.bytes > most_kept_bytes) {
      for (auto& [key, each] : earlier_) each = {each.seconds, each.misses};
      kept_bytes_ = 0;
      return;
    }
    kept_bytes_ += region.bytes;
    earlier.outputs[begin] = bytes_of(region);
  }
  earlier.before = std::move(before);
}

bool Repeats::run(const Launch& launch, const Execute& execute) {
  const auto start = std::chrono::steady_clock::now();
  const bool completed = execute();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (time.count() > least_seconds && !acts_beyond_memory(*launch.kernel)) {
    earlier_[{launch.kernel, shape_and_arguments(launch)}].seconds = time.count();
  }
  return completed;
}

bool Repeats::run_or_recall(const Launch& launch, const Execute& execute) {
  const auto found = earlier_.find({launch.kernel, shape_and_arguments(launch)});
  if (found == earlier_.end() || !is_worth_comparing(found->second)) return run(launch, execute);
  Earlier& earlier = found->second;
  State before = state();
  if (before == earlier.before) {
    for (const auto& [begin, bytes] : earlier.outputs) {
      bytes.copy(reinterpret_cast<char*>(begin), bytes.size());
    }
    earlier.misses = 0;
    ++recalled_[launch.kernel->name];
    return true;
  }
  earlier = {earlier.seconds, earlier.misses + 1};
  const bool completed = execute();
  if (completed) remember(earlier, std::move(before));
  return completed;
}

}  // namespace kstudy::emulator
