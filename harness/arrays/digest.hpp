// A 64-bit hash that is a sum over words, so that a GPU can take it in place, in any order.
#pragma once

#include <kstudy/array.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace kstudy {

// The digest is the byte count plus this for every little-endian 8-byte word, the last one padded
// with zeros.
constexpr std::uint64_t digest_term(std::uint64_t word, std::uint64_t index) {
  return random_bits(word ^ random_bits(0, index), 0);
}

std::uint64_t host_digest(std::span<const std::byte> bytes);

}  // namespace kstudy
