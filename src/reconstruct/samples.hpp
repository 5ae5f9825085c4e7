#pragma once

#include "boolfit/reconstruct/series.hpp"

namespace boolfit::reconstruct {

/// From one sample to the next.
struct Step {
  std::size_t end;  ///< The later sample.
  std::size_t series;
  std::size_t number;  ///< Within its series, from 0.
  double length;       ///< The median step has length 1.
  /// The change to expect over this step, against that over a step of length 1 under the same drive.
  double reach;
};

/// All series end to end, with no gaps.
struct Samples {
  explicit Samples(const TimeCourses& data);

  /// Whether a step shows how the variable responds: both ends are measured, and it is not inhibited.
  bool shows(std::size_t variable, const Step& step) const {
    return known[variable][step.end] && known[variable][step.end - 1];
  }

  /// By variable, then sample. A gap is bridged by a straight line; an inhibited variable is at its least.
  std::vector<std::vector<double>> values;
  std::vector<std::vector<bool>> known;
  std::vector<Step> steps;
};

/// The least and the greatest measured value.
std::pair<double, double> value_range(const TimeCourses& data, std::size_t variable);

bool is_constant_in_each_series(const TimeCourses& data, std::size_t variable);

/// Values as shares of the greatest, in [0, 1]. Zero stays zero, as for a concentration, unless there are
/// negative values or all lie far above it.
std::vector<double> relative_levels(std::vector<double> values);

}  // namespace boolfit::reconstruct
