#include <Eigen/Cholesky>

#include "boolfit/model/error.hpp"
#include "reconstruct/group_lasso.hpp"

namespace boolfit::reconstruct {
namespace {

constexpr int max_sweeps = 200'000;
/// Sweeps between two extrapolations.
constexpr Index history = 6;

/// The problem on a few of the sources, copied so that a sweep reads adjacent memory.
class WorkingSet {
 public:
  WorkingSet(const Gram& gram, const std::vector<Index>& sources, const Penalty& penalty,
             const std::vector<double>& steps) {
    penalty_.outer.resize(std::ssize(sources));
    penalty_.inner.resize(std::ssize(sources), penalty.inner.cols());
    for (const Index source : sources) {
      penalty_.outer[std::ssize(steps_)] = penalty.outer[source];
      penalty_.inner.row(std::ssize(steps_)) = penalty.inner.row(source);
      steps_.push_back(steps[source]);
      const auto [first, size] = gram.blocks[source];
      gram_.blocks.push_back({std::ssize(rows_), size});
      for (Index row = first; row < first + size; ++row) rows_.push_back(row);
    }
    for (const Matrix& whole : gram.segments) {
      Matrix& part = gram_.segments.emplace_back(rows_.size(), rows_.size());
      for (Index j = 0; j < part.cols(); ++j)
        for (Index i = 0; i < part.rows(); ++i) part(i, j) = whole(rows_[i], rows_[j]);
    }
  }

  /// `w` is zero outside the set. Returns the number of sweeps.
  int solve(const Matrix& correlations, const Matrix& descent, double tolerance, int most_sweeps, Matrix& w,
            const std::atomic<bool>* cancel) {
    correlations_ = gather(correlations);
    descent_ = gather(descent);
    w_ = moved_ = gather(w);
    Matrix iterates(w_.size(), history), changes(w_.size(), history), descents(w_.size(), history);
    int sweeps = 0;
    while (sweeps < most_sweeps) {
      throw_if_cancelled(cancel);
      const Index slot = sweeps++ % history;
      changes.col(slot) = flat(w_);
      const double longest = sweep();
      if (longest <= 3 * tolerance && violation(w_, descent_, gram_, penalty_) <= tolerance) break;
      changes.col(slot) -= flat(w_);
      iterates.col(slot) = flat(w_);
      descents.col(slot) = flat(descent_);
      if (slot + 1 == history) extrapolate(iterates, changes, descents);
    }
    for (Index i = 0; i < w_.rows(); ++i) w.row(rows_[i]) = w_.row(i);
    return sweeps;
  }

 private:
  static Eigen::Map<Vector> flat(Matrix& matrix) { return {matrix.data(), matrix.size()}; }

  Matrix gather(const Matrix& whole) const {
    Matrix part(rows_.size(), whole.cols());
    for (Index i = 0; i < part.rows(); ++i) part.row(i) = whole.row(rows_[i]);
    return part;
  }

  /// A proximal step for each source in turn, which is exact for a whitened one. Returns the longest.
  double sweep() {
    double longest = 0;
    for (Index source = 0; source < std::ssize(steps_); ++source) {
      const auto [first, size] = gram_.blocks[source];
      for (Index k = 0; k < w_.cols(); ++k)
        for (Index row = first; row < first + size; ++row)
          moved_(row, k) = w_(row, k) + steps_[source] * descent_(row, k);
      shrink(&moved_(first, 0), size, moved_.rows(), penalty_, source, steps_[source]);
      for (Index k = 0; k < w_.cols(); ++k) {
        for (Index row = first; row < first + size; ++row) {
          const double change = moved_(row, k) - w_(row, k);
          if (change == 0) continue;
          w_(row, k) = moved_(row, k);
          descent_.col(k) -= change * gram_.segments[k].col(row);
          longest = std::max(longest, std::abs(change));
        }
      }
    }
    return longest;
  }

  double objective(const Matrix& w, const Matrix& descent) const {
    return penalty_value(w, gram_, penalty_) - w.cwiseProduct(correlations_ + descent).sum() / 2;
  }

  /// Anderson's method: the affine mix of the last iterates whose changes cancel best. Smooth series make
  /// sources nearly collinear, and plain sweeps then creep.
  void extrapolate(const Matrix& iterates, const Matrix& changes, const Matrix& descents) {
    Matrix overlaps = changes.transpose().lazyProduct(changes);
    overlaps.diagonal().array() += 1e-12 * overlaps.trace();
    Vector mix = Eigen::LLT<Matrix>(overlaps).solve(Vector::Ones(history));
    mix /= mix.sum();
    Matrix w = w_, descent = descent_;
    flat(w).noalias() = iterates * mix;
    flat(descent).noalias() = descents * mix;
    if (!(objective(w, descent) < objective(w_, descent_))) return;
    w_ = w;
    descent_ = descent;
  }

  Gram gram_;
  Penalty penalty_;
  std::vector<double> steps_;
  std::vector<Index> rows_;  // In the whole problem.
  Matrix correlations_, descent_, w_, moved_;
};

/// Sweeps over the sources that are in use or break the optimality conditions, until no other does.
class CoordinateDescent : public GroupLassoSolver {
 public:
  CoordinateDescent(const Gram& gram, const std::atomic<bool>* cancel) : gram_(gram), cancel_(cancel) {
    for (const auto [first, size] : gram.blocks) {
      double curvature = 0;  // Gershgorin's bound, which is 1 for a whitened block.
      for (const Matrix& segment : gram.segments)
        for (Index row = first; row < first + size; ++row)
          curvature = std::max(curvature, segment.col(row).segment(first, size).cwiseAbs().sum());
      steps_.push_back(curvature > 0 ? 1 / curvature : 1);
    }
  }

  bool solve(const Matrix& correlations, const Penalty& penalty, double tolerance, Matrix& w) const override {
    for (int sweeps = 0; sweeps < max_sweeps;) {
      const Matrix descent = correlations - gram_.times(w);
      std::vector<Index> sources;
      bool optimal = true;
      for (Index source = 0; source < std::ssize(steps_); ++source) {
        const Block block = gram_.blocks[source];
        const bool broken = violation(w, descent, block, penalty, source) > tolerance;
        if (broken || !w.middleRows(block.first, block.size).isZero(0)) sources.push_back(source);
        optimal &= !broken;
      }
      if (optimal) return true;
      sweeps += WorkingSet(gram_, sources, penalty, steps_)
                    .solve(correlations, descent, tolerance, max_sweeps, w, cancel_);
    }
    return false;
  }

 private:
  const Gram& gram_;
  const std::atomic<bool>* cancel_;
  std::vector<double> steps_;
};

}  // namespace

std::unique_ptr<GroupLassoSolver> make_coordinate_descent(const Gram& gram, const std::atomic<bool>* cancel) {
  return std::make_unique<CoordinateDescent>(gram, cancel);
}

}  // namespace boolfit::reconstruct
