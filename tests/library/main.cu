// What the studies cannot ask of the library: views, odd elements, bad arguments, threads and
// graphs. It runs on an NVIDIA GPU, or on the emulator with `kstudy check`.
#include <kstudy/ops.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

namespace ops = kstudy::ops;

ops::Status sum_rows(double* sums, double* transposed, const double* matrix, int rows,
                     std::size_t cols, ops::Workspace& workspace, ops::Stream stream);

namespace {

#define EXPECT(...) \
  if (!(__VA_ARGS__)) std::exit(std::fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__) > 0)

template <class T>
struct DeviceArray {
  T* data = nullptr;
  std::size_t count;

  explicit DeviceArray(const std::vector<T>& values) : count(values.size()) {
    EXPECT(cudaMalloc(&data, count * sizeof(T)) == cudaSuccess);
    EXPECT(cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyDefault) == cudaSuccess);
    EXPECT(cudaStreamSynchronize(nullptr) == cudaSuccess);
  }
  ~DeviceArray() { cudaFree(data); }

  bool holds(const std::vector<T>& expected) const {
    std::vector<T> values(count);
    EXPECT(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDefault) == cudaSuccess);
    return std::memcmp(values.data(), expected.data(), count * sizeof(T)) == 0;
  }
};

// Axes may be padded, reversed or broadcast, and the view starts off alignment.
template <class T>
void permute_a_random_view(std::mt19937& random, long most_bytes) {
  const int rank = 1 + random() % 5;
  std::vector<long> shape(rank), strides(rank);
  std::vector<int> axes;
  long count = 1, stride = random() % 8 == 0 ? 2 : 1, first = random() % 4, span = first + 1;
  for (int a = rank - 1; a >= 0; --a) {
    const long room = most_bytes / sizeof(T) / count;
    count *= shape[a] = 1 + random() % std::min(room, a == 0 ? room : a == rank - 1 ? 150L : 12L);
    const int kind = random() % 8;
    strides[a] = kind == 0 ? 0 : kind == 1 ? -stride : stride;
    span += (shape[a] - 1) * std::abs(strides[a]);
    if (strides[a] < 0) first += (shape[a] - 1) * stride;
    stride = stride * shape[a] + (random() % 2 == 0 ? random() % 5 : 0);
    axes.insert(axes.begin() + random() % (axes.size() + 1), a);
  }

  std::vector<T> source(span), expected(count);
  for (std::size_t i = 0; i < span * sizeof(T); ++i)
    reinterpret_cast<char*>(source.data())[i] = random();
  const DeviceArray in(source), out(expected);
  for (long i = 0; i < count; ++i) {
    long offset = first;
    for (long k = rank - 1, rest = i; k >= 0; rest /= shape[axes[k--]]) {
      offset += rest % shape[axes[k]] * strides[axes[k]];
    }
    expected[i] = source[offset];
  }
  EXPECT(ops::permute(out.data, in.data + first, shape, strides, axes) == cudaSuccess);
  EXPECT(out.holds(expected));
}

struct Pixel {
  unsigned char red, green, blue;
};

void an_element_need_not_be_a_power_of_two() {
  const DeviceArray<Pixel> in({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}});
  const DeviceArray out{std::vector<Pixel>(4)};
  EXPECT(ops::transpose(out.data, in.data, 2, 2) == cudaSuccess);
  EXPECT(out.holds({{1, 2, 3}, {7, 8, 9}, {4, 5, 6}, {10, 11, 12}}));
}

void bad_arguments_are_refused() {
  const DeviceArray<double> from({1, 2, 3, 4, 5, 6}), to({0, 0, 0, 0, 0, 0});
  double *const in = from.data, *const out = to.data, *const null = nullptr;
  auto* const misaligned = reinterpret_cast<double*>(reinterpret_cast<char*>(in) + 4);
  std::vector<int> ones(33, 1), many;
  while (many.size() < 33) many.push_back(many.size());
  for (const cudaError_t status : {
           ops::permute(out, in, {2, 3}, {0, 0}),
           ops::permute(out, in, {2, 3}, {1, -1}),
           ops::permute(out, in, {2, 3}, {0, 2}),
           ops::permute(out, in, {2, 3}, {1}),
           ops::permute(out, in, {2, -3}, {1, 0}),
           ops::permute(out, in, {1L << 40, 1L << 40}, {1, 0}),
           ops::permute(out, in, ones, many),
           ops::permute(out, in, {2, 3}, {3}, {1, 0}),
           ops::permute(out, in, {2, 3}, {1L << 62, 1}, {1, 0}),
           ops::permute(out, null, {2, 3}, {1, 0}),
           ops::permute(in + 1, in, {2, 2}, {1, 0}),
           ops::transpose(null, in, 2, 3),
           ops::transpose(out, misaligned, 2, 2),
           ops::transpose(in, in, 2, 3),
           ops::transpose(out, in, SIZE_MAX, 3),
       }) {
    EXPECT(status == cudaErrorInvalidValue);
  }
  EXPECT(to.holds({0, 0, 0, 0, 0, 0}));

  EXPECT(ops::permute(null, null, {4, 0}, {1, 0}) == cudaSuccess);
  EXPECT(ops::permute(out, in, {3}, {2}, {0}) == cudaSuccess);
  EXPECT(ops::permute(out + 3, in + 5, {}, {}) == cudaSuccess);
  EXPECT(to.holds({1, 3, 5, 6, 0, 0}));
}

void an_earlier_error_is_left_for_its_owner() {
  const DeviceArray<double> in({1, 2, 3, 4}), out({0, 0, 0, 0});
  EXPECT(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  EXPECT(ops::transpose(out.data, in.data, 2, 2) == cudaSuccess);
  EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);
}

// Row r is all r. In a graph the workspace's first use is inside the capture.
void sum_rows_on_a_stream([[maybe_unused]] bool in_a_graph) {
  const int rows = 37, cols = 301;
  std::vector<double> values, expected;
  for (int row = 0; row < rows; ++row) {
    values.resize(values.size() + cols, row);
    expected.push_back(row * cols);
  }
  const DeviceArray matrix(values), transposed(values), sums{std::vector<double>(rows)};
  ops::Workspace workspace;
  cudaStream_t stream = nullptr;
  EXPECT(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
#ifdef __NVCC__  // the emulator has no graphs
  if (in_a_graph)
    EXPECT(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
#endif
  EXPECT(sum_rows(sums.data, transposed.data, matrix.data, rows, cols, workspace, stream) ==
         cudaSuccess);
#ifdef __NVCC__
  if (in_a_graph) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    EXPECT(cudaGraphInstantiate(&ready, graph, 0) == cudaSuccess);
    for (int run = 0; run < 2; ++run) EXPECT(cudaGraphLaunch(ready, stream) == cudaSuccess);
  }
#endif
  EXPECT(cudaStreamSynchronize(stream) == cudaSuccess);
  EXPECT(sums.holds(expected));
  EXPECT(cudaStreamDestroy(stream) == cudaSuccess);
}

}  // namespace

int main(int argc, char** argv) {
  std::mt19937 random(1);
  // Enough for the tiled kernel, which leaves 1024 elements a compute unit to the direct one.
  int units = 0;
  EXPECT(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess);
  const long most_bytes = 20000L * units;
  for (int views = argc > 1 ? std::atoi(argv[1]) : 25; views > 0; --views) {
    permute_a_random_view<char>(random, most_bytes);
    permute_a_random_view<Pixel>(random, most_bytes);
    permute_a_random_view<double>(random, most_bytes);
  }
  an_element_need_not_be_a_power_of_two();
  bad_arguments_are_refused();
  an_earlier_error_is_left_for_its_owner();
  sum_rows_on_a_stream(true);
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) threads.emplace_back(sum_rows_on_a_stream, false);
  for (std::thread& thread : threads) thread.join();
  std::puts("The library passes.");
}
