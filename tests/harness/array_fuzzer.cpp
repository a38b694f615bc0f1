// libFuzzer's entry to the .npy, .npz and .safetensors readers. docs/arrays.md says how to run it.
#include <sstream>

#include "base/user_error.hpp"
#include "harness/arrays/npy.hpp"
#include "harness/arrays/npz.hpp"
#include "harness/arrays/safetensors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kstudy;
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  const SharedStream file = std::make_shared<std::istringstream>(bytes);
  try {
    if (bytes.starts_with("\x93")) {
      const NpyHeader header = read_npy_header(*file, "fuzz");
      if (read_npy_data(*file, header, "fuzz").bytes().size() > size) __builtin_trap();
    } else if (bytes.starts_with("PK")) {
      for (const StoredArray& array : list_npz(file, "fuzz")) {
        if (element_count(array.shape) < 1 << 20) array.read();  // a run checks for room first
      }
    } else {
      for (const StoredArray& array : list_safetensors(file, "fuzz")) {
        if (array.read().bytes().size() > size) __builtin_trap();
      }
    }
  } catch (const UserError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
