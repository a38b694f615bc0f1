#include "harness/arrays/digest.hpp"

#include <atomic>
#include <cstring>

namespace kstudy {

std::uint64_t host_digest(std::span<const std::byte> bytes) {
  const std::size_t words = bytes.size() / 8;
  std::atomic<std::uint64_t> digest = bytes.size();
  for_each_piece(words, [&](std::size_t begin, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::size_t i = begin; i < end; ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[8 * i], 8);
      sum += digest_term(word, i);
    }
    digest += sum;
  });
  if (const std::size_t rest = bytes.size() % 8; rest != 0) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[8 * words], rest);
    digest += digest_term(word, words);
  }
  return digest;
}

}  // namespace kstudy
