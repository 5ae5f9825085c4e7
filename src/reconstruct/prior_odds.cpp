#include "reconstruct/prior_odds.hpp"

#include <algorithm>
#include <cmath>

namespace boolfit::reconstruct {
namespace {

/// Trust grows from none to full between these agreements, which are in standard deviations above chance.
constexpr double chance_agreement = 0.75;
constexpr double sure_agreement = 2.5;
/// Strong evidence can always overrule the prior.
constexpr double most_log_odds = 7.0;

/// Weights mostly crowd near 0, where their differences still matter.
float support(float weight) { return std::sqrt(weight); }

/// By source and target. `pairs` is 1 where the prior speaks; elsewhere all three are 0.
struct Comparison {
  Eigen::ArrayXXf pairs, support, found;

  /// Without the means of its rows and columns, so that hubs alone make no agreement.
  Eigen::ArrayXXf centred(Eigen::ArrayXXf values) const {
    for (int pass = 0; pass < 3; ++pass) {
      values -= pairs.rowwise() * (values.colwise().sum() / pairs.colwise().sum().max(1)).eval();
      values -= pairs.colwise() * (values.rowwise().sum() / pairs.rowwise().sum().max(1)).eval();
    }
    return values;
  }

  /// Mantel's statistic, standardised over relabellings of the variables. Data show that two variables are
  /// linked more surely than which way, so an edge that is found backwards counts for a part.
  double agreement() const {
    const Eigen::ArrayXXf a = centred(pairs * (found + 0.5F * found.transpose())), b = centred(support);
    const auto inner = [](const auto& x, const auto& y) { return (x * y).template cast<double>().sum(); };
    const double variance = (inner(a, a) * inner(b, b) + inner(a, a.transpose()) * inner(b, b.transpose())) /
                            std::max(inner(pairs, pairs), 1.0);
    return variance > 1e-12 ? inner(a, b) / std::sqrt(variance) : 0;
  }

  /// The likeliest slope, up to `most`, if a target draws its regulators in proportion to exp(slope support).
  double slope(double most) const {
    const double seen = (found * support).sum();
    double least = 0;
    for (int step = 0; step < 10; ++step) {
      const double middle = (least + most) / 2;
      const Eigen::ArrayXXf odds = pairs * (static_cast<float>(middle) * support).exp();
      const double expected =
          (found.colwise().sum() * (odds * support).colwise().sum() / odds.colwise().sum().max(1)).sum();
      (expected < seen ? least : most) = middle;
    }
    return least;
  }
};

}  // namespace

PriorOdds::PriorOdds(const EdgePrior& prior, const Eigen::ArrayXXf& found, double gain) : prior_(&prior) {
  if (prior.weights.empty()) return;
  const Eigen::ArrayXXf zero = Eigen::ArrayXXf::Zero(found.rows(), found.cols());
  Comparison both{zero, zero, zero};
  for (Eigen::Index source = 0; source < found.rows(); ++source) {
    for (Eigen::Index target = 0; target < found.cols(); ++target) {
      const float weight = prior.weights[source][target];
      if (source == target || std::isnan(weight)) continue;
      both.pairs(source, target) = 1;
      both.support(source, target) = support(weight);
      both.found(source, target) = found(source, target);
    }
  }
  trust_.agreement = both.agreement();
  const double belief =
      std::min((trust_.agreement - chance_agreement) / (sure_agreement - chance_agreement), 1.0);
  if (belief <= 0) return;
  trust_.log_odds = belief * gain * both.slope(most_log_odds / gain);
  mean_odds_ =
      (both.pairs * (static_cast<float>(trust_.log_odds) * both.support).exp()).sum() / both.pairs.sum();
}

float PriorOdds::operator()(Node source, Node target) const {
  if (trust_.log_odds == 0 || source == target) return 1;
  const float weight = prior_->weights[source][target];
  return std::isnan(weight) ? 1
                            : static_cast<float>(std::exp(trust_.log_odds * support(weight)) / mean_odds_);
}

}  // namespace boolfit::reconstruct
