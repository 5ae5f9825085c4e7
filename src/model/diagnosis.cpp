#include "boolfit/model/diagnosis.hpp"

#include <array>
#include <limits>
#include <map>

#include "boolfit/model/graph.hpp"
#include "boolfit/model/response.hpp"

namespace boolfit {
namespace {

/// The monotone functions that depend on exactly so many variables (OEIS A006126), with "no term" for none.
constexpr std::array<double, 10> essential_functions{
    1, 1, 2, 9, 114, 6894, 7785062, 2414627396434, 5.613043720937032e22, 2.863865776682984e41};

/// `signs` has 1 or 2 for each regulator.
double log10_functions(const std::vector<int>& signs) {
  const std::size_t count = signs.size(), half = count / 2;
  if (count >= essential_functions.size()) {
    // Any set of the terms of half the length is a function, and these dominate the count.
    double middle = 1;
    for (std::size_t i = 1; i <= half; ++i)
      middle *= static_cast<double>(count - half + i) / static_cast<double>(i);
    return middle * std::log10(2.0);
  }
  std::vector<double> supports{1};  // By size: the ways to choose signed regulators.
  for (const int ways : signs) {
    supports.push_back(0);
    for (std::size_t size = supports.size() - 1; size > 0; --size)
      supports[size] += ways * supports[size - 1];
  }
  double functions = 0;
  for (std::size_t size = 0; size <= count; ++size) functions += supports[size] * essential_functions[size];
  return std::log10(functions);
}

struct Freedom {
  bool rise = false, fall = false, repeatedly = false;
};

struct Observed {
  double time;
  Reading reading;
};

/// The least payment of a series that only moves as `freedom` allows, which is at most once.
Weight least_payment(const std::vector<Observed>& series, Freedom freedom) {
  constexpr Weight never = std::numeric_limits<Weight>::max() / 2;
  std::array<Weight, 2> unmoved{0, 0}, moved{never, never};  // By present value.
  for (const auto& [time, reading] : series) {
    if (freedom.rise) moved[1] = std::min(moved[1], unmoved[0]);
    if (freedom.fall) moved[0] = std::min(moved[0], unmoved[1]);
    unmoved[!reading.value] += reading.payment;
    moved[!reading.value] += reading.payment;
  }
  return std::min({unmoved[0], unmoved[1], moved[0], moved[1]});
}

std::vector<UnseenResponse> unseen_responses(const Dataset& data, int factor) {
  // A smaller one is more likely the tail of a normalisation than a response.
  constexpr double least_response = 0.05;
  std::map<Node, std::vector<std::vector<double>>> courses;
  for (const Experiment& experiment : data.experiments) {
    std::map<Node, std::vector<double>> own;
    for (const TimePoint& point : experiment.points)
      for (const auto& [node, value] : point.measurements)
        if (!experiment.clamp(node)) own[node].push_back(value);
    for (auto& [node, course] : own) courses[node].push_back(std::move(course));
  }
  std::vector<UnseenResponse> unseen;
  for (const auto& [node, values] : courses) {
    const ResponseRange range = response_range(values);
    if (range.is_clear() && range.greatest - range.least >= least_response &&
        Reading(range.least, factor).value == Reading(range.greatest, factor).value)
      unseen.push_back({node, range.least, range.greatest});
  }
  return unseen;
}

class Diagnoser {
 public:
  Diagnoser(const Problem& problem, bool fully_controllable)
      : problem_(problem), usable_(problem.pkn.size()), control_(problem.pkn.size()) {
    const auto& [pkn, data, constraints] = problem;
    std::vector<Node> causes = data.stimuli;
    causes.insert(causes.end(), constraints.control_nodes.begin(), constraints.control_nodes.end());
    if (constraints.rest != Rest::none)
      causes.insert(causes.end(), data.inhibitors.begin(), data.inhibitors.end());
    for (const Node node : constraints.control_nodes) control_[node] = true;
    const std::vector<bool> reached = downstream_of(pkn, causes),
                            observed = upstream_of(pkn, observed_nodes(problem));
    for (const Node readout : data.readouts)
      if (!reached[readout] && !data.stimuli.empty()) result.unreachable_readouts.push_back(readout);
    for (Node node = 0; node < pkn.size(); ++node)
      for (const Literal regulator : pkn.regulators(node))
        if (observed[node] && !control_[node] &&
            (reached[regulator.node] || !fully_controllable || data.stimuli.empty()))
          usable_[node].push_back(regulator);
  }

  void measure_space() {
    for (Node node = 0; node < usable_.size(); ++node) {
      if (usable_[node].empty()) continue;
      std::vector<int> signs;
      for (std::size_t i = 0; i < usable_[node].size(); ++i) {
        if (i == 0 || usable_[node][i].node != usable_[node][i - 1].node) signs.push_back(0);
        ++signs.back();
      }
      double terms = 1;
      for (const int ways : signs) terms *= 1 + ways;
      ++result.searched_nodes;
      result.terms += terms - 1;
      result.log10_networks += log10_functions(signs);
      if (signs.size() <= result.widest_regulators) continue;
      result.widest = node;
      result.widest_regulators = signs.size();
    }
  }

  void examine(std::size_t index, int factor) {
    const Experiment& experiment = problem_.data.experiments[index];
    std::map<Node, std::vector<Observed>> all_series;
    for (const TimePoint& point : experiment.points)
      for (const auto& [node, value] : point.measurements)
        all_series[node].push_back({point.time, Reading(value, factor)});
    for (const auto& [node, series] : all_series) {
      if (control_[node] || experiment.clamp(node)) continue;
      const Freedom freedom = freedom_of(node, experiment);
      if (freedom.rise && freedom.fall && freedom.repeatedly) continue;
      std::size_t changes = 0;
      for (std::size_t i = 1; i < series.size(); ++i) {
        const bool value = series[i].reading.value;
        if (value == series[i - 1].reading.value) continue;
        const bool possible = value ? freedom.rise : freedom.fall;
        if (possible && ++changes == 1) continue;
        const Hindrance hindrance = !freedom.rise && !freedom.fall ? Hindrance::no_regulator
                                    : possible                     ? Hindrance::changes_only_once
                                    : value                        ? Hindrance::cannot_rise
                                                                   : Hindrance::cannot_fall;
        result.unexplainable.push_back(
            {index, node, hindrance, series[i - 1].time, series[i].time, least_payment(series, freedom)});
        break;
      }
    }
  }

  Diagnosis result;

 private:
  Freedom freedom_of(Node node, const Experiment& experiment) const {
    Freedom freedom;
    for (const Literal regulator : usable_[node]) {
      // A node that activates itself can only hold its value by that edge.
      if (regulator == Literal{node, true}) continue;
      const std::optional<bool> clamp = experiment.clamp(regulator.node);
      freedom.rise |= clamp != !regulator.value;
      freedom.fall |= clamp != regulator.value;
      freedom.repeatedly |= !clamp && (control_[regulator.node] || !usable_[regulator.node].empty());
    }
    return freedom;
  }

  const Problem& problem_;
  std::vector<std::vector<Literal>> usable_;  // The regulators that an admissible network may use.
  std::vector<bool> control_;
};

}  // namespace

Diagnosis diagnose(const Problem& problem, bool fully_controllable, int factor) {
  Diagnoser diagnoser(problem, fully_controllable);
  diagnoser.measure_space();
  for (std::size_t index = 0; index < problem.data.experiments.size(); ++index)
    diagnoser.examine(index, factor);
  diagnoser.result.unseen_responses = unseen_responses(problem.data, factor);
  return std::move(diagnoser.result);
}

}  // namespace boolfit
