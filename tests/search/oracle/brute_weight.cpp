#include <algorithm>
#include <bit>
#include <map>

#include "brute_force.hpp"

namespace boolfit::brute {
namespace {

/// A state, or a set of nodes.
using Bits = unsigned;

constexpr Weight impossible = Weight{1} << 40;

Bits bit(Node node) { return Bits{1} << node; }

Bits bits(const std::vector<Node>& nodes) {
  Bits set = 0;
  for (const Node node : nodes) set |= bit(node);
  return set;
}

/// Some nodes, and a value for each.
struct Pattern {
  Bits nodes = 0, values = 0;

  void set(Node node, bool value) {
    nodes |= bit(node);
    values = value ? values | bit(node) : values & ~bit(node);
  }
  bool matches(Bits state) const { return (state & nodes) == values; }
};

Pattern pattern(const std::vector<Literal>& literals) {
  Pattern result;
  for (const auto [node, value] : literals) result.set(node, value);
  return result;
}

template <class Visit>
void for_each_subset(Bits set, Visit visit) {
  for (Bits subset = set;; subset = (subset - 1) & set) {
    visit(subset);
    if (!subset) return;
  }
}

/// By state, the values of all functions.
std::vector<Bits> images(const Network& network) {
  std::vector<Bits> result(bit(network.functions.size()));
  for (Node node = 0; node < network.functions.size(); ++node) {
    for (Bits x = 0; x < result.size(); ++x) {
      bool value = network.functions[node].empty() && (x & bit(node));
      for (const Term& term : network.functions[node]) {
        bool holds = true;
        for (const Literal literal : term) holds &= bool(x & bit(literal.node)) == literal.value;
        value |= holds;
      }
      if (value) result[x] |= bit(node);
    }
  }
  return result;
}

/// The dynamics between two time points. `switching` are the control nodes whose data change.
struct Dynamics {
  const std::vector<Bits>& image;
  Semantics semantics;
  Bits ruled, switching;

  /// Calls `visit` with every state that x reaches.
  template <class Visit>
  void for_each_reached(Bits x, Visit visit) {
    seen.assign(image.size(), false);
    queue.clear();
    if (semantics == Semantics::permissive) return for_each_consistent(x, visit);
    push(x);
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const Bits state = queue[head], unstable = (image[state] ^ state) & ruled;
      visit(state);
      for_each_subset(switching, [&](Bits changed) { push(state ^ changed); });
      for_each_subset(unstable, [&](Bits changed) {
        if (semantics == Semantics::asynchronous && std::popcount(changed) != 1) return;
        if (semantics == Semantics::synchronous && changed != unstable) return;
        push(state ^ changed);
      });
    }
  }

  /// Definition 1 of Ostrowski et al., over every meta-state that x reaches: x with the nodes `open` at both
  /// values.
  template <class Visit>
  void for_each_consistent(Bits x, Visit visit) {
    push(0);
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const Bits open = queue[head];
      Bits can_leave = switching, can_return = switching;
      for_each_subset(open, [&](Bits changed) {
        can_leave |= (image[x ^ changed] ^ x) & ruled;
        can_return |= ~(image[x ^ changed] ^ x) & ruled;
      });
      for_each_subset(open, [&](Bits changed) {
        if (!(open & ~changed & ~can_return)) visit(x ^ changed);
      });
      for (Node node = 0; bit(node) <= can_leave; ++node)
        if (can_leave & bit(node)) push(open | bit(node));
    }
  }

  void push(Bits item) {
    if (!seen[item]) queue.push_back(item);
    seen[item] = true;
  }

  std::vector<char> seen{};
  std::vector<Bits> queue{};
};

/// The Boolean value of a measurement, and the payment for contradicting it.
std::pair<bool, Weight> read(double measured, int factor) {
  const auto level = static_cast<Weight>(std::floor(factor * measured + 0.5)), half = Weight{factor / 2};
  return {level >= half, level < half ? half - level : level - (half - 1)};
}

/// By time point, the values that clamps and control nodes dictate.
std::vector<Pattern> dictated(const Experiment& experiment, Bits controls, int factor) {
  const Pattern clamps = pattern(experiment.clamps);
  std::vector<Pattern> result(experiment.points.size(), clamps);
  for (std::size_t t = 0; t < result.size(); ++t) {
    for (const auto& [node, measured] : experiment.points[t].measurements) {
      if (!(controls & ~clamps.nodes & bit(node))) continue;
      for (std::size_t other = 0; other < result.size(); ++other)
        if (other >= t || !(result[other].nodes & bit(node)))
          result[other].set(node, read(measured, factor).first);
    }
  }
  return result;
}

/// The smallest trap space around z, if every open node's function can give both values in it.
std::optional<Pattern> outcome_of(Bits z, const std::vector<Bits>& image, Bits ruled) {
  Bits open = 0, can_return = 0;
  for (Bits before = ~open; before != open;) {
    before = open;
    for_each_subset(before, [&](Bits changed) {
      open |= (image[z ^ changed] ^ z) & ruled;
      can_return |= ~(image[z ^ changed] ^ z);
    });
  }
  if (open & ~can_return) return std::nullopt;
  return Pattern{~open, z & ~open};
}

bool rests(const Experiment& experiment, std::size_t point, Node node, int factor) {
  std::vector<std::pair<std::size_t, bool>> later;
  for (std::size_t t = 1; t < experiment.points.size(); ++t)
    for (const Measurement& measurement : experiment.points[t].measurements)
      if (measurement.node == node) later.emplace_back(t, read(measurement.value, factor).first);
  if (point == 0) return false;
  std::size_t first = later.size() - 1;
  while (first > 0 && later[first - 1].second == later.back().second) --first;
  const auto time = [&](std::size_t i) {
    return experiment.points[later[i].first].time - experiment.points[0].time;
  };
  return point >= later[first].first && (first == 0 || time(first) <= time(later.size() - 1) / 2);
}

struct Starts {
  Bits shared = 0;            ///< The nodes whose starting value other experiments share.
  std::vector<Weight> least;  ///< By the values of those nodes.
};

Starts best_starts(const Problem& problem, std::size_t e, const std::vector<Bits>& image, Semantics semantics,
                   int factor, const std::optional<Demand>& demand) {
  const Experiment& experiment = problem.data.experiments[e];
  const Bits clamped = pattern(experiment.clamps).nodes, controls = bits(problem.constraints.control_nodes);
  const auto all = static_cast<Bits>(image.size() - 1);
  const std::vector<Pattern> fixed = dictated(experiment, controls, factor);
  Dynamics dynamics{image, semantics, all & ~clamped & ~controls, 0};
  const Rest rest = problem.constraints.rest;

  Starts starts{all & ~fixed[0].nodes, std::vector<Weight>(image.size(), impossible)};
  if (rest == Rest::none || rest == Rest::end)
    for (const Measurement& measurement : experiment.points[0].measurements)
      starts.shared &= ~bit(measurement.node);

  // By what an outcome fixes of the readouts, the cost of going on from each state: 0 if it has that outcome.
  std::map<std::pair<Bits, Bits>, std::vector<Weight>> endings;
  if (rest == Rest::none || rest == Rest::start) {
    endings[{}] = {};
  } else {
    const Bits readouts = bits(problem.data.readouts);
    for_each_subset(all & ~fixed.back().nodes, [&](Bits free) {
      const Bits z = fixed.back().values | free;
      if (const auto outcome = outcome_of(z, image, dynamics.ruled))
        endings.try_emplace({outcome->nodes & readouts, outcome->values & readouts}, image.size(), impossible)
            .first->second[z] = 0;
    });
  }
  std::map<std::pair<Bits, Bits>, std::vector<Bits>> reached;
  const auto reached_from = [&](Bits x, Bits switching) -> const std::vector<Bits>& {
    const auto [entry, added] = reached.try_emplace({x, switching});
    dynamics.switching = switching;
    if (added) dynamics.for_each_reached(x, [&, found = &entry->second](Bits y) { found->push_back(y); });
    return entry->second;
  };

  for (auto& [outcome, later] : endings) {
    const bool ends = !later.empty();
    for (std::size_t t = experiment.points.size(); t--;) {
      std::vector<Weight> cost(image.size(), impossible);
      for (Bits x = 0; x <= all; ++x) {
        if (!fixed[t].matches(x)) continue;
        cost[x] = later.empty() ? 0 : impossible;
        if (later.empty()) continue;
        for (const Bits y : reached_from(x, t + 1 < fixed.size() ? fixed[t].values ^ fixed[t + 1].values : 0))
          cost[x] = std::min(cost[x], later[y]);
      }
      for (const auto& [node, measured] : experiment.points[t].measurements) {
        const auto [value, payment] = read(measured, factor);
        Weight unrest = 0;
        if (ends && rests(experiment, t, node, factor)) {
          if (!(outcome.first & bit(node)))
            unrest = std::max<Weight>(payment - factor / 4, 0);
          else if (bool(outcome.second & bit(node)) != value)
            unrest = payment;
        }
        for (Bits x = 0; x <= all; ++x) {
          const Finding finding = clamped & bit(node)            ? Finding::matched
                                  : bool(x & bit(node)) != value ? Finding::missed
                                  : unrest                       ? Finding::unsettled
                                                                 : Finding::matched;
          cost[x] += finding == Finding::missed ? payment : finding == Finding::unsettled ? unrest : 0;
          if (demand && demand->experiment == e && demand->point == t && demand->node == node &&
              demand->finding != finding)
            cost[x] = impossible;
        }
      }
      later = std::move(cost);
    }
    for (Bits x = 0; x <= all; ++x)
      starts.least[x & starts.shared] = std::min(starts.least[x & starts.shared], later[x]);
  }
  return starts;
}

bool is_resting_state(const Problem& problem, Bits state, const std::vector<Bits>& image, int factor) {
  const Bits stimuli = bits(problem.data.stimuli), controls = bits(problem.constraints.control_nodes);
  for (const Node node : problem.constraints.control_nodes) {
    int lead = 0;
    for (const Experiment& experiment : problem.data.experiments)
      for (const Measurement& first : experiment.points[0].measurements)
        if (first.node == node && !experiment.clamp(node)) lead += read(first.value, factor).first ? 1 : -1;
    if (!(stimuli & bit(node)) && bool(state & bit(node)) != (lead > 0)) return false;
  }
  return !(state & stimuli) && !((image[state] ^ state) & ~stimuli & ~controls);
}

bool has_steady_states(const Problem& problem, const Network& network, const std::vector<Bits>& image) {
  Bits constant = 0;
  for (Node node = 0; node < problem.pkn.size(); ++node)
    if (network.functions[node].empty()) constant |= bit(node) & ~bits(problem.data.stimuli);
  bool found = false;
  for_each_subset(constant, [&](Bits values) {
    found |= std::ranges::all_of(problem.constraints.fixpoints, [&](const auto& column) {
      const Pattern known = pattern(column);
      for (Bits x = 0; x < image.size(); ++x)
        if (image[x] == x && known.matches(x) && (x & constant) == values) return true;
      return false;
    });
  });
  return found;
}

}  // namespace

std::optional<Weight> weight(const Problem& problem, const Network& network, Semantics semantics, int factor,
                             const std::optional<Demand>& demand) {
  const std::vector<Bits> image = images(network);
  if (!has_steady_states(problem, network, image)) return std::nullopt;
  std::vector<Weight> totals(image.size());
  if (problem.constraints.rest == Rest::start || problem.constraints.rest == Rest::both)
    for (Bits state = 0; state < totals.size(); ++state)
      if (!is_resting_state(problem, state, image, factor)) totals[state] = impossible;
  for (std::size_t e = 0; e < problem.data.experiments.size(); ++e) {
    const Starts starts = best_starts(problem, e, image, semantics, factor, demand);
    for (Bits start = 0; start < totals.size(); ++start) totals[start] += starts.least[start & starts.shared];
  }
  const Weight least = *std::ranges::min_element(totals);
  return least < impossible ? std::optional(least) : std::nullopt;
}

std::optional<Weight> score(const Problem& problem, const Network& network, const FitOptions& options,
                            const std::optional<Demand>& demand) {
  const auto own = weight(problem, network, options.semantics, options.factor, demand);
  return own ? std::optional(*own + options.size_price * static_cast<Weight>(network.size())) : own;
}

std::vector<Suspect> suspects(const Problem& problem, const Family& networks, Weight most,
                              const FitOptions& options) {
  const auto possible = [&](const Demand& demand) {
    for (std::size_t i = 0; i < networks.size(); ++i)
      if (score(problem, networks.network(i), options, demand).value_or(impossible) <= most) return true;
    return false;
  };
  std::vector<Suspect> result;
  for (std::size_t e = 0; e < problem.data.experiments.size(); ++e) {
    const auto& points = problem.data.experiments[e].points;
    for (std::size_t t = 0; t < points.size(); ++t)
      for (const Measurement& measurement : points[t].measurements) {
        const auto can_be = [&](Finding finding) { return possible({e, t, measurement.node, finding}); };
        if (const bool unsettled = can_be(Finding::unsettled); unsettled || can_be(Finding::missed))
          result.push_back({e, t, measurement, !can_be(Finding::matched), !unsettled, unsettled});
      }
  }
  return result;
}

}  // namespace boolfit::brute
