#include <catch2/catch.hpp>

#include "reconstruct/arx.hpp"
#include "reconstruct/ridge_fit.hpp"
#include "systems.hpp"

namespace {

using namespace boolfit;
using namespace boolfit::reconstruct;

Matrix soft_threshold(const Matrix& x, double threshold) {
  return x.norm() > threshold ? Matrix((1 - threshold / x.norm()) * x) : Matrix::Zero(x.rows(), x.cols());
}

/// Algorithm 1 of the paper.
Matrix dykstra(Matrix w, const Penalty& penalty, double step) {
  Matrix r = 0 * w, z = r;
  for (int iteration = 0; iteration < 5000; ++iteration) {
    const Matrix s = soft_threshold(w + r, step * penalty.outer[0]), before = r;
    r += w - s;
    for (Index k = 0; k < w.cols(); ++k)
      w.col(k) = soft_threshold(s.col(k) + z.col(k), step * penalty.inner(0, k));
    z += s - w;
    if ((r - before).norm() + (s - w).norm() < 1e-10) break;
  }
  return w;
}

/// The subgradient conditions of equation 16 as it is printed, from the residuals themselves.
void check_optimality(const ArxDesign& design, Node target, const Penalty& penalty, const Matrix& w) {
  Matrix pull(w.rows(), w.cols());
  for (Index k = 0; k < w.cols(); ++k)
    pull.col(k) =
        design.regressors(k).transpose() * (design.response(target, k) - design.regressors(k) * w.col(k));
  for (Index source = 0; source < penalty.outer.size(); ++source) {
    const auto [first, size] = design.gram().blocks[source];
    const double whole = w.middleRows(first, size).norm();
    double unmet = 0;
    for (Index k = 0; k < w.cols(); ++k) {
      const Vector part = w.col(k).segment(first, size), force = pull.col(k).segment(first, size);
      if (part.norm() == 0)
        unmet += soft_threshold(force, penalty.inner(source, k)).squaredNorm();
      else
        unmet += (force - (penalty.inner(source, k) / part.norm() + penalty.outer[source] / whole) * part)
                     .squaredNorm();
    }
    CHECK(std::sqrt(unmet) <= (whole == 0 ? penalty.outer[source] : 0) + 1e-6);
  }
}

TEST_CASE("the closed-form proximal operator agrees with Algorithm 1") {
  std::mt19937 engine(1);
  const auto draw = [&](Index rows, Index columns, double least, double most) {
    Matrix values(rows, columns);
    for (double& value : values.reshaped()) value = std::uniform_real_distribution(least, most)(engine);
    return values;
  };
  int emptied = 0, thinned = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const Index size = 1 + trial % 3, segments = 1 + trial % 4;
    const Penalty penalty{draw(1, 1, 0, 1), draw(1, segments, 0, 1.5)};
    Matrix w = draw(size, segments, -1, 1);
    const Matrix expected = dykstra(w, penalty, 0.7);
    shrink(w.data(), size, size, penalty, 0, 0.7);
    CHECK((w - expected).norm() < 1e-6);
    emptied += w.isZero(0);
    thinned += !w.isZero(0) && (w.array() == 0).any();
  }
  CHECK(emptied > 5);
  CHECK(thinned > 5);
}

TEST_CASE("all solvers reach the optimum of equation 16") {
  const bool literal = GENERATE(false, true);
  LassoOptions options;
  options.segments = GENERATE(1, 3);
  const TimeCourses data = test::cascade(60, options.segments);
  const Samples samples(data);
  const auto segments = cut_into_segments(data, samples, options);
  const ArxDesign design(data, samples, segments, 2, literal);
  const Node target = 2;
  bool has_zeros = false;
  for (const Lambdas lambdas : {Lambdas{4, 0}, Lambdas{0, 3}, Lambdas{1, 2}}) {
    const Penalty penalty =
        design.unit_penalty(target).times(lambdas).times(literal ? Lambdas{5, 5} : Lambdas{1, 1});
    Matrix first;
    for (const auto kind :
         {LassoSolver::coordinate_descent, LassoSolver::admm, LassoSolver::proximal_gradient}) {
      const Matrix correlations = design.regression(target).correlations;
      Matrix w = 0 * correlations;
      REQUIRE(make_solver(kind, design.gram())->solve(correlations, penalty, 1e-9, w));
      check_optimality(design, target, penalty, w);
      if (first.size() == 0) first = w;
      CHECK((w - first).norm() < 1e-6);
    }
    CHECK(design.gain(first, 1, 0) < 0);
    has_zeros |= (first.array() == 0).any();
  }
  CHECK(has_zeros);
}

TEST_CASE("the literal penalties are those of equation 16, halved") {
  const TimeCourses data = test::cascade(40, 1);
  const Samples samples(data);
  LassoOptions options;
  options.segments = 3;
  const auto segments = cut_into_segments(data, samples, options);
  const Penalty penalty = ArxDesign(data, samples, segments, 2, true).unit_penalty(0).times({5, 7});
  CHECK((2 * penalty.inner.array() - 5 * std::sqrt(2)).abs().maxCoeff() < 1e-12);
  CHECK((2 * penalty.outer.array() - 7 * std::sqrt(6)).abs().maxCoeff() < 1e-12);
}

TEST_CASE("a column's gain is the ratio of the two models' evidence") {
  constexpr int n = 24;
  constexpr float ridge = 0.3F;
  std::mt19937 engine(2);
  std::vector<std::vector<float>> columns(7, std::vector<float>(n));
  for (auto& column : columns)
    for (float& value : column) value = std::uniform_real_distribution(0.0F, 1.0F)(engine);
  const std::vector<float>& y = columns.back();

  // Gaussian elimination on the covariance I + X X' / ridge, bordered by y.
  const auto log_evidence = [&](int count) {
    Matrix m = Matrix::Identity(n + 1, n + 1);
    m(n, n) = 0;
    for (int i = 0; i < n; ++i) {
      m(i, n) = m(n, i) = y[i];
      for (int j = 0; j < n; ++j)
        for (int c = 0; c < count; ++c) m(i, j) += columns[c][i] * columns[c][j] / ridge;
    }
    double log_determinant = 0;
    for (int i = 0; i < n; ++i) {
      log_determinant += std::log(m(i, i));
      for (int j = i + 1; j <= n; ++j) m.row(j) -= m(j, i) / m(i, i) * m.row(i);
    }
    return -(log_determinant + n * std::log(-m(n, n))) / 2;
  };

  RidgeFit fit(y, n);
  for (const int count : {0, 1, 2, 3, 4, 5, 2, 3}) {
    fit.truncate(count);
    fit.solve();
    float square = 0;
    for (const float value : columns[count]) square += value * value;
    CHECK(fit.gain(columns[count].data(), square, ridge).log_evidence ==
          Approx(log_evidence(count + 1) - log_evidence(count)).margin(1e-3));
    fit.append(columns[count].data(), ridge);
  }
}

}  // namespace
