// The harness's own kernels. Each call enqueues on the default stream and does not wait.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace kstudy::gpu {

// The unit of the plain reads and copies: the widest access that a thread has.
struct alignas(16) Chunk {
  std::uint32_t word[4];
};

// Sets `*digest`, in device memory, to the host_digest of the bytes less their count.
void enqueue_digest(std::span<const std::byte> bytes, unsigned long long* digest);

// Chunk i gets the words of random_bits(0, 2i) and random_bits(0, 2i + 1).
void enqueue_random_fill(std::span<Chunk> chunks);

// With `checked`, xors every word into `*sink`. Without, it reads the same and leaves out the
// atomics.
void enqueue_read(std::span<const Chunk> chunks, unsigned* sink, bool checked);

// One kernel that reads `from` as enqueue_read does, and meanwhile fills `to` as
// enqueue_random_fill does.
void enqueue_read_and_write(std::span<const Chunk> from, std::span<Chunk> to, unsigned* sink,
                            bool checked);

void enqueue_copy(Chunk* to, std::span<const Chunk> from);

// Holds the stream until `*open`, in pinned memory, is not zero, or for a few milliseconds.
void enqueue_wait(const volatile int* open);

// A fixed chain of arithmetic, whose time shows the compute clock.
void enqueue_clock_probe(unsigned* sink);

}  // namespace kstudy::gpu
