// Times one segment's lasso path for every target, and prints the problem and the objectives for gglasso.R.
#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "reconstruct/arx.hpp"
#include "reconstruct/parallel.hpp"

namespace {

using namespace boolfit;
using namespace boolfit::reconstruct;

// The command's range of lambdas and tolerance, with gglasso's usual number of points.
constexpr int points = 100;
constexpr double greatest_lambda = 2, least_lambda = 0.05, tolerance = 1e-6;

struct Path {
  Penalty penalty;
  std::vector<double> lambdas;
  std::vector<Matrix> fits;
};

Path solve_path(const ArxDesign& design, const GroupLassoSolver& solver, Node target) {
  const Regression regression = design.regression(target);
  Path path{design.unit_penalty(target), {}, {}};
  Matrix w = Matrix::Zero(regression.correlations.rows(), 1);
  solver.solve(regression.correlations, path.penalty.times({1e12, 0}), tolerance, w);
  const double unit = std::sqrt(regression.total_square - w.cwiseProduct(regression.correlations).sum());
  for (int i = 0; i < points; ++i) {
    path.lambdas.push_back(unit * greatest_lambda *
                           std::pow(least_lambda / greatest_lambda, i / (points - 1.0)));
    solver.solve(regression.correlations, path.penalty.times({path.lambdas.back(), 0}), tolerance * unit, w);
    path.fits.push_back(w);
  }
  return path;
}

template <class Numbers>
void print_line(const Numbers& numbers) {
  for (const auto number : numbers) fmt::print("{} ", number);
  fmt::print("\n");
}

void compare(const char* file, int order, std::size_t series_length, LassoSolver kind) {
  SeriesOptions options;
  options.series_length = series_length;
  Notes notes;
  const TimeCourses data = read_time_courses({read_source(file)}, options, notes);
  Samples samples(data);
  prepare_values(data, samples);
  const auto segments = cut_into_segments(data, samples, {});

  const auto start = std::chrono::steady_clock::now();
  const ArxDesign design(data, samples, segments, order, false);
  const auto solver = make_solver(kind, design.gram());
  std::vector<Path> paths;
  for (const Node target : targets_of(data)) paths.push_back(solve_path(design, *solver, target));
  fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());

  for (const Block block : design.gram().blocks) fmt::print("{} ", block.size);
  fmt::print("\n");
  print_line(design.regressors(0).reshaped());
  for (Node target = 0; target < paths.size(); ++target) {
    const Path& path = paths[target];
    const Vector y = design.response(target, 0);
    print_line(y);
    print_line(path.penalty.outer);
    print_line(path.lambdas);
    for (int i = 0; i < points; ++i)
      fmt::print("{} ",
                 (y - design.regressors(0) * path.fits[i].col(0)).squaredNorm() / 2 +
                     penalty_value(path.fits[i], design.gram(), path.penalty.times({path.lambdas[i], 0})));
    fmt::print("\n");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) throw std::invalid_argument("usage: lasso_path SERIES ORDER SERIES_LENGTH|0 [admm|apg]");
  const std::string solver = argc > 4 ? argv[4] : "";
  compare(argv[1], std::stoi(argv[2]), std::stoul(argv[3]),
          solver == "admm"  ? LassoSolver::admm
          : solver == "apg" ? LassoSolver::proximal_gradient
                            : LassoSolver::coordinate_descent);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
