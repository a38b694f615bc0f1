// How long one wave would take on an otherwise idle GPU, in nanoseconds.
//
// A compiler moves each load up as far as it can, so an instruction starts as soon as its operands
// are ready, but never before the floor: the last point that nothing can be moved across.
//
//   floor   load a ------------> add
//   |       load b ------------>     add   the loop's end, or a barrier: the next floor
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "emulator/code/module.hpp"
#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {

class Timeline {
 public:
  double loop_weight = 1;  // how many turns of loops the running one stands for
  // The address of its last atomic on global memory, and when that started.
  std::uintptr_t last_atomic = 0;
  double last_atomic_time = 0;
  // Its last attempt to swap in a sum.
  struct {
    std::size_t lanes = 0;
    std::uintptr_t word = 0;  // unless it has loaded something new to add
    std::uintptr_t last_load = 0;

    void load(std::uintptr_t address) {
      if (address != word && std::exchange(last_load, address) != address) word = 0;
    }
  } swapping;
  bool has_copied_argument = false;
  // Where its last load and store of shared memory ended, if the next could join them.
  std::array<std::uintptr_t, 2> shared_ends{};

  void begin(std::uint32_t registers) {
    std::vector<double> storage = std::move(ready_);
    storage.assign(registers, 0);
    *this = {};
    ready_ = std::move(storage);
  }

  // `count` is the number of a GPU's instructions that it stands for.
  void run(const Instruction& instruction, float count, bool waits) {
    running_ = &instruction;
    start_ = std::max({floor_, ready(instruction.a), ready(instruction.b), ready(instruction.c)});
    set_results(start_ + count * figures::arithmetic_latency);
    if (count != 0 && waits) wait_for_operands();
    issued_ += count * figures::pass;
    issuing_ += count * figures::pass;
  }
  void move(const Move& move) { ready_[number_of(move.to)] = ready(move.from); }

  // These say more of the instruction that ran last.
  void wait_for_operands() { issued_ = std::max(issued_, start_); }
  void take(double latency) { set_results(start_ + latency); }
  bool is_on_a_trip() const { return std::max(start_, last_store_) < trip_end_; }
  // Returns whether it is a new trip to memory, and not one more load of the trip before.
  bool load(unsigned bytes, double latency, bool may_alias) {
    if (may_alias) start_ = std::max(start_, last_store_);
    if (running_->opcode == Opcode::load) take_registers((bytes + 3) / 4, latency);
    take(latency);
    if (running_->opcode == Opcode::copy_async) copies_land_ = start_ + latency;
    if (latency < figures::l2_latency || start_ < trip_end_) return false;
    trip_end_ = start_ + figures::l2_latency;
    return true;
  }
  // Requests that wait for nothing between them make a burst.
  struct Burst {
    double lines_before;  // of global memory, that the wave asked for
    bool is_new;
  };
  Burst ask_for(unsigned lines, std::uintptr_t first_line, bool stores, bool may_alias) {
    if (!stores && may_alias && last_store_ > start_) end_burst();
    const Burst burst{lines_before_burst_, lines_ == lines_before_burst_};
    if (std::exchange(last_lines_[stores ? 1 : 0], first_line) != first_line) lines_ += lines;
    return burst;
  }
  void store() { last_store_ = std::max(last_store_, start_); }
  void access_local(std::size_t offset, double latency) {
    double& ready = locals_[offset / 4 % locals_.size()];
    if (running_->opcode == Opcode::store) ready = start_;
    set_results(std::max(start_, ready) + latency);
  }

  // Nothing that follows starts until all before it have, and `latency` has passed.
  void wait(double latency) {
    issued_ = std::max(issued_, copies_land_) + latency;
    floor_ = issued_;
    end_burst();
  }
  // In a loop unrolled n times, a turn starts an nth of the way through what is still waited for.
  void end_turn(const Unrolling& unrolling) {
    const double issuing = std::min(std::exchange(issuing_, 0), issued_ - floor_);
    const bool ran_another = std::exchange(last_loop_, &unrolling) != &unrolling;
    const unsigned turns = unrolling.holds_a_loop && ran_another ? 1 : unrolling.turns;
    const bool goes_straight_on = unrolling.has_exits() && issued_ - floor_ < figures::l1_latency;
    if (turns != 0) floor_ += issuing + (issued_ - floor_ - issuing) / turns;
    if (turns == 1) shared_ends = {};
    if (turns != 0 && ++turns_in_burst_ >= (goes_straight_on ? figures::words_in_flight : turns))
      end_burst();
    add_elapsed();
  }

  // How often a wave spins depends on the emulator's order of blocks, so those turns weigh nothing.
  void spin(const Instruction& repeat) {
    if (std::exchange(spin_end_, &repeat) == nullptr)
      weight_after_spin_ = std::exchange(loop_weight, 0);
  }
  void reach(const Instruction* instruction) {
    if (spin_end_ == nullptr || instruction <= spin_end_) return;
    add_elapsed();
    spin_end_ = nullptr;
    loop_weight = weight_after_spin_;
  }

  double now() const { return issued_; }
  // At a barrier. Returns the time since the last one, skipped turns included.
  double meet_at(double time) {
    add_elapsed();
    floor_ = issued_ = added_ = time;
    shared_ends = {};
    end_burst();
    return std::exchange(elapsed_, 0);
  }

 private:
  double ready(Operand operand) const {
    return is_constant(operand) ? 0 : ready_[number_of(operand)];
  }
  void set_results(double time) {
    if (!is_constant(running_->result)) ready_[number_of(running_->result)] = time;
    if (!is_constant(running_->second_result)) ready_[number_of(running_->second_result)] = time;
  }
  // A load waits until earlier ones have freed as many registers as it needs.
  void take_registers(unsigned count, double latency) {
    start_ = std::max(start_, free_at(next_register_ + count - 1));
    for (unsigned i = 0; i < count; ++i) free_at(next_register_++) = start_ + latency;
  }
  double& free_at(unsigned number) { return registers_free_[number % registers_free_.size()]; }
  void end_burst() {
    lines_before_burst_ = lines_;
    last_lines_ = {};
    turns_in_burst_ = 0;
  }
  void add_elapsed() { elapsed_ += (issued_ - std::exchange(added_, issued_)) * loop_weight; }

  std::vector<double> ready_;  // by register
  std::array<double, 64> locals_{};
  const Instruction* running_ = nullptr;
  const Unrolling* last_loop_ = nullptr;
  const Instruction* spin_end_ = nullptr;
  double weight_after_spin_ = 1;
  double start_ = 0;
  double floor_ = 0;
  double issued_ = 0;   // when all instructions so far have started
  double issuing_ = 0;  // the part of this turn that was no wait
  double added_ = 0;    // how much of `issued_` is in `elapsed_`
  double elapsed_ = 0;
  double last_store_ = 0;
  double trip_end_ = 0;
  double copies_land_ = 0;
  std::array<double, figures::words_in_flight> registers_free_{};  // when each load lands
  unsigned next_register_ = 0;
  double lines_ = 0;
  double lines_before_burst_ = 0;
  std::array<std::uintptr_t, 2> last_lines_{};  // where this burst's last load and store began
  unsigned turns_in_burst_ = 0;
};

}  // namespace kstudy::emulator
