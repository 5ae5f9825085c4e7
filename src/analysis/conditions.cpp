#include "boolfit/analysis/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "boolfit/model/error.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

template <class Item>
std::vector<Item> sorted_set(std::vector<Item> items) {
  sort_unique(items);
  return items;
}

void refuse_past_limit(std::size_t conditions) {
  if (conditions <= max_conditions) return;
  throw InputError(fmt::format(
      "the budget allows more than {} conditions; lower --max-stimuli or --max-inhibitors", max_conditions));
}

/// The sets of at most `most` of `nodes`, each at `value`, the smallest first.
std::vector<std::vector<Literal>> combinations(const std::vector<Node>& nodes, bool value, std::size_t most) {
  std::vector<std::vector<Literal>> sets(1);
  for (std::size_t i = 0; i < sets.size() && sets[i].size() < most; ++i) {
    for (const Node node : nodes) {
      if (!sets[i].empty() && node <= sets[i].back().node) continue;
      sets.push_back(sets[i]);
      sets.back().push_back({node, value});
    }
    refuse_past_limit(sets.size());
  }
  return sets;
}

}  // namespace

Treatments::Treatments(const Pkn& pkn, std::vector<Node> stimuli, std::vector<Node> inhibitors,
                       bool clamp_unapplied)
    : pkn_(pkn),
      stimuli_(sorted_set(std::move(stimuli))),
      inhibitors_(sorted_set(std::move(inhibitors))),
      clamp_unapplied_(clamp_unapplied) {}

bool Treatments::off_unless_applied(Node node) const {
  return (clamp_unapplied_ || pkn_.regulators(node).empty()) &&
         std::binary_search(stimuli_.begin(), stimuli_.end(), node);
}

Experiment Treatments::condition(std::vector<Literal> applied) const {
  applied = sorted_set(std::move(applied));
  std::stable_partition(applied.begin(), applied.end(), [](Literal literal) { return literal.value; });
  std::map<Node, bool> clamps;
  for (const Node node : stimuli_)
    if (off_unless_applied(node)) clamps[node] = false;
  Experiment experiment;
  for (const auto [node, value] : applied) {
    clamps[node] = value;  // Inhibitors come last, and win.
    experiment.name +=
        fmt::format("{}{}{}", experiment.name.empty() ? "" : " + ", pkn_.name(node), value ? "" : "i");
  }
  if (applied.empty()) experiment.name = "untreated";
  for (const auto& [node, value] : clamps) experiment.clamps.push_back({node, value});
  return experiment;
}

std::optional<Literal> Treatments::treatment(std::string_view word) const {
  const Source typed{"--conditions", "", ""};
  NameIndex names(pkn_, typed);
  const std::optional<Node> stimulated = names.find(word, 0);
  std::optional<Node> inhibited;
  if (word.ends_with('i') || word.ends_with('I')) inhibited = names.find(word.substr(0, word.size() - 1), 0);
  if (stimulated && inhibited) {
    const bool is_stimulus = std::binary_search(stimuli_.begin(), stimuli_.end(), *stimulated);
    if (is_stimulus == std::binary_search(inhibitors_.begin(), inhibitors_.end(), *inhibited))
      throw InputError(fmt::format(
          "'{}' could stimulate {} or inhibit {}; name the one that you mean with --stimuli or --inhibitors",
          word, pkn_.name(*stimulated), pkn_.name(*inhibited)));
    return is_stimulus ? Literal{*stimulated, true} : Literal{*inhibited, false};
  }
  if (stimulated) return Literal{*stimulated, true};
  if (inhibited) return Literal{*inhibited, false};
  return std::nullopt;
}

Experiment Treatments::parse(std::string_view text) const {
  std::string_view rest = trim(text);
  if (is_one_of(rest, {"none", "untreated"}) && !pkn_.find(std::string(rest))) return condition({});
  std::vector<Literal> applied;
  while (!rest.empty()) {
    // Names may contain '+', so the longest one wins.
    std::size_t end = rest.size();
    std::optional<Literal> found;
    while (!(found = treatment(trim(rest.substr(0, end))))) {
      const std::size_t shorter = end ? rest.rfind('+', end - 1) : std::string::npos;
      if (shorter == std::string::npos)
        throw InputError(
            fmt::format("in the condition '{}', '{}' is neither a node nor a node's name followed by i, for "
                        "its inhibitor",
                        text, trim(rest.substr(0, end))));
      end = shorter;
    }
    applied.push_back(*found);
    rest = trim(rest.substr(std::min(end + 1, rest.size())));
  }
  return condition(std::move(applied));
}

std::vector<Experiment> Treatments::unmeasured(Budget budget, std::span<const Experiment> measured) const {
  const auto stimulations = combinations(stimuli_, true, budget.stimuli);
  const auto inhibitions = combinations(inhibitors_, false, budget.inhibitors);
  refuse_past_limit(stimulations.size() * inhibitions.size());
  std::vector<std::vector<Literal>> mixtures;
  for (const auto& inhibition : inhibitions) {
    for (const auto& stimulation : stimulations) {
      mixtures.push_back(stimulation);
      mixtures.back().insert(mixtures.back().end(), inhibition.begin(), inhibition.end());
    }
  }
  std::stable_sort(mixtures.begin(), mixtures.end(), [](auto& a, auto& b) { return a.size() < b.size(); });

  std::set<std::vector<Literal>> seen;
  for (const Experiment& experiment : measured) seen.insert(experiment.clamps);
  std::vector<Experiment> conditions;
  for (auto& mixture : mixtures) {
    Experiment experiment = condition(std::move(mixture));
    if (seen.insert(experiment.clamps).second) conditions.push_back(std::move(experiment));
  }
  return conditions;
}

std::vector<Experiment> Treatments::draw(std::size_t count, Random& random) const {
  std::set<std::vector<Literal>> seen;
  std::vector<Experiment> conditions;
  // Far more draws than it takes to collect every condition when `count` is their number.
  for (std::size_t draws = 100 * (count + 1); draws && conditions.size() < count; --draws) {
    std::vector<Literal> applied;
    for (const Node node : stimuli_)
      if (random.chance(0.5)) applied.push_back({node, true});
    const std::size_t inhibitor = random.below(inhibitors_.size() + 1);
    if (inhibitor < inhibitors_.size()) applied.push_back({inhibitors_[inhibitor], false});
    Experiment experiment = condition(std::move(applied));
    if (seen.insert(experiment.clamps).second) conditions.push_back(std::move(experiment));
  }
  if (conditions.size() < count)
    throw InputError(
        fmt::format("these treatments make only {} conditions with at most one inhibitor, not {}; "
                    "ask for fewer, or name more stimuli or inhibitors",
                    conditions.size(), count));
  return conditions;
}

Dataset Treatments::dataset(std::vector<Experiment> conditions, std::vector<Node> readouts) const {
  Dataset data{stimuli_, inhibitors_, sorted_set(std::move(readouts)), std::move(conditions)};
  for (const Experiment& experiment : data.experiments) {
    for (const auto [node, value] : experiment.clamps) {
      if (value) data.stimuli.push_back(node);
      if (!value && !off_unless_applied(node)) data.inhibitors.push_back(node);
    }
  }
  data.stimuli = sorted_set(std::move(data.stimuli));
  data.inhibitors = sorted_set(std::move(data.inhibitors));
  return data;
}

std::vector<double> schedule(std::vector<double> given, const Dataset& data) {
  for (const double time : given)
    if (!std::isfinite(time) || time < 0)
      throw InputError(fmt::format("{} is not a time after treatment", time));
  if (given.empty())
    for (const Experiment& experiment : data.experiments)
      for (const TimePoint& point : experiment.points) given.push_back(point.time);
  if (given.empty()) return {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  return sorted_set(std::move(given));
}

std::vector<Node> named_nodes(const Pkn& pkn, const std::vector<std::string>& names) {
  const Source typed{"the command line", "", ""};
  NameIndex index(pkn, typed);
  std::vector<Node> nodes;
  nodes.reserve(names.size());
  for (const std::string& name : names) nodes.push_back(index.require(trim(name), 0));
  return sorted_set(std::move(nodes));
}

}  // namespace boolfit
