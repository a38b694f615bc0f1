// kstudy::ops::reduce as an application calls it: with a workspace of its own and a side stream.
#include <kstudy/axis_reduction.hpp>
#include <kstudy/ops/reduce.hpp>

#include <span>
#include <thread>
#include <vector>

namespace {

using kstudy::ops::reduce;
using kstudy::ops::Workspace;
using Problem = kstudy::AxisReduction<float, kstudy::Sum>;

hipError_t sum(const Problem& p, Workspace& workspace, hipStream_t stream) {
  std::vector<int> from_the_end;
  for (const auto axis : std::span(p.axes, p.axis_count)) from_the_end.push_back(axis - p.rank);
  return reduce(kstudy::Sum{}, p.out, p.in, std::span(p.shape, p.rank), from_the_end, workspace,
                stream);
}

template <class Work>
void on_a_side_stream(Work work) {
  hipStream_t stream = nullptr;
  kstudy::check(hipDeviceSynchronize());
  kstudy::check(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  work(stream);
  kstudy::check(hipStreamSynchronize(stream));
  kstudy::check(hipStreamDestroy(stream));
}

// The flat sum between the two finds the scratch as the first left it, and so does the last.
void reused(const Problem& p, kstudy::Gpu& gpu) {
  float* const total = gpu.scratch<float>(1);
  Workspace workspace;
  on_a_side_stream([&](hipStream_t stream) {
    kstudy::check(sum(p, workspace, stream));
    const std::size_t count = p.kept().count * p.reduced().count;
    kstudy::check(reduce(kstudy::Sum{}, total, p.in, count, workspace, stream));
    kstudy::check(sum(p, workspace, stream));
  });
}

void after_bad_calls(const Problem& p, kstudy::Gpu& gpu) {
  Workspace workspace;
  const kstudy::Sum add;
  kstudy::check(hipDeviceSynchronize());  // the workspace is zeroed on a stream of its own
  const float* const null = nullptr;
  auto* const index = gpu.scratch<std::int64_t>(1);
  for (const hipError_t status : {
           reduce(add, p.out, p.in, {2, 3}, {2}, workspace),
           reduce(add, p.out, p.in, {2, 3}, {-3}, workspace),
           reduce(add, p.out, p.in, {2, 3}, {1, -1}, workspace),
           reduce(add, p.out, p.in, {2, -3}, {0}, workspace),
           reduce(add, p.out, p.in, {1LL << 40, 1LL << 40}, {0}, workspace),
           reduce(add, p.out, p.in, {1LL << 25, 1LL << 25}, {0}, workspace),
           reduce(add, p.out, p.in, std::vector<int>(33, 1), {0}, workspace),
           reduce(add, p.out, null, {2, 3}, {0}, workspace),
           reduce(add, nullptr, p.in, {2, 3}, {0}, workspace),
           reduce(add, p.out, null, 6, workspace),
           reduce(add, p.out, p.in, SIZE_MAX, workspace),
           reduce(kstudy::ArgMax{}, index, p.in, {2, 3}, {0, 1}, workspace),
           reduce(kstudy::ArgMax{}, index, p.in, 0, workspace),
       }) {
    if (status != hipErrorInvalidValue) kstudy::fail_launch("a bad call was not refused");
  }
  on_a_side_stream([&](hipStream_t stream) { kstudy::check(sum(p, workspace, stream)); });
}

#ifdef KSTUDY_BACKEND_NVIDIA
// The workspace's first use is inside the capture.
void in_a_graph(const Problem& p, kstudy::Gpu&) {
  Workspace workspace;
  on_a_side_stream([&](hipStream_t stream) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    kstudy::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    kstudy::check(sum(p, workspace, stream));
    kstudy::check(cudaStreamEndCapture(stream, &graph));
    kstudy::check(cudaGraphInstantiate(&ready, graph, 0));
    for (int replay = 0; replay < 3; ++replay) kstudy::check(cudaGraphLaunch(ready, stream));
    kstudy::check(cudaGraphExecDestroy(ready));
    kstudy::check(cudaGraphDestroy(graph));
  });
}

// All write the same bits to the same output.
void from_threads(const Problem& p, kstudy::Gpu&) {
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      Workspace workspace;
      on_a_side_stream([&](hipStream_t stream) {
        for (int call = 0; call < 50; ++call) kstudy::check(sum(p, workspace, stream));
      });
    });
  }
}

KSTUDY_VARIANT(axis_reduction, in_a_graph, in_a_graph, "Captured and replayed");
KSTUDY_VARIANT(axis_reduction, from_threads, from_threads, "From four host threads at once");
#endif

}  // namespace

KSTUDY_VARIANT(axis_reduction, reused, reused, "One workspace for three calls");
KSTUDY_VARIANT(axis_reduction, after_bad_calls, after_bad_calls, "After calls that are refused");
