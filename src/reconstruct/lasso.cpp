#include "boolfit/reconstruct/lasso.hpp"

#include <fmt/core.h>

#include <atomic>
#include <map>

#include "boolfit/model/error.hpp"
#include "reconstruct/lasso_path.hpp"
#include "reconstruct/parallel.hpp"

namespace boolfit::reconstruct {
namespace {

void check_options(const TimeCourses& data, const LassoOptions& options) {
  if (options.orders.empty() || std::ranges::min(options.orders) < 1 ||
      std::ranges::max(options.orders) > max_order)
    throw InputError(fmt::format("--order takes whole numbers from 1 to {}", max_order));
  if (options.segments < 1 || std::max(options.segments, options.cuts.size() + 1) > max_segments)
    throw InputError(fmt::format("--segments allows 1 to {} segments", max_segments));
  if (std::ranges::adjacent_find(options.cuts, std::greater_equal()) != options.cuts.end())
    throw InputError("the times given to --segments must ascend");
  if (options.lambdas && !(std::min(options.lambdas->segment, options.lambdas->source) >= 0))
    throw InputError("a lambda cannot be negative");
  check_time_courses(data);
}

/// One target's sums over the orders.
struct OrderTotals {
  struct Votes {
    std::size_t orders = 0;
    double gain = 0;
  };

  void add(const PathSummary& path) {
    frequencies += path.frequencies;
    gains += path.gains;
    for (Index k = 0; k < path.chosen_gains.cols(); ++k) {
      for (Index source = 0; source < path.chosen_gains.rows(); ++source) {
        if (path.chosen_gains(source, k) == 0) continue;
        Votes& entry = votes[{source, k}];
        ++entry.orders;
        entry.gain += path.chosen_gains(source, k);
      }
    }
  }

  Vector frequencies, gains;
  std::map<std::pair<Node, std::size_t>, Votes> votes;  // By source and segment.
};

void list_edges(Node target, const OrderTotals& totals, std::size_t orders, LassoResult& result) {
  std::vector<bool> selected(totals.gains.size());
  for (const auto& [key, votes] : totals.votes) {
    const auto [source, segment] = key;
    if (source == target || 2 * votes.orders <= orders) continue;
    selected[source] = true;
    result.segments[segment].push_back({source, target, 1.0F * votes.orders / orders, votes.gain > 0, true});
  }
  for (Node source = 0; source < selected.size(); ++source) {
    const auto score = static_cast<float>(std::min(totals.frequencies[source] / orders, 1.0));
    if (source != target)
      result.ranking.push_back({source, target, score, totals.gains[source] >= 0, selected[source]});
  }
}

/// The Gram matrices, the regressors, the values, and the scores with the ranking.
double lasso_bytes(const TimeCourses& data, int order, std::size_t segments, LassoSolver solver,
                   unsigned threads) {
  const auto has_gaps = [](const Series& series) {
    return !series.inhibited.empty() ||
           std::ranges::any_of(series.values, [](const std::vector<double>& values) {
             return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
           });
  };
  const double variables = data.variables.size(), samples = data.sample_count(), rows = order * variables + 1;
  // A target with gaps needs a Gram matrix of its own, and ADMM a factor of each.
  const double grams =
      (std::ranges::any_of(data.series, has_gaps) ? 1 + threads : 1) * (solver == LassoSolver::admm ? 2 : 1);
  return 8 * rows * (rows * segments * grams + samples) + variables * (24 * samples + 44 * variables);
}

LassoResult fit_all_orders(const TimeCourses& data, const LassoOptions& options) {
  LassoResult result;
  Samples samples(data);
  const auto segments = cut_into_segments(data, samples, options);
  result.logarithmic = !options.literal && prepare_values(data, samples);
  const std::vector<Node> targets = targets_of(data);
  const Index variables = std::ssize(data.variables);
  std::vector<OrderTotals> totals(targets.size(), {Vector::Zero(variables), Vector::Zero(variables), {}});
  std::atomic<std::size_t> unconverged = 0;

  // The highest first, since it is the one that may be refused for its size.
  std::vector<int> orders = options.orders;
  std::ranges::sort(orders, std::greater());
  JobRunner runner(orders.size() * targets.size(), options);
  check_memory(lasso_bytes(data, orders.front(), segments.size(), options.solver, runner.threads()), options,
               "lower --order or --segments");
  for (const int order : orders) {
    const ArxDesign design(data, samples, segments, order, options.literal, options.cancel);
    const auto solver = make_solver(options.solver, design.gram(), options.cancel);
    runner.run(targets.size(), [&](std::size_t i) {
      const PathSummary path = trace_path(design, *solver, targets[i], variables, options);
      totals[i].add(path);
      unconverged += path.unconverged;
    });
  }

  result.unconverged = unconverged;
  result.segments.resize(segments.size());
  for (std::size_t i = 0; i < targets.size(); ++i) list_edges(targets[i], totals[i], orders.size(), result);
  sort_ranking(result.ranking);
  for (Ranking& network : result.segments) sort_ranking(network);
  return result;
}

}  // namespace
}  // namespace boolfit::reconstruct

boolfit::LassoResult boolfit::rank_by_lasso(const TimeCourses& data, const LassoOptions& options) {
  reconstruct::check_options(data, options);
  return reconstruct::fit_all_orders(data, options);
}
