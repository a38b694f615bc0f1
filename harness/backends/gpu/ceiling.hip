// The ceilings: plain transfers of random bytes, each checked once.
#include <kstudy/portability.hpp>

#include <atomic>

#include "harness/backends/gpu/kernels.hpp"
#include "harness/backends/gpu/runtime.hpp"
#include "harness/backends/gpu/timer.hpp"

namespace kstudy::gpu {
namespace {

struct Chunks {
  Chunks(std::uint64_t bytes, bool pinned)
      : count(ceil_div(bytes, sizeof(Chunk))), memory(allocate<Chunk>(count, pinned)) {}

  std::span<Chunk> all() const { return {memory.get(), count}; }
  std::size_t bytes() const { return count * sizeof(Chunk); }

  // Freed memory may still hold the last ceiling's result.
  void clear() const {
    if (count > 0) require(hipMemsetAsync(memory.get(), 0, bytes(), nullptr));
  }

  // Whether `read(sink)` finds in them what enqueue_random_fill puts there.
  template <class Read>
  bool hold_the_random_fill(Read read) const {
    std::atomic<std::uint64_t> expected = 0;
    for_each_piece(2 * count, [&](std::size_t begin, std::size_t end) {
      std::uint64_t folded = 0;
      for (std::size_t i = begin; i < end; ++i) folded ^= random_bits(0, i);
      expected ^= folded;
    });
    const Memory<unsigned> sink = allocate<unsigned>(1, false);
    require(hipMemsetAsync(sink.get(), 0, sizeof(unsigned), nullptr));
    read(sink.get());
    unsigned actual = 0;
    require(hipMemcpy(&actual, sink.get(), sizeof actual, hipMemcpyDeviceToHost));
    return actual == static_cast<unsigned>(expected ^ (expected >> 32));
  }

  bool hold_the_random_fill() const {
    return hold_the_random_fill([&](unsigned* sink) { enqueue_read(all(), sink, true); });
  }

  std::size_t count;
  Memory<Chunk> memory;
};

class Read : public CeilingRun {
 public:
  Read(std::uint64_t bytes, bool pinned) : source_(bytes, pinned) {
    enqueue_random_fill(source_.all());
  }
  void launch(unsigned /*way*/) override { enqueue_read(source_.all(), sink_.get(), false); }
  bool verify() override { return source_.hold_the_random_fill(); }

 private:
  Chunks source_;
  Memory<unsigned> sink_ = allocate<unsigned>(1, false);
};

class ReadAndWrite : public CeilingRun {
 public:
  ReadAndWrite(std::uint64_t read, std::uint64_t written, bool pinned)
      : from_(read, pinned), to_(written, pinned) {
    enqueue_random_fill(from_.all());
  }

  void launch(unsigned /*way*/) override {
    enqueue_read_and_write(from_.all(), to_.all(), sink_.get(), false);
  }

  bool verify() override {
    to_.clear();
    const auto checked = [&](unsigned* sink) {
      enqueue_read_and_write(from_.all(), to_.all(), sink, true);
    };
    return from_.hold_the_random_fill(checked) && to_.hold_the_random_fill();
  }

 private:
  Chunks from_;
  Chunks to_;
  Memory<unsigned> sink_ = allocate<unsigned>(1, false);
};

class Copy : public CeilingRun {
 public:
  Copy(std::uint64_t bytes, bool from_pinned, bool to_pinned)
      : from_(bytes, from_pinned), to_(bytes, to_pinned), on_host_(from_pinned && to_pinned) {
    enqueue_random_fill(from_.all());
    to_.clear();
  }

  // A plain kernel and the runtime's copy, of which neither is always the faster. From host to host
  // the runtime would copy with the CPU.
  unsigned ways() const override { return on_host_ ? 1 : 2; }
  void launch(unsigned way) override {
    way == 0 ? enqueue_copy(to_.memory.get(), from_.all()) : launch_on(nullptr);
  }
  void launch_on(hipStream_t stream) {
    require(hipMemcpyAsync(to_.memory.get(), from_.memory.get(), to_.bytes(), hipMemcpyDefault,
                           stream));
  }

  bool verify() override {
    for (unsigned way = 0; way < ways(); ++way) {
      to_.clear();
      launch(way);
      if (!arrived()) return false;
    }
    return true;
  }
  bool arrived() const { return to_.hold_the_random_fill(); }

 private:
  Chunks from_;
  Chunks to_;
  bool on_host_;
};

class RoundTrip : public CeilingRun {
 public:
  explicit RoundTrip(std::uint64_t bytes) : up_(bytes, true, false), down_(bytes, false, true) {}

  void launch(unsigned /*way*/) override {
    require(hipEventRecord(fork_.get(), nullptr));
    require(hipStreamWaitEvent(side_.get(), fork_.get(), 0));
    up_.launch_on(nullptr);
    down_.launch_on(side_.get());
    require(hipEventRecord(join_.get(), side_.get()));
    require(hipStreamWaitEvent(nullptr, join_.get(), 0));
  }

  bool verify() override {
    launch(0);
    return up_.arrived() && down_.arrived();
  }

 private:
  Copy up_;
  Copy down_;
  Stream side_ = make_side_stream();
  Event fork_ = make_event(hipEventDisableTiming);
  Event join_ = make_event(hipEventDisableTiming);
};

}  // namespace

std::unique_ptr<CeilingRun> make_ceiling(Ceiling kind, std::uint64_t bytes, std::uint64_t written,
                                         bool pinned) {
  if (kind == Ceiling::read) return std::make_unique<Read>(bytes, pinned);
  if (kind == Ceiling::round_trip) return std::make_unique<RoundTrip>(ceil_div(bytes, 2));
  if (kind == Ceiling::read_and_write)
    return std::make_unique<ReadAndWrite>(bytes - written, written, pinned);
  return std::make_unique<Copy>(ceil_div(bytes, 2), pinned, pinned);
}

}  // namespace kstudy::gpu
