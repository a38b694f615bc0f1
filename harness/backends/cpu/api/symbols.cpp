// HIP's calls for __device__ and __constant__ variables.
#include <fmt/core.h>

#include "harness/backends/cpu/api/errors.hpp"
#include "harness/backends/cpu/api/transfers.hpp"
#include "harness/backends/cpu/check/regions.hpp"

using namespace kstudy::emulator;

namespace {

// Null after an error.
Region* variable_at(const void* symbol, const char* call) {
  const auto address = reinterpret_cast<std::uintptr_t>(symbol);
  Region* region = region_at(address);
  if (region == nullptr) region = template_symbol_region(address);
  if (region != nullptr && region->is_symbol()) return region;
  fail(hipErrorInvalidSymbol,
       fmt::format("{} needs a __device__ or __constant__ variable, as HIP_SYMBOL(name)", call));
  return nullptr;
}

// `side` is the member of `request` that names the symbol.
hipError_t copy(Transfer request, Rows Transfer::* side, std::size_t offset) {
  Rows& rows = request.*side;
  const Region* region = variable_at(rows.first, request.call);
  if (region == nullptr) return hipErrorInvalidSymbol;
  if (!region->holds(region->begin + offset, request.width)) {
    return fail(hipErrorInvalidValue,
                fmt::format("{} copies {}", request.call,
                            describe_range(*region, region->begin + offset, request.width)));
  }
  if (side == &Transfer::to && read_only_region(region->begin) != nullptr) {
    return fail(hipErrorInvalidValue,
                fmt::format("{} writes {}, which is const", request.call, region->name));
  }
  rows.first = static_cast<const std::byte*>(rows.first) + offset;
  request.names_symbol = true;
  return transfer(request);
}

}  // namespace

hipError_t hipGetSymbolAddress(void** address, const void* symbol) {
  Region* region = variable_at(symbol, "hipGetSymbolAddress");
  if (region == nullptr) return hipErrorInvalidSymbol;
  region->address_requested = true;
  *address = reinterpret_cast<void*>(region->begin);
  return hipSuccess;
}

hipError_t hipGetSymbolSize(std::size_t* bytes, const void* symbol) {
  const Region* region = variable_at(symbol, "hipGetSymbolSize");
  if (region == nullptr) return hipErrorInvalidSymbol;
  *bytes = region->bytes;
  return hipSuccess;
}

hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                             std::size_t offset, hipMemcpyKind kind) {
  return copy({"hipMemcpyToSymbol", {symbol, bytes}, {from, bytes}, {}, bytes, 1, kind},
              &Transfer::to, offset);
}

hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                  std::size_t offset, hipMemcpyKind kind, hipStream_t stream) {
  return copy(
      {"hipMemcpyToSymbolAsync", {symbol, bytes}, {from, bytes}, {}, bytes, 1, kind, stream},
      &Transfer::to, offset);
}

hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                               hipMemcpyKind kind) {
  return copy({"hipMemcpyFromSymbol", {to, bytes}, {symbol, bytes}, {}, bytes, 1, kind},
              &Transfer::from, offset);
}

hipError_t hipMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                    std::size_t offset, hipMemcpyKind kind, hipStream_t stream) {
  return copy(
      {"hipMemcpyFromSymbolAsync", {to, bytes}, {symbol, bytes}, {}, bytes, 1, kind, stream},
      &Transfer::from, offset);
}
