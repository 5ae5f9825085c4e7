#include "reconstruct/group_lasso.hpp"

#include <Eigen/Cholesky>
#include <boost/container/small_vector.hpp>
#include <cmath>

#include "boolfit/model/error.hpp"

namespace boolfit::reconstruct {
namespace {

constexpr int max_iterations = 200'000;
/// Checking the optimality conditions costs as much as an iteration.
constexpr int check_interval = 10;

/// The share of a vector that block soft thresholding keeps.
double kept_share(double squared_length, double threshold) {
  return squared_length > threshold * threshold ? 1 - threshold / std::sqrt(squared_length) : 0;
}

/// Overwrites the lower triangle with its Cholesky factor.
void factorise(Matrix& matrix, const std::atomic<bool>* cancel) {
  for (Index first = 0; first < matrix.cols(); first += panel_width) {
    throw_if_cancelled(cancel);
    const Index width = std::min(panel_width, matrix.cols() - first), below = matrix.cols() - first - width;
    Eigen::Ref<Matrix> corner = matrix.block(first, first, width, width);
    const Eigen::LLT<Eigen::Ref<Matrix>> factor(corner);
    if (below == 0) break;
    auto panel = matrix.block(first + width, first, below, width);
    factor.matrixU().solveInPlace<Eigen::OnTheRight>(panel);
    matrix.bottomRightCorner(below, below).selfadjointView<Eigen::Lower>().rankUpdate(panel, -1);
  }
}

/// Algorithm 2 of the paper with a fixed step, so that one factorisation serves all targets and lambdas.
class Admm : public GroupLassoSolver {
 public:
  Admm(const Gram& gram, const std::atomic<bool>* cancel) : gram_(gram), cancel_(cancel) {
    double mean_diagonal = 0;
    for (const Matrix& segment : gram.segments)
      mean_diagonal += segment.diagonal().mean() / gram.segments.size();
    step_ = relative_step / mean_diagonal;
    for (const Matrix& segment : gram.segments)
      factorise(factors_.emplace_back(step_ * segment + Matrix::Identity(segment.rows(), segment.cols())),
                cancel);
  }

  bool solve(const Matrix& correlations, const Penalty& penalty, double tolerance, Matrix& v) const override {
    Matrix u = step_ * (correlations - gram_.times(v)), w;
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
      throw_if_cancelled(cancel_);
      if (iteration % check_interval == 0 &&
          violation(v, correlations - gram_.times(v), gram_, penalty) <= tolerance)
        return true;
      w = step_ * correlations + v - u;
      for (Index k = 0; k < w.cols(); ++k) {
        factors_[k].triangularView<Eigen::Lower>().solveInPlace(w.col(k));
        factors_[k].transpose().triangularView<Eigen::Upper>().solveInPlace(w.col(k));
      }
      v = w + u;
      shrink(v, gram_, penalty, step_);
      u += w - v;
    }
    return false;
  }

 private:
  static constexpr double relative_step = 10;

  const Gram& gram_;
  const std::atomic<bool>* cancel_;
  double step_;
  std::vector<Matrix> factors_;
};

/// FISTA, with backtracking, and a restart whenever the momentum points uphill.
class ProximalGradient : public GroupLassoSolver {
 public:
  ProximalGradient(const Gram& gram, const std::atomic<bool>* cancel) : gram_(gram), cancel_(cancel) {}

  bool solve(const Matrix& correlations, const Penalty& penalty, double tolerance, Matrix& w) const override {
    double curvature = 0, momentum = 1;
    for (const Matrix& segment : gram_.segments)
      curvature = std::max(curvature, segment.diagonal().maxCoeff());
    Matrix ahead = w, next, move;
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
      throw_if_cancelled(cancel_);
      if (iteration % check_interval == 0 &&
          violation(w, correlations - gram_.times(w), gram_, penalty) <= tolerance)
        return true;
      const Matrix descent = correlations - gram_.times(ahead);
      for (;; curvature *= 2) {
        next = ahead + descent / curvature;
        shrink(next, gram_, penalty, 1 / curvature);
        move = next - ahead;
        if (!(move.cwiseProduct(gram_.times(move)).sum() > curvature * move.squaredNorm())) break;
      }
      if (move.cwiseProduct(next - w).sum() < 0) momentum = 1;
      const double next_momentum = (1 + std::sqrt(1 + 4 * momentum * momentum)) / 2;
      ahead = next + (momentum - 1) / next_momentum * (next - w);
      momentum = next_momentum;
      w = next;
    }
    return false;
  }

 private:
  const Gram& gram_;
  const std::atomic<bool>* cancel_;
};

}  // namespace

Matrix Gram::times(const Matrix& w) const {
  Matrix product = Matrix::Zero(w.rows(), w.cols());
  for (Index k = 0; k < w.cols(); ++k)
    for (Index row = 0; row < w.rows(); ++row)
      if (w(row, k) != 0) product.col(k) += w(row, k) * segments[k].col(row);
  return product;
}

void shrink(double* block, Index size, Index stride, const Penalty& penalty, Index source, double step) {
  const Index segments = penalty.inner.cols();
  double whole = 0;
  for (Index k = 0; k < segments; ++k) {
    double* part = block + k * stride;
    double square = 0;
    for (Index i = 0; i < size; ++i) square += part[i] * part[i];
    const double share = kept_share(square, step * penalty.inner(source, k));
    for (Index i = 0; i < size; ++i) part[i] *= share;
    whole += share * share * square;
  }
  if (whole == 0 || penalty.outer[source] == 0) return;
  const double share = kept_share(whole, step * penalty.outer[source]);
  for (Index k = 0; k < segments; ++k)
    for (Index i = 0; i < size; ++i) block[k * stride + i] *= share;
}

void shrink(Matrix& w, const Gram& gram, const Penalty& penalty, double step) {
  for (Index source = 0; source < std::ssize(gram.blocks); ++source)
    shrink(&w(gram.blocks[source].first, 0), gram.blocks[source].size, w.rows(), penalty, source, step);
}

double violation(const Matrix& w, const Matrix& descent, Block block, const Penalty& penalty, Index source) {
  boost::container::small_vector<double, 32> moved;
  for (Index k = 0; k < w.cols(); ++k)
    for (Index row = block.first; row < block.first + block.size; ++row)
      moved.push_back(w(row, k) + descent(row, k));
  shrink(moved.data(), block.size, block.size, penalty, source, 1);
  double square = 0;
  for (Index k = 0; k < w.cols(); ++k)
    for (Index i = 0; i < block.size; ++i)
      square += std::pow(moved[k * block.size + i] - w(block.first + i, k), 2);
  return std::sqrt(square);
}

double violation(const Matrix& w, const Matrix& descent, const Gram& gram, const Penalty& penalty) {
  double worst = 0;
  for (Index source = 0; source < std::ssize(gram.blocks); ++source)
    worst = std::max(worst, violation(w, descent, gram.blocks[source], penalty, source));
  return worst;
}

double penalty_value(const Matrix& w, const Gram& gram, const Penalty& penalty) {
  double sum = 0;
  for (Index source = 0; source < std::ssize(gram.blocks); ++source) {
    double whole = 0;
    for (Index k = 0; k < w.cols(); ++k) {
      const double square =
          w.col(k).segment(gram.blocks[source].first, gram.blocks[source].size).squaredNorm();
      sum += penalty.inner(source, k) * std::sqrt(square);
      whole += square;
    }
    sum += penalty.outer[source] * std::sqrt(whole);
  }
  return sum;
}

std::unique_ptr<GroupLassoSolver> make_solver(LassoSolver kind, const Gram& gram,
                                              const std::atomic<bool>* cancel) {
  if (kind == LassoSolver::admm) return std::make_unique<Admm>(gram, cancel);
  if (kind == LassoSolver::proximal_gradient) return std::make_unique<ProximalGradient>(gram, cancel);
  return make_coordinate_descent(gram, cancel);
}

}  // namespace boolfit::reconstruct
