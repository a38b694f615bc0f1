#pragma once

#include "reports/document.hpp"
#include "reports/report.hpp"

namespace kstudy {

struct Comparison {
  Document page{};
  bool worse = false;  // a regression past the threshold, or a new failure
};

// With `strict`, a modelled cost can regress too, and a result that vanished or is now skipped is
// worse as well.
Comparison compare(const Report& before, const Report& after, double threshold_percent,
                   bool strict);

}  // namespace kstudy
