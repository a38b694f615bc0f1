// What programs get away with under nvcc or hipcc, and clang refuses unless it is helped.
#pragma once

#include <filesystem>
#include <map>

#include "emulator/driver/options.hpp"

namespace kstudy::emulator {

class Leniency {
 public:
  // Mended copies of sources go in `work`. Their lines keep their numbers.
  explicit Leniency(std::filesystem::path work) : work_(std::move(work)) {}

  // Whether there is now cause to try again after these errors.
  bool relax(const std::string& messages);
  const Words& flags() const { return flags_; }

 private:
  // All lines, if none is given.
  bool mend(const std::string& file, std::optional<std::size_t> line,
            std::string (*rewrite)(std::string));

  std::filesystem::path work_;
  std::map<std::string, Words> lines_;  // of each file that has a copy
  Words flags_;
};

// Flags with which to try once more after errors that no Leniency has mended.
Words last_resort(const Words& users_flags, int wave_size, const std::string& messages);

// A line to add where clang's errors hide that the cause is out of scope, or "".
std::string remark_on(const std::string& messages);

}  // namespace kstudy::emulator
