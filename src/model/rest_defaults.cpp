// What the data say about the rest rules and the price of size.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "boolfit/model/rest.hpp"

namespace boolfit {
namespace {

// The median distance between two draws of a normal distribution, in standard deviations.
constexpr double median_gap = 0.9539;
// Of the factor, for each unit of noise.
constexpr double price_per_noise = 1;
// A value is clearly on or off this far from 0.5, and further where the noise is great.
constexpr double least_margin = 0.1, margin_in_noise = 2;
// So many of the starting values, or of the untreated readouts, must speak against the start rule.
constexpr double dissenting_starts = 0.1, swinging_readouts = 0.2;

/// By readout, its values in time order where it is not clamped.
std::map<Node, std::vector<double>> courses(const Experiment& experiment, std::size_t first_point) {
  std::map<Node, std::vector<double>> result;
  for (std::size_t t = first_point; t < experiment.points.size(); ++t)
    for (const auto& [node, value] : experiment.points[t].measurements)
      if (!experiment.clamp(node)) result[node].push_back(value);
  return result;
}

std::map<Node, std::vector<double>> starting_values(const Dataset& data) {
  std::map<Node, std::vector<double>> result;
  for (const Experiment& experiment : data.experiments) {
    if (experiment.points.empty()) continue;
    for (const auto& [node, value] : experiment.points[0].measurements)
      if (!experiment.clamp(node)) result[node].push_back(value);
  }
  return result;
}

std::optional<bool> clear_value(double value, double margin) {
  return std::abs(value - 0.5) >= margin ? std::optional(value > 0.5) : std::nullopt;
}

std::string differing_starts(const Problem& problem, double margin) {
  std::size_t all = 0, dissenting = 0, most = 0;
  Node example = 0;
  for (const auto& [node, values] : starting_values(problem.data)) {
    if (std::ranges::binary_search(problem.constraints.control_nodes, node)) continue;
    std::size_t votes[2] = {};
    for (const double value : values)
      if (const auto clear = clear_value(value, margin)) ++votes[*clear];
    const std::size_t minority = std::min(votes[0], votes[1]);
    all += values.size();
    dissenting += minority;
    if (minority > most) most = minority, example = node;
  }
  if (static_cast<double>(dissenting) <= dissenting_starts * static_cast<double>(all)) return "";
  return fmt::format("the experiments start from different states, as {} does", problem.pkn.name(example));
}

std::string untreated_swings(const Problem& problem, double margin) {
  for (const Experiment& experiment : problem.data.experiments) {
    const auto treats = [&](Literal clamp) {
      return clamp.value || !std::ranges::binary_search(problem.data.stimuli, clamp.node);
    };
    if (std::ranges::any_of(experiment.clamps, treats)) continue;
    const auto all = courses(experiment, 0);
    std::vector<Node> swinging;
    for (const auto& [node, values] : all) {
      int turns = 0;
      std::optional<bool> last;
      for (const double value : values)
        if (const auto clear = clear_value(value, margin)) turns += std::exchange(last, clear) == !*clear;
      if (turns >= 2) swinging.push_back(node);
    }
    if (static_cast<double>(swinging.size()) > swinging_readouts * static_cast<double>(all.size()))
      return fmt::format("untreated cells keep changing, as {} does", problem.pkn.name(swinging[0]));
  }
  return "";
}

}  // namespace

double noise_level(const Dataset& data) {
  std::vector<double> gaps;
  const auto add_gaps = [&](const std::map<Node, std::vector<double>>& series) {
    for (const auto& [node, values] : series)
      for (std::size_t i = 1; i < values.size(); ++i) gaps.push_back(std::abs(values[i] - values[i - 1]));
  };
  for (const Experiment& experiment : data.experiments) add_gaps(courses(experiment, 1));
  if (gaps.empty()) add_gaps(starting_values(data));
  if (gaps.empty()) return 0;
  const auto middle = gaps.begin() + static_cast<std::ptrdiff_t>(gaps.size() / 2);
  std::nth_element(gaps.begin(), middle, gaps.end());
  return *middle / median_gap;
}

RestChoice choose_rest(const Problem& problem) {
  if (problem.data.experiments.empty()) return {Rest::none, "there are no experiments"};
  const double margin = std::clamp(margin_in_noise * noise_level(problem.data), least_margin, 0.3);
  std::string reason = differing_starts(problem, margin);
  if (reason.empty()) reason = untreated_swings(problem, margin);
  return {reason.empty() ? Rest::both : Rest::end, reason};
}

Weight default_size_price(const Problem& problem, int factor) {
  if (problem.constraints.rest == Rest::none) return 0;
  return std::max<Weight>(1, std::llround(price_per_noise * noise_level(problem.data) * factor));
}

}  // namespace boolfit
