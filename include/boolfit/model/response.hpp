#pragma once

#include <vector>

namespace boolfit {

/// How far one readout moves, against how far noise alone would move it.
struct ResponseRange {
  double least = 0, greatest = 0;
  /// What the noise of a flat readout may span, over as many values.
  double noise_span = 0;

  bool is_clear() const { return greatest - least >= 1.5 * noise_span && greatest > least; }
};

/// `courses` has the readout's values in each experiment, in time order. At least one value is needed.
ResponseRange response_range(const std::vector<std::vector<double>>& courses);

}  // namespace boolfit
