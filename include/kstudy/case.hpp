// A case: one shape, element type and operation. Every variant gets the same bytes for it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kstudy {

using Shape = std::vector<std::uint64_t>;

struct Case {
  Shape shape{};
  std::string dtype{};            // in a suite, empty stands for the study's first
  std::string op{};               // likewise; it stays empty where the study has no operations
  std::string values = "random";  // which kind of input the study generates
  std::uint64_t offset = 0;       // elements between an aligned address and each buffer's base

  // The harness fills in these three from the command line and the device.
  int wave = 32;
  std::string memory = "device";
  std::string cache = "cold";

  std::uint64_t stagger = 0;                    // operand n lies n times this much further off
  std::map<std::string, std::string> params{};  // those that the study declares, by name

  bool operator==(const Case&) const = default;
};

inline std::uint64_t element_count(const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t side : shape) count *= side;
  return count;
}

// "1000x37"
inline std::string shape_text(const Shape& shape) {
  std::string text;
  for (const std::uint64_t side : shape) {
    if (!text.empty()) text += 'x';
    text += std::to_string(side);
  }
  return text;
}

// "1000x37/f32/random/offset0/wave32/device/cold". An operation and each NAME=VALUE follow the
// type, and a stagger follows the offset.
inline std::string case_id(const Case& c) {
  std::string id = shape_text(c.shape) + "/" + c.dtype + (c.op.empty() ? "" : "/" + c.op);
  for (const auto& [name, value] : c.params) id.append("/").append(name).append("=").append(value);
  id += "/" + c.values + "/offset" + std::to_string(c.offset);
  if (c.stagger != 0) id += "/stagger" + std::to_string(c.stagger);
  return id + "/wave" + std::to_string(c.wave) + "/" + c.memory + "/" + c.cache;
}

}  // namespace kstudy
