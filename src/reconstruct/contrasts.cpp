#include "reconstruct/contrasts.hpp"

#include <cmath>
#include <map>

namespace boolfit::reconstruct {
namespace {

/// A shift of this many standard errors is as likely to be an effect as not.
constexpr double doubtful_shift = 3.5, shift_steepness = 1.5;
/// In log odds. What moves with a variable's inhibition lies downstream of it, and seldom upstream too.
constexpr float to_moved = 3, to_unmoved = -0.3F, from_moved = -0.8F;
/// For each treatment that moves a source and not its target. A gate may be shut, so this is weak evidence.
constexpr float not_passed_on = -0.3F, most_not_passed_on = 2;

/// The first condition with the higher dose, and the first with the lower.
using Contrast = std::pair<Eigen::Index, Eigen::Index>;

/// By treated variable.
std::map<Eigen::Index, std::vector<Contrast>> list_contrasts(const Screen& screen) {
  std::vector<Eigen::Index> distinct, treated;
  for (Eigen::Index condition = 0; condition < screen.conditions(); ++condition)
    if (screen.same_treatments.col(condition).head(condition).isZero()) distinct.push_back(condition);
  for (Eigen::Index variable = 0; variable < screen.doses.cols(); ++variable)
    if (!screen.doses.col(variable).isZero()) treated.push_back(variable);
  const Eigen::ArrayXXd doses = screen.doses(Eigen::all, treated).transpose();
  std::map<Eigen::Index, std::vector<Contrast>> contrasts;
  for (const Eigen::Index high : distinct) {
    for (const Eigen::Index low : distinct) {
      Eigen::Index which = 0;
      if ((doses.col(high) != doses.col(low)).count() == 1 &&
          (doses.col(high) - doses.col(low)).maxCoeff(&which) > 0)
        contrasts[treated[which]].emplace_back(high, low);
    }
  }
  return contrasts;
}

/// A variable's measurements after the start, pooled over all series with the same treatments.
class ConditionMeans {
 public:
  ConditionMeans(const Screen& screen, const std::vector<bool>& known, const Smoothed& smoothed)
      : noise_variance_(smoothed.noise_variance) {
    Courses weights = Courses::NullaryExpr(smoothed.measured.rows(), smoothed.measured.cols(),
                                           [&](Eigen::Index sample) { return known[sample] ? 1.0 : 0.0; });
    weights.row(0).setZero();
    counts_ = weights.colwise().sum() * screen.same_treatments;
    sums_ = weights.cwiseProduct(smoothed.measured).colwise().sum() * screen.same_treatments;
  }

  /// Whether the contrasts show an effect, in one direction or in both; one half if none was measured.
  float chance_of_effect(std::span<const Contrast> contrasts) const {
    double sum = 0, squares = 0, count = 0;
    for (const auto& [high, low] : contrasts) {
      if (counts_[high] == 0 || counts_[low] == 0) continue;
      const double shift = (sums_[high] / counts_[high] - sums_[low] / counts_[low]) /
                           std::sqrt(noise_variance_ * (1 / counts_[high] + 1 / counts_[low]));
      sum += shift;
      squares += shift * shift;
      ++count;
    }
    if (count == 0) return 0.5F;
    const double shift = std::sqrt(std::max(sum * sum / count, squares - count));
    return static_cast<float>(1 / (1 + std::exp(shift_steepness * (doubtful_shift - shift))));
  }

 private:
  double noise_variance_;
  Eigen::RowVectorXd counts_, sums_;
};

}  // namespace

Eigen::ArrayXXf contrast_log_odds(const Screen& screen, std::span<const Smoothed> smoothed) {
  const auto contrasts = list_contrasts(screen);
  const Eigen::Index count = std::ssize(smoothed);
  Eigen::ArrayXXf moved = Eigen::ArrayXXf::Zero(count, std::ssize(contrasts));
  Eigen::ArrayXf signal = Eigen::ArrayXf::Zero(count);
  for (Eigen::Index variable = 0; variable < count; ++variable) {
    if (smoothed[variable].noise_variance == 0) continue;  // An input.
    signal[variable] = static_cast<float>(smoothed[variable].signal_share);
    const ConditionMeans means(screen, screen.known[variable], smoothed[variable]);
    for (Eigen::Index i = 0; const auto& entry : contrasts)
      moved(variable, i++) = means.chance_of_effect(entry.second);
  }
  const Eigen::MatrixXf unmoved = 1 - moved;
  Eigen::ArrayXXf log_odds = moved.matrix() * unmoved.transpose();
  log_odds = not_passed_on * log_odds.min(most_not_passed_on);
  for (Eigen::Index i = 0; const auto& entry : contrasts) {
    const auto effects = moved.col(i++);
    if (screen.is_treatment[entry.first]) continue;
    // A drug that moves nearly everything says little about where its target acts first.
    Eigen::ArrayXf others = signal;
    others[entry.first] = 0;
    const float unmoved_share = (others * (1 - effects)).sum() / std::max(others.sum(), 1e-6F);
    log_odds.row(entry.first) +=
        (to_moved * unmoved_share * effects + to_unmoved * (1 - effects)).transpose();
    log_odds.col(entry.first) += from_moved * unmoved_share * effects;
  }
  return log_odds;
}

}  // namespace boolfit::reconstruct
