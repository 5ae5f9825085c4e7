#include "reconstruct/lasso_path.hpp"

#include <cmath>
#include <limits>

namespace boolfit::reconstruct {
namespace {

/// Lambdas fall geometrically. Their unit is the length of what a target's own past leaves unexplained, so
/// that frequencies compare between targets.
constexpr int path_points = 30;
constexpr double greatest_lambda = 2, least_lambda = 0.05;
/// The literal penalties also hold back the target's own past, and have further to fall.
constexpr double least_literal_lambda = 0.002;
/// In the same unit: the solver's tolerance, and the effect with which an edge counts half.
constexpr double relative_tolerance = 1e-6, half_effect = 0.5;
/// The weight of a near miss, small enough only to break ties.
constexpr double near_miss_share = 0.005;
/// Of the observations. With more coefficients a fit says little, and costs the most.
constexpr double saturation = 0.25;
constexpr double least_epsilon = 1e-12;

class PathTracer {
 public:
  PathTracer(const ArxDesign& design, const GroupLassoSolver& shared_solver, Node target,
             const LassoOptions& options)
      : design_(design),
        options_(options),
        regression_(design.regression(target)),
        gram_(regression_.own_gram ? *regression_.own_gram : design.gram()),
        own_solver_(regression_.own_gram ? make_solver(options.solver, gram_, options.cancel) : nullptr),
        solver_(own_solver_ ? *own_solver_ : shared_solver),
        unit_penalty_(design.unit_penalty(target)),
        w_(Matrix::Zero(regression_.correlations.rows(), regression_.correlations.cols())) {}

  PathSummary trace(Index variables) {
    summary_ = {Vector::Zero(variables), Vector::Zero(variables), Matrix(variables, w_.cols())};
    fit_own_past();
    Lambdas chosen = options_.lambdas.value_or(Lambdas{});
    if (options_.lambdas)
      solve(unit_penalty_.times(chosen));
    else
      chosen = follow_path();
    reweight(chosen);
    if (options_.lambdas) count_edges(1, false);
    for (Index source = 0; source < variables; ++source)
      for (Index k = 0; k < w_.cols(); ++k) summary_.chosen_gains(source, k) = design_.gain(w_, source, k);
    return std::move(summary_);
  }

 private:
  auto rows(const Matrix& matrix, Index source) const {
    return matrix.middleRows(gram_.blocks[source].first, gram_.blocks[source].size);
  }

  void solve(const Penalty& penalty) {
    summary_.unconverged += !solver_.solve(regression_.correlations, penalty, relative_tolerance * unit_, w_);
    descent_ = regression_.correlations - gram_.times(w_);
  }

  double residual_square() const {
    const double explained = w_.cwiseProduct(regression_.correlations + descent_).sum();
    return std::max(regression_.total_square - explained, 1e-10 * regression_.total_square + 1e-300);
  }

  /// Fits what is not penalised, and finds the unit of lambda.
  void fit_own_past() {
    unit_ = regression_.correlations.cwiseAbs().maxCoeff();
    if (options_.literal) return;
    solve(unit_penalty_.times({1e9 * unit_, 0}));
    unit_ = std::sqrt(residual_square());
  }

  /// Leaves the fit of least BIC in `w_`, and returns its lambdas.
  Lambdas follow_path() {
    Lambdas chosen;
    Matrix best = w_;
    double least_bic = std::numeric_limits<double>::infinity();
    const double fall = (options_.literal ? least_literal_lambda : least_lambda) / greatest_lambda;
    for (int point = 0; point < path_points; ++point) {
      const double lambda = unit_ * greatest_lambda * std::pow(fall, point / (path_points - 1.0));
      // With one segment the two penalties are the same one.
      const double each = lambda / 2 / std::sqrt(w_.cols());
      const Lambdas lambdas = w_.cols() == 1 ? Lambdas{lambda, 0} : Lambdas{each, each};
      const Penalty penalty = unit_penalty_.times(lambdas);
      solve(penalty);
      const double n = regression_.observations;
      const bool last = penalised_coefficients() > saturation * n || point + 1 == path_points;
      const double share = (last ? path_points - point : 1.0) / path_points;  // The last stands for the rest.
      count_edges((1 - near_miss_share) * share, !options_.literal);
      if (last) count_near_misses(penalty, near_miss_share * share);
      if (const double bic = n * std::log(residual_square()) + std::log(n) * degrees_of_freedom();
          bic < least_bic) {
        least_bic = bic;
        best = w_;
        chosen = lambdas;
      }
      if (last) break;
    }
    w_ = best;
    return chosen;
  }

  double penalised_coefficients() const {
    double count = 0;
    for (Index source = 0; source < unit_penalty_.outer.size(); ++source)
      if (unit_penalty_.outer[source] > 0) count += (rows(w_, source).array() != 0).count();
    return count;
  }

  /// Yuan and Lin's estimate: a block counts in full only as its shrinkage vanishes.
  double degrees_of_freedom() const {
    double sum = 0;
    for (Index source = 0; source < unit_penalty_.outer.size(); ++source) {
      for (Index k = 0; k < w_.cols(); ++k) {
        const double length = rows(w_, source).col(k).norm(), pull = rows(descent_, source).col(k).norm();
        if (length > 0)
          sum += 1 + (gram_.blocks[source].size - 1) * (options_.literal ? 1 : length / (length + pull));
      }
    }
    return sum;
  }

  void count_edges(double share, bool by_effect) {
    for (Index source = 0; source < summary_.frequencies.size(); ++source) {
      const double effect = rows(w_, source).norm();
      if (effect == 0) continue;
      summary_.frequencies[source] += by_effect ? share * effect / (effect + half_effect * unit_) : share;
      for (Index k = 0; k < w_.cols(); ++k) summary_.gains[source] += design_.gain(w_, source, k);
    }
  }

  /// Ranks the sources that are still left out by how near they are to entering, and with which sign.
  void count_near_misses(const Penalty& penalty, double share) {
    for (Index source = 0; source < summary_.frequencies.size(); ++source) {
      const double threshold = penalty.outer[source] + penalty.inner.row(source).norm();
      if (threshold == 0) continue;
      const double nearness = std::min(rows(descent_, source).norm() / threshold, 1.0);
      summary_.frequencies[source] += share * nearness * nearness;
      for (Index k = 0; k < w_.cols(); ++k)
        summary_.gains[source] += 1e-9 * design_.gain(descent_, source, k);
    }
  }

  /// The weights of equation 16, from the fit before.
  void reweight(Lambdas lambdas) {
    // Whitened coefficients are lengths of fitted signal. They are measured in twice the noise.
    if (options_.reweightings > 0) descent_ = regression_.correlations - gram_.times(w_);
    for (int round = 1; round <= options_.reweightings; ++round) {
      const double unit = options_.literal ? 1 : 2 * std::sqrt(residual_square() / regression_.observations);
      const double epsilon = std::max(std::pow(0.1, round), least_epsilon);
      Penalty penalty = unit_penalty_.times(lambdas);
      for (Index source = 0; source < penalty.outer.size(); ++source) {
        penalty.outer[source] /= rows(w_, source).norm() / unit + epsilon;
        for (Index k = 0; k < w_.cols(); ++k)
          penalty.inner(source, k) /= rows(w_, source).col(k).norm() / unit + epsilon;
      }
      solve(penalty);
    }
  }

  const ArxDesign& design_;
  const LassoOptions& options_;
  Regression regression_;
  const Gram& gram_;
  std::unique_ptr<GroupLassoSolver> own_solver_;
  const GroupLassoSolver& solver_;
  Penalty unit_penalty_;
  Matrix w_, descent_;
  double unit_ = 0;
  PathSummary summary_;
};

}  // namespace

PathSummary trace_path(const ArxDesign& design, const GroupLassoSolver& solver, Node target, Index variables,
                       const LassoOptions& options) {
  return PathTracer(design, solver, target, options).trace(variables);
}

}  // namespace boolfit::reconstruct
