// The device_globals study: out[i] = in[i] + g + table[i % 16]. `g` and `table` are on the host and
// change between launches, so each launch must bring them to the device.
#pragma once

#include <kstudy/variant.hpp>

namespace kstudy {

struct DeviceGlobals {
  static constexpr unsigned table_size = 16;

  const float* in;
  float* out;
  std::size_t count;
  float g;
  const float* table;  // host memory

  static constexpr const char* dtype = dtype_name<float>;
  static DeviceGlobals from(const Arguments& a) {
    return {a.operand<float>(0), a.operand<float>(1), a.shape[0], *a.operand<float>(2),
            a.operand<float>(3)};
  }
};

namespace studies {
using device_globals = Problems<DeviceGlobals>;
}  // namespace studies

}  // namespace kstudy
