// Whether a result's time changed between two runs.
#pragma once

#include "reports/report.hpp"

namespace kstudy {

enum class Trend { slower, faster, unsure, same };

struct Change {
  Trend trend = Trend::same;
  bool regression = false;  // slower, and by more than the threshold
  double percent = 0;       // of the old time; positive is slower
  double low_percent = 0;   // an interval that covers the samples' noise and the drift between runs
  double high_percent = 0;
};

// `launches` is how many kernels the result runs in turn, each of which adds drift.
Change change_between(const Timing& before, const Timing& after, double launches,
                      double threshold_percent);

}  // namespace kstudy
