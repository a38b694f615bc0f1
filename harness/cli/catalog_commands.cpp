#include "harness/cli/catalog_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstring>

#include "base/files.hpp"
#include "base/input.hpp"
#include "harness/cli/installation.hpp"
#include "harness/cli/worker_link.hpp"
#include "harness/flags/unknown_name.hpp"

namespace kstudy {
namespace {

Catalog read_catalog() {
  // The last back end is the emulator if there is one, and it starts fastest.
  return WorkerLink({worker_program(built_backends().back().name), "--serve"})
      .ask<Catalog>(WantCatalog{});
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
  fmt::print("  --dtype {}\n", fmt::join(study.dtypes, " "));
  if (!study.ops.empty()) fmt::print("  --op {}\n", fmt::join(study.ops, " "));
  fmt::print("  --values {}\n", fmt::join(study.values, " "));
  for (const auto& [name, description] : study.params) {
    fmt::print("  --param {}=...  {}\n", name, description);
  }
}

bool is_identifier(const std::string& name) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(name, fits) && std::isdigit(static_cast<unsigned char>(name[0])) == 0;
}

// The baseline's source under the new name.
std::string starter(const StudyListing& study, const std::string& name) {
  std::string source = read_text(variants_folder() / study.name / (study.baseline + ".hip"));
  const std::size_t registration = source.rfind("KSTUDY_VARIANT(");
  const std::size_t old_name = source.find(study.baseline, source.find(',', registration));
  return source.replace(old_name, study.baseline.size(), name);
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

}  // namespace

int list_command(const ListOptions& options) {
  Catalog catalog = read_catalog();
  if (!options.study.empty()) catalog.studies = {study_in(catalog, options.study)};
  for (const StudyListing& study : catalog.studies) {
    if (&study != &catalog.studies.front()) fmt::print("\n");
    print_study(study);
  }
  return 0;
}

int new_command(const NewOptions& options) {
  const StudyListing study = study_in(read_catalog(), options.study);
  const std::string& name = options.name;
  if (!is_identifier(name)) {
    throw UserError(fmt::format(
        "'{}' cannot name a variant; use letters, digits and _, starting with a letter", name));
  }
  if (name == ceiling_name || std::ranges::count(study.variants, name, &VariantListing::name) > 0) {
    throw UserError(
        fmt::format("the variant name '{}' is taken in {}; choose another", name, study.name));
  }
  write_new_file(name + ".hip", starter(study, name));
  fmt::print("Wrote {0}.hip. Edit it, then: kstudy run {1} --with {0}.hip\n", name, study.name);
  return 0;
}

}  // namespace kstudy
