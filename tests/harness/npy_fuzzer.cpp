// libFuzzer's entry to the .npy reader. docs/architecture.md says how to run it.
#include <sstream>

#include "base/user_error.hpp"
#include "harness/arrays/npy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream file(std::string(reinterpret_cast<const char*>(data), size));
  try {
    const kstudy::NpyHeader header = kstudy::read_npy_header(file, "fuzz.npy");
    if (kstudy::read_npy_data(file, header, "fuzz.npy").bytes().size() > size) __builtin_trap();
  } catch (const kstudy::UserError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
