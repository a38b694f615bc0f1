// Holds the default stream back while the host enqueues work behind it, so that the device finds
// all of that work waiting and the host's launch cost stays out of any time taken.
#pragma once

#include <functional>

#include "harness/backends/gpu/kernels.hpp"
#include "harness/backends/gpu/runtime.hpp"

namespace kstudy::gpu {

class Gate {
 public:
  // The caller waits for the device before it uses the gate again. If `enqueue` throws, the gate
  // does that itself.
  void hold_while(const std::function<void()>& enqueue) {
    volatile int& open = flag_[0];
    open = 0;
    enqueue_wait(&open);
    try {
      enqueue();
    } catch (...) {
      open = 1;
      (void)hipDeviceSynchronize();  // a lost device shows in the next checked call
      (void)hipGetLastError();
      throw;
    }
    open = 1;
  }

 private:
  Memory<int> flag_ = allocate<int>(1, true);
};

}  // namespace kstudy::gpu
