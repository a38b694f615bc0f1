#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

struct NamedReport {
  std::string name{};  // what messages call it
  Report report{};
};

// Joins the shards of a run, or separate runs. Missing shards make the result partial, with a
// warning that names them. Throws UserError if a shard or a result is there twice.
Report merge(std::vector<NamedReport> inputs);

}  // namespace kstudy
