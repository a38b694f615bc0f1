// Device code that uses another file's. The emulator has no linker for wave code, so each object
// says what it was made from, and the link step compiles those sources again as one.
#pragma once

#include "emulator/driver/options.hpp"

namespace llvm {
class Module;
}

namespace kstudy::emulator {

struct Provenance {
  std::filesystem::path folder;  // in which the source and the flags have their meaning
  std::string source;
  Words flags;
  int wave_size;
  bool needs_other_files;
};

void add_provenance(llvm::Module& host, const Provenance& provenance);

// How to compile all device code of `link_words` as one source, which is written into `work`.
struct Joined {
  Options options;
  Words other_link_words;
};

// Nothing, if each object is complete.
std::optional<Joined> join_sources(const Options& options, const Words& link_words,
                                   const std::filesystem::path& work);

}  // namespace kstudy::emulator
