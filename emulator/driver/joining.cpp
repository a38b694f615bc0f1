#include "emulator/driver/joining.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "base/files.hpp"
#include "emulator/driver/cache.hpp"

namespace kstudy::emulator {
namespace {

// A record is this, a line for each field, and a zero byte. It is found in an archive as easily as
// in an object.
constexpr llvm::StringRef record_start = "kstudy provenance 1\n";

std::vector<Provenance> records_in(const std::string& file) {
  std::vector<Provenance> records;
  const std::string bytes = contents_of(file);
  for (std::size_t at = 0; (at = bytes.find(record_start, at)) != std::string::npos;) {
    at += record_start.size();
    const auto lines = llvm::split(bytes.c_str() + at, '\n');
    const Words fields(lines.begin(), lines.end());
    if (fields.size() < 4) continue;
    records.push_back({fields[0], fields[1], Words(fields.begin() + 4, fields.end()),
                       fields[2] == "64" ? 64 : 32, fields[3] == "1"});
  }
  return records;
}

// The files may differ in their folders and macros, and the whole needs all of them.
void add_flags(Words& all, const Provenance& record) {
  for (const std::string& flag : record.flags) {
    const bool is_path = !all.empty() && (all.back() == "-I" || all.back() == "-isystem");
    all.push_back(is_path ? (record.folder / flag).string() : flag);
  }
}

// The archive that `-lNAME` stands for, or else the word itself.
std::string file_for(const std::string& word, const Words& link_words) {
  if (!word.starts_with("-l")) return word;
  for (const std::string& flag : link_words) {
    if (!flag.starts_with("-L")) continue;
    const std::string stem = flag.substr(2) + "/lib" + word.substr(2);
    if (std::filesystem::exists(stem + ".so")) break;
    if (std::filesystem::exists(stem + ".a")) return stem + ".a";
  }
  return word;
}

}  // namespace

void add_provenance(llvm::Module& host, const Provenance& provenance) {
  Words fields{provenance.folder, provenance.source, std::to_string(provenance.wave_size),
               provenance.needs_other_files ? "1" : "0"};
  llvm::append_range(fields, provenance.flags);
  const std::string record = record_start.str() + llvm::join(fields, "\n");
  llvm::appendToUsed(host,
                     llvm::IRBuilder<>(host.getContext()).CreateGlobalString(record, "", 0, &host));
}

std::optional<Joined> join_sources(const Options& options, const Words& link_words,
                                   const std::filesystem::path& work) {
  Joined joined{{.headers = options.headers, .sources = {work / "all.cu"}, .debug = options.debug}};
  std::string includes;
  int files = 0;
  bool is_needed = false;
  for (const std::string& word : link_words) {
    const std::string file = file_for(word, link_words);
    const bool is_shared = llvm::StringRef(std::filesystem::path(word).filename()).contains(".so");
    const std::vector<Provenance> records = records_in(is_shared ? "" : file);
    // An archive may hold plain host code too. The linker leaves the members that are replaced.
    if (records.empty() || file.ends_with(".a")) joined.other_link_words.push_back(word);
    for (const Provenance& record : records) {
      includes += fmt::format("#include \"{}\"\n", (record.folder / record.source).string());
      add_flags(joined.options.compile_flags, record);
      joined.options.wave_size = record.wave_size;
      is_needed |= record.needs_other_files;
      ++files;
    }
  }
  if (!is_needed || files < 2) return std::nullopt;
  write_atomically(joined.options.sources[0], includes);
  return joined;
}

}  // namespace kstudy::emulator
