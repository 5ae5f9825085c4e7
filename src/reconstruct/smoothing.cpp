#include "reconstruct/smoothing.hpp"

#include <Eigen/Eigenvalues>
#include <array>
#include <cmath>

namespace boolfit::reconstruct {
namespace {

/// In samples, not in time: experimenters sample densely where things change fast.
constexpr std::array memories{1.5, 4.0};
/// The variance of the signal over that of the noise.
constexpr std::array strengths{0.001, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 3000.0};
/// That there is no signal, against each other strength: as likely as all of them together.
constexpr double silence_log_odds = 2.3;

/// Matérn's, of order 3/2.
Eigen::MatrixXd time_covariance(Eigen::Index times, double memory) {
  return Eigen::MatrixXd::NullaryExpr(times, times, [=](Eigen::Index a, Eigen::Index b) {
    const double distance = static_cast<double>(std::abs(a - b)) / memory;
    return (1 + distance) * std::exp(-distance);
  });
}

/// A course is the sum of one for all conditions, one for each treatment, one for their combination, and
/// one of its own.
Eigen::MatrixXd condition_covariance(const Screen& screen) {
  Eigen::MatrixXd covariance = 2 * screen.doses * screen.doses.transpose() + 0.7 * screen.same_treatments;
  covariance.array() += 1;
  covariance.diagonal().array() += 0.3;
  return covariance / covariance.diagonal().mean();
}

}  // namespace

Smoother::Modes::Modes(const Eigen::MatrixXd& covariance) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
  shapes = solver.eigenvectors();
  variances = solver.eigenvalues().cwiseMax(0);
}

Smoother::Smoother(const Screen& screen) : conditions_(condition_covariance(screen)) {
  for (const double memory : memories) times_.emplace_back(time_covariance(std::ssize(screen.times), memory));
}

std::pair<Smoothed, double> Smoother::fit(const Courses& values) const {
  const double mean = values.mean();
  const Courses by_mode = (values.array() - mean).matrix() * conditions_.shapes;
  std::vector<Courses> signals;
  Eigen::ArrayXd likelihoods(times_.size() * strengths.size()), shares(likelihoods.size()),
      noises(likelihoods.size());
  for (const Modes& times : times_) {
    const Eigen::ArrayXXd parts = times.shapes.transpose() * by_mode;
    const Eigen::ArrayXXd variances = times.variances * conditions_.variances.transpose();
    for (const double strength : strengths) {
      const Eigen::ArrayXXd totals = strength * variances + 1;
      // The size of the noise is integrated out.
      const double noise = noises[std::ssize(signals)] = (parts.square() / totals).mean();
      likelihoods[std::ssize(signals)] = -0.5 * (values.size() * std::log(noise) + totals.log().sum()) +
                                         (strength == strengths.front() ? silence_log_odds : 0);
      shares[std::ssize(signals)] = strength / (1 + strength);
      signals.emplace_back(times.shapes * (parts - parts / totals).matrix());
    }
  }
  const double best = likelihoods.maxCoeff();
  Eigen::ArrayXd weights = (likelihoods - best).exp();
  weights /= weights.sum();
  Courses signal = Courses::Zero(values.rows(), values.cols());
  for (Eigen::Index i = 0; i < weights.size(); ++i) signal += weights[i] * signals[i];
  return {{values, (signal * conditions_.shapes.transpose()).array() + mean, (weights * shares).sum(),
           (weights * noises).sum()},
          best};
}

Smoothed Smoother::operator()(const Courses& values) const {
  // In units of the greatest, so that no square leaves the range of a float later on.
  const Courses levels = values / values.cwiseAbs().maxCoeff();
  const auto [plain, plain_likelihood] = fit(levels);
  if (levels.minCoeff() <= 0) return plain;
  auto [logarithmic, likelihood] = fit(levels.array().log());
  if (likelihood - logarithmic.measured.sum() <= plain_likelihood) return plain;  // With the Jacobian.
  logarithmic.signal = logarithmic.signal.array().exp();
  return logarithmic;
}

}  // namespace boolfit::reconstruct
