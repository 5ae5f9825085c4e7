#include "boolfit/reconstruct/averaging.hpp"

#include <algorithm>
#include <ranges>

#include "boolfit/model/error.hpp"
#include "reconstruct/edge_scores.hpp"
#include "reconstruct/parallel.hpp"

namespace boolfit {
namespace {

constexpr float selected_score = 0.5F;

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

/// Models of steps take measurements at face value. From this share of signal on they select edges;
constexpr float usable_signal = 0.8F;
/// over this range they come to count in the scores, as far as both ends of an edge show signal;
constexpr std::pair fair_signal{0.85F, 0.9F};
/// and over this one they count for more, and for any edge. What clean data do not rule out stays open.
constexpr std::pair clean_signal{0.92F, 0.96F};
/// What each range adds to their weight in a geometric mean.
constexpr float step_weight = 0.2F;
/// Keeps them from ruling an edge out.
constexpr float least_step_share = 0.003F;
constexpr double step_effort = 0.25;

float share_passed(float signal, std::pair<float, float> range) {
  return std::clamp((signal - range.first) / (range.second - range.first), 0.0F, 1.0F);
}

/// Models of courses stand noise; models of steps know AND gates. An edge that either finds is selected,
/// since `identify` can drop an edge but not add one.
reconstruct::EdgeScores average_screen_models(const TimeCourses& data, AveragingOptions options) {
  const ShareDone progress = options.progress;
  const auto report_half = [&](int half) {
    if (progress) options.progress = [&progress, half](double share) { progress((half + share) / 2); };
  };
  report_half(0);
  reconstruct::EdgeScores scores = reconstruct::average_course_models(data, options);
  // Weighted by itself, so that variables which show nothing do not count.
  const Eigen::ArrayXf shares = scores.signal(reconstruct::targets_of(data));
  const float signal = shares.square().sum() / shares.sum();
  if (signal < usable_signal) return scores;
  options.effort *= step_effort;
  report_half(1);
  try {
    const reconstruct::EdgeScores steps = reconstruct::average_step_models(data, options);
    const Eigen::ArrayXX<bool> by_courses = scores.shares >= selected_score,
                               by_steps =
                                   steps.shares >= selected_score && scores.joint_signal() >= selected_score;
    scores.also_selected = by_courses || by_steps;
    scores.effects = (by_steps && !by_courses).select(steps.effects, scores.effects);
    const float cleanness = share_passed(signal, clean_signal),
                weight = step_weight * (share_passed(signal, fair_signal) + cleanness);
    const Eigen::ArrayXXf stepwise =
        (steps.shares + least_step_share) * scores.joint_signal().pow(1 - cleanness);
    scores.shares = scores.shares.pow(1 - weight) * stepwise.pow(weight);
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): the scores from the courses stand.
  }
  return scores;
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

  const auto scores = is_screen(sorted) ? average_screen_models(sorted, sorted_options)
                                        : reconstruct::average_step_models(sorted, sorted_options);
  if (options.trust) *options.trust = scores.trust;
  const std::vector<Node> targets = reconstruct::targets_of(sorted);
  Ranking ranking;
  ranking.reserve(targets.size() * order.size());
  for (const Node target : targets) {
    for (Node source = 0; source < order.size(); ++source) {
      const float score = std::min(scores.shares(source, target), 1.0F);
      const bool selected =
          score >= selected_score || (scores.also_selected.size() && scores.also_selected(source, target));
      if (source != target)
        ranking.push_back({source, target, score, scores.effects(source, target) >= 0, selected});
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
