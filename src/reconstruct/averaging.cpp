#include "boolfit/reconstruct/averaging.hpp"

#include <algorithm>
#include <ranges>

#include "boolfit/model/error.hpp"
#include "reconstruct/edge_scores.hpp"
#include "reconstruct/parallel.hpp"

namespace boolfit {
namespace {

template <class Item>
void reorder(std::vector<Item>& items, const std::vector<Node>& order) {
  items = order | std::views::transform([&](Node node) { return std::move(items[node]); }) |
          std::ranges::to<std::vector>();
}

void reorder_variables(TimeCourses& data, EdgePrior& prior, const std::vector<Node>& order) {
  reorder(data.variables, order);
  for (Series& series : data.series) {
    reorder(series.values, order);
    for (std::size_t& variable : series.inhibited)
      variable = std::ranges::find(order, variable) - order.begin();
  }
  if (prior.weights.empty()) return;
  reorder(prior.weights, order);
  for (std::vector<float>& row : prior.weights) reorder(row, order);
}

void check_prior(const EdgePrior& prior, std::size_t variables) {
  const auto fits = [&](const std::vector<float>& row) {
    return row.size() == variables && std::ranges::none_of(row, [](float x) { return x < 0 || x > 1; });
  };
  if (!prior.weights.empty() &&
      (prior.weights.size() != variables || !std::ranges::all_of(prior.weights, fits)))
    throw InputError("a prior needs a weight from 0 to 1, or NaN, for each pair of variables");
}

}  // namespace

Ranking rank_by_averaging(const TimeCourses& data, const AveragingOptions& options) {
  check_time_courses(data);
  check_prior(options.prior, data.variables.size());
  // Random draws and rounding follow the order of the variables, so they are put in that of their names.
  auto order =
      std::views::iota(Node{}, static_cast<Node>(data.variables.size())) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(order, {}, [&](Node node) -> const auto& { return data.variables[node].name; });
  TimeCourses sorted = data;
  AveragingOptions sorted_options = options;
  reorder_variables(sorted, sorted_options.prior, order);

  const auto scores = is_screen(sorted) ? reconstruct::average_course_models(sorted, sorted_options)
                                        : reconstruct::average_step_models(sorted, sorted_options);
  if (options.trust) *options.trust = scores.trust;
  const std::vector<Node> targets = reconstruct::targets_of(sorted);
  Ranking ranking;
  ranking.reserve(targets.size() * order.size());
  for (const Node target : targets) {
    for (Node source = 0; source < order.size(); ++source) {
      const float score = std::min(scores.shares(source, target), 1.0F);
      if (source != target)
        ranking.push_back({source, target, score, scores.effects(source, target) >= 0, score >= 0.5F});
    }
  }
  sort_ranking(ranking);
  for (RankedEdge& edge : ranking) {
    edge.source = order[edge.source];
    edge.target = order[edge.target];
  }
  return ranking;
}

}  // namespace boolfit
