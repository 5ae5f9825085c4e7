#pragma once

#include <Eigen/Core>

#include "boolfit/reconstruct/series.hpp"

namespace boolfit::reconstruct {

/// One quantity, by time and condition.
using Courses = Eigen::MatrixXd;

/// Series under treatments, on the grid of all their times.
struct Screen {
  /// Needs `is_screen(data)`.
  explicit Screen(const TimeCourses& data);

  Eigen::Index conditions() const { return doses.rows(); }

  /// From each series' start.
  std::vector<double> times;
  /// By variable. Gaps are bridged.
  std::vector<Courses> values;
  /// By variable, then condition and time: whether it is measured there, and not inhibited.
  std::vector<std::vector<bool>> known;
  /// By variable: whether it is an input that is constant in each series.
  std::vector<bool> is_treatment;
  /// By condition and variable, in [0, 1]: a treatment's dose, or whether another variable is inhibited.
  Eigen::MatrixXd doses;
  /// By condition and condition: 1 where all treatments are the same.
  Eigen::MatrixXd same_treatments;
};

}  // namespace boolfit::reconstruct
