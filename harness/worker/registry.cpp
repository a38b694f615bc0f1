#include "harness/worker/registry.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "base/user_error.hpp"
#include "harness/flags/unknown_name.hpp"

namespace kstudy {
namespace {

// Filled by static initializers, in no fixed order and where nothing may throw. So names are
// checked afterwards.
struct Registry {
  std::deque<Study> studies;
  std::deque<Variant> variants;
  std::map<std::string, std::set<std::string>> studies_by_user_file;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

void load_user_library(const Library& library) {
  Registry& all = registry();
  const std::filesystem::path path = std::filesystem::absolute(library.path);
  const std::string file = path.stem();
  const std::size_t studies = all.studies.size();
  const std::size_t variants = all.variants.size();
  if (dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    throw UserError(fmt::format("cannot load {}: {}", file, dlerror()));
  }
  if (all.studies.size() == studies && all.variants.size() == variants) {
    throw UserError(fmt::format("{} has no KSTUDY_VARIANT or KSTUDY_STUDY", file));
  }
  // A file's builds for each wave size, or for each combination of --tune, all have its studies.
  const auto is_loaded = [&](const Study& study) {
    return all.studies_by_user_file[file].contains(study.name);
  };
  const auto added = all.studies.begin() + static_cast<std::ptrdiff_t>(studies);
  all.studies.erase(std::remove_if(added, all.studies.end(), is_loaded), all.studies.end());
  for (std::size_t i = studies; i < all.studies.size(); ++i) {
    all.studies_by_user_file[file].insert(all.studies[i].name);
  }
  for (std::size_t i = variants; i < all.variants.size(); ++i) {
    Variant& variant = all.variants[i];
    all.studies_by_user_file[file].insert(variant.entry.study);
    variant.is_users = true;
    if (library.macros.empty()) continue;
    variant.listing.configuration_of = variant.entry.name;
    variant.listing.name = tuned_name(variant.listing.name, library.macros);
    variant.listing.macros = library.macros;
  }
  // A combination of --tune is a configuration itself, and has none of its own.
  std::erase_if(all.variants, [](const Variant& variant) {
    return !variant.listing.macros.empty() && variant.entry.configuration != nullptr;
  });
}

// A user's file may be older than a built-in name, so the user's wins.
std::vector<std::string> drop_replaced(std::size_t built_in_studies) {
  Registry& all = registry();
  std::set<std::string> notes;
  std::set<std::string> replaced_studies;
  for (std::size_t i = built_in_studies; i-- > 0;) {
    const std::string name = all.studies[i].name;
    if (std::ranges::count(all.studies, name, &Study::name) == 1) continue;
    all.studies.erase(all.studies.begin() + static_cast<std::ptrdiff_t>(i));
    replaced_studies.insert(name);
    notes.insert(fmt::format("your study {} replaces the built-in one", name));
  }
  std::set<std::pair<std::string, std::string>> own;
  for (const Variant& variant : all.variants) {
    if (variant.is_users && variant.entry.configuration == nullptr) {
      own.emplace(variant.entry.study, variant.entry.name);
    }
  }
  std::erase_if(all.variants, [&](const Variant& variant) {
    const VariantEntry& entry = variant.entry;
    if (variant.is_users) return false;
    if (replaced_studies.contains(entry.study)) return true;
    if (!own.contains({entry.study, entry.name})) return false;
    notes.insert(
        fmt::format("your variant {} replaces the built-in one of {}", entry.name, entry.study));
    return true;
  });
  return {notes.begin(), notes.end()};
}

void check_study(const Study& study) {
  if (&study_named(study.name) != &study) {
    throw UserError(fmt::format("the study name '{}' is taken; choose another", study.name));
  }
  if (study.from_files) return;
  if (!study.operands || !(study.reference || study.references) || study.dtypes.empty() ||
      study.values.empty()) {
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
  if (find_variant(study, name, variant.entry.wave) != &variant || name == ceiling_name) {
    throw UserError(
        fmt::format("the variant name '{}' is taken in {}; choose another", name, study));
  }
}

void inherit_traits(Variant& configuration) {
  const Variant* parent =
      find_variant(configuration.entry.study, configuration.entry.name, configuration.entry.wave);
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

LaunchFunction Variant::launch_for(const Case& problem) const {
  auto found = launches.find({problem.dtype, problem.op});
  if (found == launches.end()) found = launches.find({any_dtype, problem.op});
  return found == launches.end() ? nullptr : found->second;
}

std::vector<std::string> load_variants(const std::vector<Library>& libraries) {
  const std::size_t built_in_studies = registry().studies.size();
  for (const Library& library : libraries) load_user_library(library);
  std::vector<std::string> notes = drop_replaced(built_in_studies);

  for (const Study& study : registry().studies) check_study(study);
  for (Variant& variant : registry().variants) {
    check_variant(variant);
    if (variant.entry.configuration != nullptr) inherit_traits(variant);
  }
  return notes;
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

const std::map<std::string, std::set<std::string>>& studies_by_user_file() {
  return registry().studies_by_user_file;
}

std::vector<const Variant*> variants_of(const std::string& study) {
  std::vector<const Variant*> variants;
  std::set<std::string> names;
  for (const Variant& variant : registry().variants) {
    if (variant.entry.study == study && names.insert(variant.listing.name).second)
      variants.push_back(&variant);
  }
  return variants;
}

const Variant* find_variant(const std::string& study, const std::string& name, int wave) {
  const Variant* first = nullptr;
  for (const Variant& variant : registry().variants) {
    if (variant.entry.study != study || variant.listing.name != name) continue;
    if (variant.entry.wave == wave) return &variant;
    if (first == nullptr) first = &variant;
  }
  return first;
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
    listing.from_files = study.from_files;
    catalog.studies.push_back(listing);
  }
  return catalog;
}

}  // namespace kstudy
