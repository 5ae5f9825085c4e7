#pragma once

#include "reconstruct/screen.hpp"

namespace boolfit::reconstruct {

/// A variable's measurements, split into signal and noise.
struct Smoothed {
  Courses measured;           ///< On the scale, plain or logarithmic, on which the noise is the more even.
  Courses signal;             ///< On the plain scale.
  double signal_share = 1;    ///< Of the variance. Near 0 for an antibody that shows only its background.
  double noise_variance = 0;  ///< On the scale of `measured`.
};

/// Regression with a Gaussian process: a signal is alike at neighbouring times and under shared treatments,
/// and noise is not. The covariance is a product of one over times and one over conditions, so that only
/// small matrices are decomposed.
class Smoother {
 public:
  explicit Smoother(const Screen& screen);

  Smoothed operator()(const Courses& values) const;

 private:
  /// Of a covariance matrix.
  struct Modes {
    explicit Modes(const Eigen::MatrixXd& covariance);

    Eigen::MatrixXd shapes;
    Eigen::VectorXd variances;
  };

  /// With the fit's log likelihood.
  std::pair<Smoothed, double> fit(const Courses& values) const;

  Modes conditions_;
  std::vector<Modes> times_;  // For each smoothness that is tried.
};

}  // namespace boolfit::reconstruct
