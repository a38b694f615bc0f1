// The studies and variants that have registered themselves in this process.
#pragma once

#include <kstudy/launch.hpp>
#include <kstudy/study.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/protocol/messages.hpp"

namespace kstudy {

struct Variant {
  VariantListing listing;
  VariantEntry entry;
  std::map<std::pair<std::string, std::string>, LaunchFunction> launches;  // by dtype and op
};

// What kstudy::skip and kstudy::fail_launch throw. They are not std::exceptions, so that a
// variant's own handlers let them pass.
struct Skipped {
  std::string reason;
};
struct LaunchFailed {
  std::string message;
};

// Adds the user's libraries to what is built in.
// Throws UserError for a name that is taken or a variant that lacks its study.
void load_variants(const std::vector<std::string>& user_libraries);

std::vector<const Study*> all_studies();
const Study& study_named(const std::string& name);
// Whether it, or one of its variants, came from a user's library.
bool is_users(const Study& study);

// In the order of their registration, configurations included.
std::vector<const Variant*> variants_of(const std::string& study);
const Variant* find_variant(const std::string& study, const std::string& name);

Catalog make_catalog();

}  // namespace kstudy
