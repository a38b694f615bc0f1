// Notices when the GPU's compute clock falls during a run.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace kstudy {

class ClockWatch {
 public:
  void add(double rate) { rates_.push_back(rate); }

  // Ends a case: how far, as a fraction, its clock lay below the best so far, if that matters.
  // Quartiles, since a single reading can be disturbed.
  std::optional<double> finish_case() {
    if (rates_.empty()) return std::nullopt;
    std::ranges::sort(rates_);
    best_ = std::max(best_, rates_[rates_.size() * 3 / 4]);
    const double fall = 1 - rates_[rates_.size() / 4] / best_;
    rates_.clear();
    return fall > 0.05 ? std::optional(fall) : std::nullopt;
  }

 private:
  std::vector<double> rates_;
  double best_ = 0;
};

}  // namespace kstudy
