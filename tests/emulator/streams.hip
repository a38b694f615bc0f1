// The order between streams and the host. "blamed" marks the lines to be reported.
#include "probe.hpp"

namespace {

__global__ void produce(int* cell) {
  *cell = 7;  // blamed
}

__global__ void consume(int* out, const int* cell) {
  *out = *cell;  // blamed
}

void wait_for(hipStream_t later, hipStream_t earlier) {
  hipEvent_t event = nullptr;
  kstudy::check(hipEventCreate(&event));
  kstudy::check(hipEventRecord(event, earlier));
  kstudy::check(hipStreamWaitEvent(later, event, 0));
  kstudy::check(hipEventDestroy(event));
}

struct Stream {
  hipStream_t handle = nullptr;

  explicit Stream(unsigned flags = hipStreamDefault) {
    kstudy::check(hipStreamCreateWithFlags(&handle, flags));
  }
  ~Stream() { (void)hipStreamDestroy(handle); }
  operator hipStream_t() const { return handle; }
};

int* pinned_cell() {
  static int* cell = nullptr;
  if (cell == nullptr) kstudy::check(hipHostMalloc(&cell, sizeof(int)));
  return cell;
}

}  // namespace

PROBE(no_wait) {
  const Stream a, b;
  int* cells = gpu.scratch<int>(2);
  produce<<<1, 1, 0, a>>>(cells);
  consume<<<1, 1, 0, b>>>(cells + 1, cells);
}

PROBE(wait_through_a_third_stream) {
  const Stream a, b, c;
  int* cells = gpu.scratch<int>(2);
  produce<<<1, 1, 0, a>>>(cells);
  wait_for(c, a);
  wait_for(b, c);
  consume<<<1, 1, 0, b>>>(cells + 1, cells);
}

PROBE(event_recorded_too_soon) {
  const Stream a, b;
  int* cells = gpu.scratch<int>(2);
  wait_for(b, a);
  produce<<<1, 1, 0, a>>>(cells);
  consume<<<1, 1, 0, b>>>(cells + 1, cells);
}

PROBE(default_stream_between) {
  const Stream a, b;
  int* cells = gpu.scratch<int>(3);
  produce<<<1, 1, 0, a>>>(cells);
  produce<<<1, 1>>>(cells + 2);
  consume<<<1, 1, 0, b>>>(cells + 1, cells);
}

PROBE(host_waits_between) {
  const Stream a, b;
  int* cells = gpu.scratch<int>(2);
  produce<<<1, 1, 0, a>>>(cells);
  kstudy::check(hipStreamSynchronize(a));
  consume<<<1, 1, 0, b>>>(cells + 1, cells);
}

PROBE(second_reader_forgotten) {
  const Stream a, b;
  int* cells = gpu.scratch<int>(3);
  consume<<<1, 1, 0, b>>>(cells + 1, cells);
  consume<<<1, 1, 0, a>>>(cells + 2, cells);
  kstudy::check(hipMemsetAsync(cells, 0, sizeof(int), a));  // blamed
}

PROBE(interleaved_columns) {
  const Stream a, b;
  char* rows = gpu.scratch<char>(60);
  kstudy::check(hipMemset2DAsync(rows, 6, 1, 3, 10, a));
  kstudy::check(hipMemset2DAsync(rows + 3, 6, 2, 3, 10, b));
}

PROBE(host_reads_too_soon) {
  int* cell = pinned_cell();
  kstudy::check(hipMemcpyAsync(cell, gpu.scratch<int>(1), 4, hipMemcpyDeviceToHost));  // blamed
  EXPECT(*cell == 0);                                                                  // blamed
}

PROBE(host_reads_after_waiting) {
  int* cell = pinned_cell();
  *cell = 0;
  produce<<<1, 1>>>(cell);
  kstudy::check(hipDeviceSynchronize());
  EXPECT(*cell == 7);
}

PROBE(starts_before_the_timer) {
  const Stream side(hipStreamNonBlocking);
  produce<<<1, 1, 0, side>>>(gpu.scratch<int>(1));  // blamed
  wait_for(gpu.stream, side);
}

PROBE(ends_after_the_timer) {
  const Stream side(hipStreamNonBlocking);
  wait_for(side, gpu.stream);
  produce<<<1, 1, 0, side>>>(gpu.scratch<int>(1));  // blamed
}

PROBE(inside_the_timer_by_host_waits) {
  const Stream side(hipStreamNonBlocking);
  kstudy::check(hipStreamSynchronize(gpu.stream));
  produce<<<1, 1, 0, side>>>(gpu.scratch<int>(1));
  kstudy::check(hipStreamSynchronize(side));
}

PROBE(host_does_the_work) {
  memcpy(p.out, p.in, sizeof(float));  // blamed
}

PROBE(destroyed_stream) {
  hipStream_t gone = Stream();
  produce<<<1, 1, 0, gone>>>(gpu.scratch<int>(1));  // blamed
}
