#include "harness/worker/registry.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "base/user_error.hpp"
#include "harness/flags/unknown_name.hpp"

namespace kstudy {
namespace {

// Filled by static initializers, in no fixed order and where nothing may throw. So names are
// checked afterwards.
struct Registry {
  std::deque<Study> studies;
  std::deque<Variant> variants;
  std::set<std::string> users_studies;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

void load_user_library(const std::filesystem::path& path) {
  Registry& all = registry();
  const std::size_t studies = all.studies.size();
  const std::size_t variants = all.variants.size();
  if (dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    throw UserError(fmt::format("cannot load {}: {}", path.stem().string(), dlerror()));
  }
  if (all.studies.size() == studies && all.variants.size() == variants) {
    throw UserError(fmt::format("{} has no KSTUDY_VARIANT or KSTUDY_STUDY", path.stem().string()));
  }
  for (std::size_t i = studies; i < all.studies.size(); ++i)
    all.users_studies.insert(all.studies[i].name);
  for (std::size_t i = variants; i < all.variants.size(); ++i)
    all.users_studies.insert(all.variants[i].entry.study);
}

void check_study(const Study& study) {
  if (&study_named(study.name) != &study) {
    throw UserError(fmt::format("the study name '{}' is taken; choose another", study.name));
  }
  if (!study.operands || !study.reference || study.dtypes.empty() || study.values.empty()) {
    throw UserError(
        fmt::format("study {} needs operands, reference, dtypes and values", study.name));
  }
}

void check_variant(const Variant& variant) {
  const std::string study = variant.entry.study;
  const std::string& name = variant.listing.name;
  if (std::ranges::count(registry().studies, study, &Study::name) == 0) {
    throw UserError(
        fmt::format("variant {} belongs to study {}, which is not loaded; add its file with --with",
                    name, study));
  }
  if (find_variant(study, name) != &variant || name == ceiling_name) {
    throw UserError(
        fmt::format("the variant name '{}' is taken in {}; choose another", name, study));
  }
}

void inherit_traits(Variant& configuration) {
  const Variant* parent = find_variant(configuration.entry.study, configuration.entry.name);
  if (parent == nullptr) {
    throw UserError(fmt::format("configuration {} needs a KSTUDY_VARIANT named {}",
                                configuration.listing.name, configuration.entry.name));
  }
  configuration.entry = parent->entry;
  configuration.listing.description = parent->listing.description;
  configuration.listing.role = parent->listing.role;
}

}  // namespace

void register_study(Study study) { registry().studies.push_back(std::move(study)); }

std::size_t register_variant(const VariantEntry& entry) {
  VariantListing listing{entry.name, entry.description,
                         entry.vendor ? Role::vendor : Role::variant};
  if (entry.configuration != nullptr) {
    listing.name = fmt::format("{}[{}]", entry.name, entry.configuration);
    listing.configuration_of = entry.name;
  }
  registry().variants.push_back({listing, entry});
  return registry().variants.size() - 1;
}

void register_launch(std::size_t variant, const char* dtype, const char* op,
                     LaunchFunction launch) {
  registry().variants[variant].launches[{dtype, op}] = launch;
}

void skip(const char* reason) { throw Skipped{reason}; }
void fail_launch(const char* message) { throw LaunchFailed{message}; }

void load_variants(const std::vector<std::string>& user_libraries) {
  for (const std::string& library : user_libraries) load_user_library(library);

  for (const Study& study : registry().studies) check_study(study);
  for (Variant& variant : registry().variants) {
    check_variant(variant);
    if (!variant.listing.configuration_of.empty()) inherit_traits(variant);
  }
}

std::vector<const Study*> all_studies() {
  std::vector<const Study*> studies;
  for (const Study& study : registry().studies) studies.push_back(&study);
  return studies;
}

const Study& study_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Study& study : registry().studies) {
    if (study.name == name) return study;
    names.push_back(study.name);
  }
  throw UserError(unknown_name("study", name, names));
}

bool is_users(const Study& study) { return registry().users_studies.contains(study.name); }

std::vector<const Variant*> variants_of(const std::string& study) {
  std::vector<const Variant*> variants;
  for (const Variant& variant : registry().variants) {
    if (variant.entry.study == study) variants.push_back(&variant);
  }
  return variants;
}

const Variant* find_variant(const std::string& study, const std::string& name) {
  for (const Variant* variant : variants_of(study)) {
    if (variant->listing.name == name) return variant;
  }
  return nullptr;
}

Catalog make_catalog() {
  Catalog catalog;
  for (const Study& study : registry().studies) {
    StudyListing listing{study.name,   study.description, study.baseline,
                         study.dtypes, study.ops,         study.values};
    for (const Variant* variant : variants_of(study.name)) {
      listing.variants.push_back(variant->listing);
    }
    for (const Param& param : study.params) listing.params[param.name] = param.description;
    catalog.studies.push_back(listing);
  }
  return catalog;
}

}  // namespace kstudy
