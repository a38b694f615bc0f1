// What `kernel<<<grid, block>>>(arguments)` is translated to.
#pragma once

#include <hip/detail/entry_points.h>

#include <type_traits>

namespace kstudy::emulator {

// `call` names the kernel in an ordinary call, so overloads, deduction and defaults all work.
template <class Call>
class Launch {
 public:
  Launch(const Call& call, dim3 grid, dim3 block, std::size_t dynamic_shared_bytes = 0,
         hipStream_t stream = nullptr)
      : call_(call), shape_{grid, block, dynamic_shared_bytes, stream} {}

  // The arguments are evaluated once; every thread's parameters are copies of them.
  template <class... Argument>
  void operator()(Argument... arguments) const {
    (check(arguments), ...);
    auto thread = [&]() __attribute__((always_inline, no_sanitize("alignment"))) {
      call_(arguments...);
    };
    run_kernel(shape_, run<decltype(thread)>, &thread);
  }

 private:
  template <class Argument>
  static void check([[maybe_unused]] const Argument& argument) {
    if constexpr (std::is_pointer_v<Argument> &&
                  !std::is_function_v<std::remove_pointer_t<Argument>>) {
      check_pointer_argument(argument);
    }
  }

  template <class Thread>
  __attribute__((no_sanitize("thread", "alignment"), no_sanitize_coverage)) static void run(
      void* thread) {
    (*static_cast<Thread*>(thread))();
  }

  const Call& call_;
  LaunchShape shape_;
};

}  // namespace kstudy::emulator
