// Times work on the default stream with device events.
#include "harness/backends/gpu/timer.hpp"

#include <cmath>

#include "harness/backends/gpu/gate.hpp"

namespace kstudy::gpu {
namespace {

class EventTimer : public Timer {
 public:
  explicit EventTimer(std::uint64_t cache_bytes) : flush_chunks_(5 * cache_bytes / sizeof(Chunk)) {}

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
  Event start_ = make_event();
  Event stop_ = make_event();
};

}  // namespace

std::unique_ptr<Timer> make_timer(std::uint64_t last_level_cache_bytes) {
  return std::make_unique<EventTimer>(last_level_cache_bytes);
}

}  // namespace kstudy::gpu
