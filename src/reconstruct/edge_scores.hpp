#pragma once

#include <Eigen/Core>

#include "boolfit/reconstruct/averaging.hpp"

namespace boolfit::reconstruct {

/// What averaging finds. Both are by source and target, among all variables.
struct EdgeScores {
  explicit EdgeScores(std::size_t variables)
      : shares(Eigen::ArrayXXf::Zero(variables, variables)),
        effects(shares),
        signal(Eigen::ArrayXf::Ones(variables)) {}

  /// The product of the signals at both ends of each edge.
  Eigen::ArrayXXf joint_signal() const { return signal.matrix() * signal.matrix().transpose(); }

  Eigen::ArrayXXf shares;   ///< Of the target's models, those that use the source.
  Eigen::ArrayXXf effects;  ///< Only the sign counts.
  /// By variable: the share of its variance that is not taken for noise of measurement.
  Eigen::ArrayXf signal;
  /// Edges that are selected whatever their share. Empty if there are none.
  Eigen::ArrayXX<bool> also_selected;
  PriorTrust trust;
};

/// Explains each step of a series by the levels at its start. That suits noise in the system itself.
EdgeScores average_step_models(const TimeCourses& data, const AveragingOptions& options);

/// Explains each course of a screen by the others. That suits noise in the measurements.
EdgeScores average_course_models(const TimeCourses& data, const AveragingOptions& options);

}  // namespace boolfit::reconstruct
