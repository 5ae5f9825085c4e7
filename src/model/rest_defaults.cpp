// What the data say about the rest rules and the price of size.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "boolfit/model/rest.hpp"

namespace boolfit {
namespace {

// The median size of a draw from a normal distribution, in standard deviations.
constexpr double median_size = 0.6745;
// Of the factor, for each unit of noise.
constexpr double price_per_noise = 1;
// A value is clearly on or off this far from 0.5, and further where the noise is great.
constexpr double least_margin = 0.1, margin_in_noise = 2;
// A swing is at least this large, and larger where the noise is great.
constexpr double least_swing = 0.2, swing_in_noise = 6;
// So many of the starting values, or of the untreated readouts, must speak against the start rule.
constexpr double dissenting_starts = 0.1, swinging_readouts = 0.2, changing_readouts = 0.5;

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

/// First and second differences of successive values that read the same, each scaled to the noise in one
/// value.
struct Roughness {
  void add(const std::map<Node, std::vector<double>>& series) {
    for (const auto& [node, values] : series) {
      for (std::size_t i = 1, run = 1; i < values.size(); ++i) {
        run = (values[i] < 0.5) == (values[i - 1] < 0.5) ? run + 1 : 1;
        if (run >= 2) steps.push_back(std::abs(values[i] - values[i - 1]) / std::sqrt(2.0));
        if (run >= 3)
          bends.push_back(std::abs(values[i] - 2 * values[i - 1] + values[i - 2]) / std::sqrt(6.0));
      }
    }
  }

  std::vector<double> steps, bends;
};

double deviation(std::vector<double>& sizes) {
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() / 2);
  std::ranges::nth_element(sizes, middle);
  return *middle / median_size;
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

/// Whether the values cross 0.5, and go both up and down by `amplitude` or more.
bool swings(const std::vector<double>& values, double amplitude) {
  double low = 1, high = 0, rise = 0, fall = 0;
  for (const double value : values) {
    low = std::min(low, value);
    high = std::max(high, value);
    rise = std::max(rise, value - low);
    fall = std::max(fall, high - value);
  }
  return low < 0.5 && high >= 0.5 && std::min(rise, fall) >= amplitude;
}

std::string untreated_swings(const Problem& problem, double margin, double amplitude) {
  for (const Experiment& experiment : problem.data.experiments) {
    const auto treats = [&](Literal clamp) {
      return clamp.value || !std::ranges::binary_search(problem.data.stimuli, clamp.node);
    };
    if (std::ranges::any_of(experiment.clamps, treats)) continue;
    const auto all = courses(experiment, 0);
    std::vector<Node> swinging, changing;
    for (const auto& [node, values] : all) {
      int turns = 0;
      std::optional<bool> last;
      for (const double value : values)
        if (const auto clear = clear_value(value, margin)) turns += std::exchange(last, clear) == !*clear;
      if (turns >= 1) changing.push_back(node);
      if (swings(values, amplitude)) swinging.push_back(node);
    }
    if (static_cast<double>(swinging.size()) > swinging_readouts * static_cast<double>(all.size()))
      return fmt::format("untreated cells keep changing, as {} does", problem.pkn.name(swinging[0]));
    if (!changing.empty() &&
        static_cast<double>(changing.size()) >= changing_readouts * static_cast<double>(all.size()))
      return fmt::format("untreated cells change, as {} does", problem.pkn.name(changing[0]));
  }
  return "";
}

}  // namespace

// A steady trend widens the steps but not the bends, so the lesser of the two estimates counts.
double noise_level(const Dataset& data) {
  Roughness roughness;
  for (const Experiment& experiment : data.experiments) roughness.add(courses(experiment, 1));
  if (roughness.steps.empty()) roughness.add(starting_values(data));
  const double by_steps = deviation(roughness.steps);
  return roughness.bends.empty() ? by_steps : std::min(by_steps, deviation(roughness.bends));
}

RestChoice choose_rest(const Problem& problem) {
  if (problem.data.experiments.empty()) return {Rest::none, "there are no experiments"};
  const double noise = noise_level(problem.data);
  const double margin = std::clamp(margin_in_noise * noise, least_margin, 0.3);
  std::string reason = differing_starts(problem, margin);
  if (reason.empty())
    reason = untreated_swings(problem, margin, std::clamp(swing_in_noise * noise, least_swing, 0.8));
  return {reason.empty() ? Rest::both : Rest::end, reason};
}

Weight default_size_price(const Problem& problem, int factor) {
  if (problem.constraints.rest == Rest::none) return 0;
  return std::max<Weight>(1, std::llround(price_per_noise * noise_level(problem.data) * factor));
}

}  // namespace boolfit
