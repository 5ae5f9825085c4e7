#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "boolfit/reconstruct/lasso.hpp"

/// Equation 16 of Yue et al., halved, for one target:
///
///     minimise |y - A w|^2 / 2 + sum over sources i of (outer_i |w_i| + sum over segments k of inner_ik
///     |w_ik|)
///
/// The coefficients w are a matrix with a column for each segment, in which a source has adjacent rows.
namespace boolfit::reconstruct {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

/// Large matrices are worked on in panels of so many columns, between which the work can be cancelled.
inline constexpr Index panel_width = 128;

/// A source's rows.
struct Block {
  Index first, size;
};

/// What the solvers need of A. All targets share it.
struct Gram {
  std::vector<Block> blocks;
  std::vector<Matrix> segments;  ///< A'A, in which segments do not meet.

  /// A'A w, skipping the zeros of w.
  Matrix times(const Matrix& w) const;
};

struct Penalty {
  Vector outer;  ///< By source.
  Matrix inner;  ///< By source and segment.

  Penalty times(Lambdas lambdas) const { return {lambdas.source * outer, lambdas.segment * inner}; }
};

/// The proximal operator of one source's penalties times `step`, in place. It has a closed form: shrink each
/// segment, then the whole. Rows lie `stride` apart from one segment to the next.
void shrink(double* block, Index size, Index stride, const Penalty& penalty, Index source, double step);
/// The same for all sources.
void shrink(Matrix& w, const Gram& gram, const Penalty& penalty, double step);

/// How far one source is from the optimality conditions: the length of its proximal gradient step.
/// `descent` is A'(y - A w).
double violation(const Matrix& w, const Matrix& descent, Block block, const Penalty& penalty, Index source);
/// The greatest among all sources.
double violation(const Matrix& w, const Matrix& descent, const Gram& gram, const Penalty& penalty);

double penalty_value(const Matrix& w, const Gram& gram, const Penalty& penalty);

/// Solves for one A, and any number of right-hand sides and penalties.
class GroupLassoSolver {
 public:
  virtual ~GroupLassoSolver() = default;
  /// Improves `w` until no violation exceeds `tolerance`, or else returns false. `correlations` is A'y.
  /// Threads may call this together.
  virtual bool solve(const Matrix& correlations, const Penalty& penalty, double tolerance,
                     Matrix& w) const = 0;
};

/// `gram` must outlive the solver, which throws Cancelled once `cancel` is set.
std::unique_ptr<GroupLassoSolver> make_solver(LassoSolver kind, const Gram& gram,
                                              const std::atomic<bool>* cancel = nullptr);
std::unique_ptr<GroupLassoSolver> make_coordinate_descent(const Gram& gram, const std::atomic<bool>* cancel);

}  // namespace boolfit::reconstruct
