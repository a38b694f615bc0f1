#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace kstudy {

// Gives a lane the index of its next item, or nothing when there is no more to do.
using NextItem = std::function<std::optional<std::size_t>()>;

// Works through `items` on up to `lanes` threads; lane 0 is the caller's. The first exception
// stops the handing out, and is thrown here once every lane has ended.
inline void run_lanes(std::size_t items, std::size_t lanes,
                      const std::function<void(std::size_t lane, const NextItem&)>& work) {
  std::atomic<std::size_t> handed_out = 0;
  const NextItem next = [&] {
    const std::size_t item = handed_out++;
    return item < items ? std::optional(item) : std::nullopt;
  };
  std::once_flag failed;
  std::exception_ptr failure;
  const auto run = [&](std::size_t lane) {
    try {
      work(lane, next);
    } catch (...) {
      handed_out = items;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t lane = 1; lane < std::min(lanes, items); ++lane)
      threads.emplace_back(run, lane);
    run(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kstudy
