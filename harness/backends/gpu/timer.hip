// Times work on the default stream with device events.
#include "harness/backends/gpu/timer.hpp"

#include <cmath>

#include "harness/backends/gpu/gate.hpp"
#include "harness/backends/gpu/vendor.hpp"

namespace kstudy::gpu {
namespace {

class EventTimer : public Timer {
 public:
  explicit EventTimer(std::uint64_t flush_bytes) : flush_chunks_(flush_bytes / sizeof(Chunk)) {}

  double time(const std::function<void()>& launch, bool cold) override {
    if (cold) flush_cache();
    gate_.hold_while([&] {
      require(hipEventRecord(start_.get(), nullptr));
      launch();
      require(hipEventRecord(stop_.get(), nullptr));
    });
    require(hipGetLastError());
    require(hipDeviceSynchronize());
    float milliseconds = 0;
    require(hipEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return std::round(milliseconds * 1e6) / 1e3;
  }

  double clock_rate() override {
    return 1 / time([&] { enqueue_clock_probe(sink_.get()); }, false);
  }

  std::unique_ptr<CeilingRun> ceiling(Ceiling kind, std::uint64_t bytes, std::uint64_t written,
                                      bool pinned) override {
    return make_ceiling(kind, bytes, written, pinned);
  }

 private:
  // By reading. A memset would leave dirty lines, whose write-back the next kernel would pay for.
  void flush_cache() {
    if (!flush_buffer_) {
      flush_buffer_ = allocate<Chunk>(flush_chunks_, false);
      enqueue_random_fill({flush_buffer_.get(), flush_chunks_});
    }
    enqueue_read({flush_buffer_.get(), flush_chunks_}, sink_.get(), false);
  }

  std::size_t flush_chunks_;
  Memory<Chunk> flush_buffer_;
  Memory<unsigned> sink_ = allocate<unsigned>(1, false);
  Gate gate_;
  Event start_ = make_event(timing_event_flags);
  Event stop_ = make_event(timing_event_flags);
};

}  // namespace

std::unique_ptr<Timer> make_timer(std::uint64_t flush_bytes) {
  return std::make_unique<EventTimer>(flush_bytes);
}

}  // namespace kstudy::gpu
