#include "harness/backends/cpu/run/fibers.hpp"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <boost/context/detail/fcontext.hpp>
#include <new>

namespace kstudy::emulator {

Block block;
int wave_size = 32;
uint3 thread_index;
uint3 block_index;
dim3 block_sides;
dim3 grid_sides;

namespace {

// Boost's raw contexts, because its `fiber` unwinds a dropped stack through the kernel's code.
namespace context = boost::context::detail;

void* scheduler = nullptr;
Wave* running_wave = nullptr;
constinit thread_local GpuThread* running = nullptr;
bool abandoned = false;

std::uintptr_t reserve_stacks() {
  constexpr std::size_t bytes = stack_bytes * max_block_threads;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_NOHUGEPAGE);  // little of each stack is ever touched
  return reinterpret_cast<std::uintptr_t>(memory);
}

void keep_origin(context::transfer_t arrival) { *static_cast<void**>(arrival.data) = arrival.fctx; }

// Straight to the next lane: going through the scheduler would double the switches.
[[gnu::always_inline]] inline void switch_from(void*& origin) {
  Lanes& runnable = running_wave->runnable;
  void* target = scheduler;
  running = nullptr;
  if (runnable != 0) {
    const int lane = block.reversed ? 63 - std::countl_zero(runnable) : std::countr_zero(runnable);
    runnable &= ~lane_bit(lane);
    running = &running_wave->lanes[lane];
    thread_index = running->index;
    stack_top = running->stack_top;
    target = running->fiber;
    // A large block's stacks do not fit in the cache, so the one after next is fetched now.
    const unsigned soon = (running->number + (block.reversed ? -2 : 2)) % max_block_threads;
    for (int line = 0; line < 5; ++line) {
      __builtin_prefetch(static_cast<const char*>(block.threads[soon].fiber) + 64 * line, 1);
    }
  }
  keep_origin(context::jump_fcontext(target, static_cast<void*>(&origin)));
}

[[noreturn]] void run_threads(context::transfer_t arrival) {
  keep_origin(arrival);
  GpuThread& thread = *running;
  for (;;) {
    block.body(block.closure);
    current_thread = nullptr;
    thread.wait = Wait::exit;
    running_wave->exited |= lane_bit(lane_of(thread.number));
    switch_from(thread.fiber);
  }
}

}  // namespace

void prepare_fibers() {
  if (stacks_begin == 0) stacks_begin = reserve_stacks();
  for (unsigned number = 0; number < block.thread_count; ++number) {
    GpuThread& thread = block.threads[number];
    if (thread.fiber != nullptr) continue;
    auto* stack = reinterpret_cast<std::byte*>(stacks_begin + number * stack_bytes);
    if (thread.stack_top == 0) mprotect(stack, getpagesize(), PROT_NONE);
    ASAN_UNPOISON_MEMORY_REGION(stack, stack_bytes);  // an abandoned fiber leaves its frames
    // Tops at different offsets, or all stacks would compete for the same cache sets.
    const std::size_t usable = stack_bytes - std::size_t{number} % 6 * 576;
    thread.fiber = context::make_fcontext(stack + usable, usable, run_threads);
    thread.stack_top = reinterpret_cast<std::uintptr_t>(stack + usable);
    thread.number = number;
  }
}

bool run_lanes(Wave& wave) {
  running_wave = &wave;
  wave.unreplayed |= wave.runnable;
  switch_from(scheduler);
  if (!abandoned) return true;
  abandoned = false;
  for (unsigned number = 0; number < block.thread_count; ++number) {
    block.threads[number].fiber = nullptr;
  }
  return false;
}

GpuThread* running_thread() { return running; }

void suspend(GpuThread& thread, Wait wait) {
  thread.wait = wait;
  if (wait != Wait::barrier) running_wave->waiting |= lane_bit(lane_of(thread.number));
  current_thread = nullptr;
  switch_from(thread.fiber);
  current_thread = &thread;
}

void abandon_launch() {
  abandoned = true;
  current_thread = nullptr;
  running_wave->runnable = 0;
  switch_from(running->fiber);
  __builtin_unreachable();
}

}  // namespace kstudy::emulator
