#include "harness/backends/cpu/api/transfers.hpp"

#include <fmt/core.h>

#include <cstring>

#include "harness/backends/cpu/api/errors.hpp"
#include "harness/backends/cpu/check/findings.hpp"
#include "harness/backends/cpu/check/shadow.hpp"
#include "harness/backends/cpu/count/counters.hpp"

namespace kstudy::emulator {
namespace {

struct Side {
  std::uintptr_t address;
  std::size_t pitch;
  Region* region;  // null for ordinary host memory

  bool on_device() const { return region != nullptr && region->space != Space::pinned; }
  bool is_variable() const { return on_device() && region->space != Space::device; }
};

Side side_of(Rows rows) {
  const auto address = reinterpret_cast<std::uintptr_t>(rows.first);
  Side side{address, rows.pitch, region_near(address)};
  // A program's own variables lie right beside its __device__ and __shared__ ones.
  if (side.is_variable() && !side.region->holds(address, 1)) side.region = nullptr;
  return side;
}

hipError_t check_side(const Transfer& request, const Side& side, bool said_device,
                      const char* verb) {
  const auto refuse = [&](hipError_t error, const std::string& what) {
    return fail(error, fmt::format("{} {} {}", request.call, verb, what));
  };
  if (side.address == 0) return refuse(hipErrorInvalidValue, "a null pointer");
  if (side.pitch < request.width) {
    return refuse(hipErrorInvalidPitchValue,
                  fmt::format("rows of {} bytes at a pitch of {}", request.width, side.pitch));
  }
  if (side.region == nullptr) {
    return said_device ? refuse(hipErrorInvalidValue, "host memory where it needs device memory")
                       : hipSuccess;
  }
  if (side.is_variable() && !request.names_symbol && !side.region->address_requested) {
    return refuse(hipErrorInvalidValue,
                  side.region->name + " by its host address; use hipGetSymbolAddress");
  }
  std::size_t extent = 0;
  if (__builtin_mul_overflow(side.pitch, request.height - 1, &extent) ||
      __builtin_add_overflow(extent, request.width, &extent)) {
    extent = PTRDIFF_MAX;
  }
  if (side.region->holds(side.address, extent)) return hipSuccess;

  const std::string range = describe_range(*side.region, side.address, extent);
  report(FindingKind::out_of_bounds, {{&host_site(), request.call}},
         [&](const Names& who) { return fmt::format("{} {} {}", who[0], verb, range); });
  cut_short = true;
  refuse(hipErrorInvalidValue, range);
  mark_error_reported();
  return hipErrorInvalidValue;
}

template <Use use>
void shadow_rows(const Transfer& request, const Side& side, const CodeSite& site) {
  if (side.region == nullptr) return;
  const bool contiguous = side.pitch == request.width;
  for (std::size_t row = 0; row < (contiguous ? 1 : request.height); ++row) {
    shadow_access<use>(*side.region, side.address - side.region->begin + row * side.pitch,
                       request.width * (contiguous ? request.height : 1),
                       stamp_now(0, site.number, false));
  }
}

// A kernel may hand the host a variable's address, which is then as good as hipGetSymbolAddress's.
void note_addresses_read_back(const Transfer& request, const Side& to) {
  constexpr std::size_t most_bytes = 4096;  // larger copies are data
  if (request.width > most_bytes) return;
  for (std::size_t offset = 0; offset + sizeof(void*) <= request.width; offset += sizeof(void*)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, reinterpret_cast<void*>(to.address + offset), sizeof word);
    Region* region = region_near(word);
    if (region != nullptr && region->holds(word, 1)) region->address_requested = true;
  }
}

Work work_of(const Transfer& request, const Side& to, const Side& from) {
  const std::uint64_t bytes = request.width * request.height;
  if (!to.on_device()) return transfer_work(Engine::download, bytes);
  if (request.fill) return transfer_work(Engine::compute, bytes);
  return from.on_device() ? transfer_work(Engine::compute, 2 * bytes)
                          : transfer_work(Engine::upload, bytes);
}

// The fewest waits that either vendor makes, so that code which passes is right on both.
bool host_waits(const Transfer& request, const Side& to, const Side& from) {
  if (to.region == nullptr) return true;
  if (request.stream) return false;
  return !to.on_device() || (!request.fill && !from.on_device());
}

}  // namespace

hipError_t transfer(const Transfer& request) {
  const hipStream_t stream = request.stream.value_or(nullptr);
  if (const hipError_t error = check_stream(stream, request.call)) return error;
  if (request.width == 0 || request.height == 0 || cut_short) return hipSuccess;
  const Side to = side_of(request.to);
  const Side from = request.fill ? Side{} : side_of(request.from);
  const bool both = request.kind == hipMemcpyDeviceToDevice;
  if (const hipError_t error = check_side(
          request, to, both || request.fill || request.kind == hipMemcpyHostToDevice, "writes")) {
    return error;
  }
  if (!request.fill) {
    if (const hipError_t error =
            check_side(request, from, both || request.kind == hipMemcpyDeviceToHost, "reads")) {
      return error;
    }
    if (counting) count_copy(request.width * request.height);
  }

  const CodeSite& site = host_site();
  begin_operation(stream, request.call, site);
  shadow_rows<Use::read>(request, from, site);
  shadow_rows<Use::write>(request, to, site);
  for (std::size_t row = 0; row < request.height; ++row) {
    void* target = reinterpret_cast<void*>(to.address + row * to.pitch);
    if (request.fill) {
      std::memset(target, *request.fill, request.width);
    } else {
      std::memmove(target, reinterpret_cast<void*>(from.address + row * from.pitch), request.width);
    }
  }
  if (from.on_device() && !to.on_device()) note_addresses_read_back(request, to);
  end_operation(work_of(request, to, from));
  if (host_waits(request, to, from)) host_waits_for(clock_of(stream));
  return hipSuccess;
}

}  // namespace kstudy::emulator

using kstudy::emulator::transfer;

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind) {
  return transfer({"hipMemcpy", {to, bytes}, {from, bytes}, {}, bytes, 1, kind});
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  return transfer({"hipMemcpyAsync", {to, bytes}, {from, bytes}, {}, bytes, 1, kind, stream});
}

hipError_t hipMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                       std::size_t width, std::size_t height, hipMemcpyKind kind) {
  return transfer({"hipMemcpy2D", {to, to_pitch}, {from, from_pitch}, {}, width, height, kind});
}

hipError_t hipMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                            std::size_t from_pitch, std::size_t width, std::size_t height,
                            hipMemcpyKind kind, hipStream_t stream) {
  return transfer(
      {"hipMemcpy2DAsync", {to, to_pitch}, {from, from_pitch}, {}, width, height, kind, stream});
}

hipError_t hipMemcpyHtoD(void* to, const void* from, std::size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}

hipError_t hipMemcpyDtoH(void* to, const void* from, std::size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}

hipError_t hipMemcpyDtoD(void* to, const void* from, std::size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

hipError_t hipMemset(void* to, int value, std::size_t bytes) {
  return transfer({"hipMemset", {to, bytes}, {}, value, bytes});
}

hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes, hipStream_t stream) {
  return transfer({"hipMemsetAsync", {to, bytes}, {}, value, bytes, 1, hipMemcpyDefault, stream});
}

hipError_t hipMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                       std::size_t height) {
  return transfer({"hipMemset2D", {to, pitch}, {}, value, width, height});
}

hipError_t hipMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                            std::size_t height, hipStream_t stream) {
  return transfer(
      {"hipMemset2DAsync", {to, pitch}, {}, value, width, height, hipMemcpyDefault, stream});
}
