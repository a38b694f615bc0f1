// Past 2^31 elements the count turns negative and the loop never starts. Too large to emulate.
//
// case: transpose --shape 2x1073741825 --dtype u8
// emulator: not run
// gpu: unwritten_output
#include <kstudy/transpose.hpp>

namespace {

__global__ void scatter(std::uint8_t* out, const std::uint8_t* in, std::size_t rows,
                        std::size_t cols, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    out[i % cols * rows + i / cols] = in[i];
  }
}

void launch(const kstudy::Transpose<std::uint8_t>& p, kstudy::Gpu&) {
  scatter<<<1024, 256>>>(p.out, p.in, p.rows, p.cols, p.rows * p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, count_in_an_int, launch, "Counts elements in an int");
