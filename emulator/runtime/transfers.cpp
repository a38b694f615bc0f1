// The host calls that copy and fill.
#include <fmt/core.h>

#include "emulator/runtime/runtime.hpp"

using namespace kstudy::emulator;

namespace {

struct Rows {
  const void* first = nullptr;
  std::size_t pitch = 0;
};

struct Copy {
  Rows to{};
  Rows from{};
  std::size_t width = 0;
  std::size_t height = 1;
  hipMemcpyKind kind = hipMemcpyDefault;
  std::optional<hipStream_t> stream{};  // of an asynchronous call
  std::optional<std::uint8_t> fill{};   // instead of `from`
};

[[noreturn]] void out_of_bounds(Runtime& r, const std::string& access) {
  const Actor caller{r.call_place(), r.call_name()};
  r.device.findings.report(kstudy::FindingKind::out_of_bounds, {caller},
                           [&] { return name_of(caller) + " " + access; });
  throw Failure{hipErrorInvalidValue, access, Failure::Kind::reported};
}

Transfer::Side side_of(Runtime& r, const Copy& copy, Rows rows, bool said_device,
                       const std::string& verb) {
  const std::uintptr_t address = address_of(rows.first);
  if (address == 0) throw Failure{hipErrorInvalidValue, verb + " a null pointer"};
  if (rows.pitch < copy.width) {
    throw Failure{hipErrorInvalidPitchValue, fmt::format("{} rows of {} bytes at a pitch of {}",
                                                         verb, copy.width, rows.pitch)};
  }
  const Region* variable = r.modules.variable(address);
  if (variable != nullptr && variable->space != Space::managed) {
    throw Failure{hipErrorInvalidValue,
                  fmt::format("{} {} by its host address; use {}", verb, variable->name,
                              r.in_callers_words("hipGetSymbolAddress"))};
  }
  Region* region = r.device.memory.near(address);
  if (region == nullptr) {
    if (said_device) {
      throw Failure{hipErrorInvalidValue, verb + " host memory where it needs device memory"};
    }
    return {address, rows.pitch};
  }
  if (region->space == Space::heap) {
    throw Failure{hipErrorInvalidValue,
                  verb + " " + region->name + ", which only kernels can reach"};
  }
  std::size_t extent = 0;
  if (__builtin_mul_overflow(rows.pitch, copy.height - 1, &extent) ||
      __builtin_add_overflow(extent, copy.width, &extent)) {
    extent = PTRDIFF_MAX;
  }
  if (!region->holds(address, extent)) {
    out_of_bounds(r, verb + " " + describe_range(*region, address, extent));
  }
  return {address, rows.pitch, region};
}

// The fewest waits that either vendor makes, so that code which passes is right on both.
bool host_waits(const Copy& copy, const Transfer& transfer) {
  const auto on_host = [](const Transfer::Side& side) {
    return side.region == nullptr || side.region->host_can_access();
  };
  if (transfer.to.region == nullptr) return true;
  return !copy.stream && (on_host(transfer.to) || (!copy.fill && on_host(transfer.from)));
}

// Rows of different pitches are given the benefit of the doubt.
bool overlaps_itself(const Transfer& transfer) {
  const auto& [to, from] = std::pair{transfer.to, transfer.from};
  if (to.region == nullptr || to.region != from.region || to.pitch != from.pitch) return false;
  const std::size_t apart = std::max(to.address, from.address) - std::min(to.address, from.address);
  const std::size_t rows = apart / to.pitch;
  const std::size_t bytes = apart % to.pitch;
  return apart != 0 && ((rows < transfer.height && bytes < transfer.width) ||
                        (rows + 1 < transfer.height && to.pitch - bytes < transfer.width));
}

void transfer(Runtime& r, const Copy& copy) {
  const Call call = r.call_on(copy.stream.value_or(nullptr));
  if (copy.width == 0 || copy.height == 0 || !r.supervisor->admits(call)) return;
  const bool both = copy.kind == hipMemcpyDeviceToDevice;
  Transfer transfer{.fill = copy.fill, .width = copy.width, .height = copy.height};
  transfer.to =
      side_of(r, copy, copy.to, both || copy.fill || copy.kind == hipMemcpyHostToDevice, "writes");
  if (!copy.fill) {
    transfer.from =
        side_of(r, copy, copy.from, both || copy.kind == hipMemcpyDeviceToHost, "reads");
  }
  if (overlaps_itself(transfer)) {
    const Actor caller{r.call_place(), r.call_name()};
    r.device.findings.report(kstudy::FindingKind::race, {caller}, [&] {
      return name_of(caller) + " copies between overlapping parts of " + transfer.to.region->name;
    });
  }
  r.device.transfer(call, transfer);
  if (host_waits(copy, transfer)) r.wait_for(r.device.streams.clock_of(call.stream));
}

hipError_t transfer(const char* name, const Copy& copy) {
  return host_call(name, [&](Runtime& r) { transfer(r, copy); });
}

Rows slice(const hipPitchedPtr& block, hipPos start, std::size_t z) {
  const std::size_t row = (start.z + z) * block.ysize + start.y;
  return {static_cast<const char*>(block.ptr) + row * block.pitch + start.x, block.pitch};
}

hipError_t copy_slices(const char* name, const hipMemcpy3DParms& block,
                       std::optional<hipStream_t> stream, std::optional<std::uint8_t> fill = {}) {
  return host_call(name, [&](Runtime& r) {
    for (std::size_t z = 0; z < block.extent.depth; ++z) {
      transfer(r, {slice(block.dstPtr, block.dstPos, z), slice(block.srcPtr, block.srcPos, z),
                   block.extent.width, block.extent.height, block.kind, stream, fill});
    }
  });
}

hipError_t fill_words(const char* name, void* to, int value, std::size_t count,
                      hipStream_t stream) {
  const std::vector<int> words(count, value);
  const std::size_t bytes = count * sizeof value;
  return transfer(name,
                  {{to, bytes}, {words.data(), bytes}, bytes, 1, hipMemcpyHostToDevice, stream});
}

Region& variable(Runtime& r, const void* symbol) {
  Region* region = r.modules.variable(address_of(symbol));
  if (region != nullptr && r.modules.is_start_of_variable(address_of(symbol))) return *region;
  throw Failure{hipErrorInvalidSymbol,
                "needs a __device__ or __constant__ variable itself, not its name or its address"};
}

// `side` is the member of `copy` that names the symbol.
hipError_t copy_symbol(const char* name, Copy copy, Rows Copy::* side, std::size_t offset) {
  return host_call(name, [&](Runtime& r) {
    const Region& region = variable(r, (copy.*side).first);
    if (!region.holds(region.begin + offset, copy.width)) {
      throw Failure{hipErrorInvalidValue,
                    "copies " + describe_range(region, region.begin + offset, copy.width),
                    Failure::Kind::misuse};
    }
    if (side == &Copy::to && region.space == Space::read_only) {
      throw Failure{hipErrorInvalidValue, fmt::format("writes {}, which is const", region.name)};
    }
    (copy.*side).first = reinterpret_cast<const void*>(region.begin + offset);
    transfer(r, copy);
  });
}

}  // namespace

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind) {
  return transfer(__func__, {{to, bytes}, {from, bytes}, bytes, 1, kind});
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  return transfer(__func__, {{to, bytes}, {from, bytes}, bytes, 1, kind, stream});
}

hipError_t hipMemcpyWithStream(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                               hipStream_t stream) {
  return host_call(__func__, [&](Runtime& r) {
    transfer(r, {{to, bytes}, {from, bytes}, bytes, 1, kind, stream});
    r.wait_for(r.device.streams.clock_of(r.stream(stream)));
  });
}

hipError_t hipMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                       std::size_t width, std::size_t height, hipMemcpyKind kind) {
  return transfer(__func__, {{to, to_pitch}, {from, from_pitch}, width, height, kind});
}

hipError_t hipMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                            std::size_t from_pitch, std::size_t width, std::size_t height,
                            hipMemcpyKind kind, hipStream_t stream) {
  return transfer(__func__, {{to, to_pitch}, {from, from_pitch}, width, height, kind, stream});
}

hipError_t hipMemcpy3D(const hipMemcpy3DParms* copy) { return copy_slices(__func__, *copy, {}); }

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* copy, hipStream_t stream) {
  return copy_slices(__func__, *copy, stream);
}

hipError_t hipMemset(void* to, int value, std::size_t bytes) {
  return transfer(__func__, {.to = {to, bytes}, .width = bytes, .fill = value});
}

hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes, hipStream_t stream) {
  return transfer(__func__, {.to = {to, bytes}, .width = bytes, .stream = stream, .fill = value});
}

hipError_t hipMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                       std::size_t height) {
  return transfer(__func__, {{to, pitch}, {}, width, height, hipMemcpyDefault, {}, value});
}

hipError_t hipMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                            std::size_t height, hipStream_t stream) {
  return transfer(__func__, {{to, pitch}, {}, width, height, hipMemcpyDefault, stream, value});
}

hipError_t hipMemset3D(hipPitchedPtr to, int value, hipExtent extent) {
  return copy_slices(__func__, {.dstPtr = to, .extent = extent}, {}, value);
}

hipError_t hipMemsetD32(void* to, int value, std::size_t count) {
  return fill_words(__func__, to, value, count, nullptr);
}

hipError_t hipMemsetD32Async(void* to, int value, std::size_t count, hipStream_t stream) {
  return fill_words(__func__, to, value, count, stream);
}

hipError_t hipGetSymbolAddress(void** address, const void* symbol) {
  return host_call(__func__, [&](Runtime& r) {
    answer(address) = reinterpret_cast<void*>(variable(r, symbol).begin);
  });
}

hipError_t hipGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return host_call(__func__, [&](Runtime& r) { answer(bytes) = variable(r, symbol).bytes; });
}

hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                             std::size_t offset, hipMemcpyKind kind) {
  return copy_symbol(__func__, {{symbol, bytes}, {from, bytes}, bytes, 1, kind}, &Copy::to, offset);
}

hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                  std::size_t offset, hipMemcpyKind kind, hipStream_t stream) {
  return copy_symbol(__func__, {{symbol, bytes}, {from, bytes}, bytes, 1, kind, stream}, &Copy::to,
                     offset);
}

hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                               hipMemcpyKind kind) {
  return copy_symbol(__func__, {{to, bytes}, {symbol, bytes}, bytes, 1, kind}, &Copy::from, offset);
}

hipError_t hipMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                    std::size_t offset, hipMemcpyKind kind, hipStream_t stream) {
  return copy_symbol(__func__, {{to, bytes}, {symbol, bytes}, bytes, 1, kind, stream}, &Copy::from,
                     offset);
}
