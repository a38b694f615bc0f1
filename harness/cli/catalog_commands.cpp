#include "harness/cli/catalog_commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

#include "harness/cli/compile.hpp"
#include "harness/cli/interrupt.hpp"
#include "harness/cli/repeat.hpp"
#include "harness/cli/starter.hpp"
#include "harness/flags/flag_values.hpp"
#include "harness/flags/unknown_name.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Catalog read_catalog(const CompileOptions& options) {
  // The last back end is the emulator if there is one, and it starts fastest.
  const Backend backend = built_backends().back();
  catch_interrupts();
  const Compiled compiled =
      compile_user_files(options, {}, backend, std::thread::hardware_concurrency());
  return WorkerLink(worker_command(backend, compiled.libraries)).ask<Catalog>(WantCatalog{});
}

StudyListing study_in(const Catalog& catalog, const std::string& name) {
  std::vector<std::string> names;
  for (const StudyListing& study : catalog.studies) {
    if (study.name == name) return study;
    names.push_back(study.name);
  }
  throw UserError(unknown_name("study", name, names));
}

void print_study(const StudyListing& study) {
  fmt::print("{}: {}\n", study.name, study.description);
  std::size_t width = 0;
  for (const VariantListing& variant : study.variants) {
    if (variant.configuration_of.empty()) width = std::max(width, variant.name.size());
  }
  for (const VariantListing& variant : study.variants) {
    if (!variant.configuration_of.empty()) continue;
    const auto configurations =
        std::ranges::count(study.variants, variant.name, &VariantListing::configuration_of);
    fmt::print("  {:{}}  {}{}\n", variant.name, width, variant.description,
               configurations > 0 ? fmt::format(" (--sweep adds {})", configurations) : "");
  }
  if (study.from_files) {
    fmt::print("  --input FILE --expected FILE\n");
    return;
  }
  fmt::print("  --dtype {}\n", fmt::join(study.dtypes, " "));
  if (!study.ops.empty()) fmt::print("  --op {}\n", fmt::join(study.ops, " "));
  fmt::print("  --values {}\n", fmt::join(study.values, " "));
  for (const auto& [name, description] : study.params) {
    fmt::print("  --param {}=...  {}\n", name, description);
  }
}

void require_identifier(const char* kind, const std::string& name) {
  if (is_identifier(name)) return;
  throw UserError(fmt::format(
      "'{}' cannot name a {}; use letters, digits and _, starting with a letter", name, kind));
}

void write_new_file(const std::string& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) {
    throw UserError(path + " exists already; choose another name, or move it");
  }
  if (file != nullptr) {
    const bool written = std::fputs(text.c_str(), file) >= 0;
    if (std::fclose(file) == 0 && written) return;
  }
  const std::string cause = std::strerror(errno);
  if (file != nullptr) std::remove(path.c_str());
  throw UserError(fmt::format("cannot write {}: {}", path, cause));
}

void new_study(const std::string& name) {
  require_identifier("study", name);
  const std::map<std::string, std::string> files = study_starter(name);
  std::error_code error;
  if (!fs::create_directory(name, error)) {
    throw UserError(fs::exists(name) ? name + " exists already; choose another name, or move it"
                                     : fmt::format("cannot write {}: {}", name, error.message()));
  }
  for (const auto& [file, text] : files) write_new_file(fs::path(name) / file, text);
  fmt::print(
      "Wrote {0}/{0}.hpp, {0}/study.cpp and {0}/naive.hip. Edit them, then:\n"
      "  kstudy run {0} --with {0}/study.cpp --with {0}/naive.hip\n",
      name);
}

void new_variant(const NewOptions& options) {
  const StudyListing study = study_in(read_catalog(options.compile), options.study);
  const bool is_cuda = options.name.ends_with(".cu");
  const std::string file =
      is_cuda || options.name.ends_with(".hip") ? options.name : options.name + ".hip";
  const std::string name = file.substr(0, file.rfind('.'));
  require_identifier("variant", name);
  if (name == ceiling_name || std::ranges::count(study.variants, name, &VariantListing::name) > 0) {
    throw UserError(
        fmt::format("the variant name '{}' is taken in {}; choose another", name, study.name));
  }
  if (study.from_files ? options.expected.empty()
                       : !options.expected.empty() || !options.inputs.empty()) {
    throw UserError(study.name + (study.from_files
                                      ? " needs --expected FILE, and --input FILE for its inputs"
                                      : " takes no files to write a variant"));
  }
  const std::string text = study.from_files ? arrays_starter(name, options)
                                            : variant_starter(study, name, options.compile.with);
  write_new_file(file, is_cuda ? in_cuda(text) : text);

  Words command{"kstudy", "run", study.name};
  const auto add = [&](const char* flag, const Words& values) {
    for (const std::string& value : values) command.insert(command.end(), {flag, value});
  };
  add("--with", options.compile.with);
  add("--with", {file});
  add("-I", options.compile.include_folders);
  add("-D", options.compile.defines);
  add("--input", options.inputs);
  add("--expected", options.expected);
  fmt::print("Wrote {}. Edit it, then: {}\n", file, shell_command(command));
}

}  // namespace

int list_command(const ListOptions& options) {
  Catalog catalog = read_catalog(options.compile);
  if (!options.study.empty()) catalog.studies = {study_in(catalog, options.study)};
  for (const StudyListing& study : catalog.studies) {
    if (&study != &catalog.studies.front()) fmt::print("\n");
    print_study(study);
  }
  return 0;
}

int new_command(const NewOptions& options) {
  if (!options.new_study.empty()) {
    new_study(options.new_study);
  } else if (!options.study.empty()) {
    new_variant(options);
  } else {
    throw UserError("new needs STUDY and NAME, or --study NAME; see --help");
  }
  return 0;
}

}  // namespace kstudy
