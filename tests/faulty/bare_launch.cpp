// Launches variants once each, as an ordinary program would, for compute-sanitizer to watch. The
// worker's guards and poison would hide overruns and uninitialised memory from it.
//
//   bare_launch IN_BYTES OUT_BYTES OFFSET_BYTES ROWS COLS LIBRARY...
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <kstudy/launch.hpp>

#include <string>
#include <vector>

namespace {

kstudy::LaunchFunction last_registered = nullptr;

[[noreturn]] void refuse(const char* message) {
  fprintf(stderr, "bare_launch: %s\n", message);
  exit(2);
}

void require(hipError_t status) {
  if (status != hipSuccess) kstudy::fail_launch(hipGetErrorString(status));
}

// The buffers last until the process ends.
char* allocate(std::size_t bytes) {
  char* buffer = nullptr;
  require(hipMalloc(&buffer, bytes));
  return buffer;
}

void* next_scratch(void*, std::size_t bytes) {
  char* scratch = allocate(bytes);
  require(hipMemset(scratch, 0, bytes));
  return scratch;
}

}  // namespace

std::size_t kstudy::register_variant(const VariantEntry&) { return 0; }

void kstudy::register_launch(std::size_t, const char*, const char*, LaunchFunction launch) {
  last_registered = launch;
}

void kstudy::fail_launch(const char* message) {
  printf("stopped: %s\n", message);
  exit(1);
}

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 6) refuse("give five numbers, then the libraries");
  const std::size_t in_bytes = std::stoull(words[0]);
  const std::size_t out_bytes = std::stoull(words[1]);
  const std::size_t offset = std::stoull(words[2]);
  const std::uint64_t shape[] = {std::stoull(words[3]), std::stoull(words[4])};

  for (std::size_t i = 5; i < words.size(); ++i) {
    if (dlopen(words[i].c_str(), RTLD_NOW) == nullptr) refuse(dlerror());
    void* operands[] = {allocate(offset + in_bytes) + offset, allocate(out_bytes)};
    if (in_bytes > 0) require(hipMemset(operands[0], 0x3c, in_bytes));
    require(hipDeviceSynchronize());
    last_registered({shape, operands}, {32, 1, nullptr, next_scratch});
    require(hipDeviceSynchronize());
    std::vector<char> result(out_bytes);
    require(hipMemcpy(result.data(), operands[1], out_bytes, hipMemcpyDeviceToHost));
  }
  puts("every launch finished");
}
