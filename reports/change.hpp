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

// What else can move a time between two runs.
struct Drift {
  double launches = 1;         // kernels that the result runs in turn, each of which adds some
  double machine_percent = 0;  // from machine_drift_percent
};

// How far a case's ceiling moved, if it is unsteady within a run too; otherwise 0. Transfers to a
// host that others share are like that, and take every variant of the case along.
double machine_drift_percent(const Timing& ceiling_before, const Timing& ceiling_after);

Change change_between(const Timing& before, const Timing& after, const Drift& between_runs,
                      double threshold_percent);

}  // namespace kstudy
