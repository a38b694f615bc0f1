// The studies and variants that have registered themselves in this process.
#pragma once

#include <kstudy/launch.hpp>
#include <kstudy/study.hpp>

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/flags/options.hpp"
#include "harness/protocol/messages.hpp"

namespace kstudy {

struct Variant {
  VariantListing listing;
  VariantEntry entry;
  std::map<std::pair<std::string, std::string>, LaunchFunction> launches;  // by dtype and op
  bool is_users = false;

  // Null if it does not accept the case's type and operation.
  LaunchFunction launch_for(const Case& problem) const;
};

// What kstudy::skip and kstudy::fail_launch throw. They are not std::exceptions, so that a
// variant's own handlers let them pass.
struct Skipped {
  std::string reason;
};
struct LaunchFailed {
  std::string message;
};

// Adds the user's libraries to what is built in, and returns a note for each built-in study or
// variant that they replace. Throws UserError for a name that the user gives twice, or a variant
// that lacks its study.
std::vector<std::string> load_variants(const std::vector<Library>& libraries);

std::vector<const Study*> all_studies();
const Study& study_named(const std::string& name);
// For each of the user's files, by its name, the studies that it adds or adds variants to.
const std::map<std::string, std::set<std::string>>& studies_by_user_file();

// In the order of their registration, configurations included. Of a variant's builds for the
// emulator, these give the one for `wave` if there is one, and otherwise the first.
std::vector<const Variant*> variants_of(const std::string& study);
const Variant* find_variant(const std::string& study, const std::string& name, int wave = 0);

Catalog make_catalog();

}  // namespace kstudy
