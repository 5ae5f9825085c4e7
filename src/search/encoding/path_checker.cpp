#include <algorithm>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {
namespace {

using Verdict = Reachability::Verdict;

// Checks get twice the states with each event, and at this depth all that they are allowed.
constexpr std::uint32_t last_depth = 24;

}  // namespace

PathChecker::PathChecker(Encoding& encoding) : Encoder(encoding) {}

// Nearest first.
std::vector<Node> PathChecker::neighbourhood(std::vector<Node> nodes, bool upstream_only) const {
  std::vector<std::vector<Node>> neighbours(space_.size());
  for (const auto [node, literals] : functions().network()) {
    for_each_bit(literals, [&, target = node](std::uint32_t i) {
      neighbours[target].push_back(space_.regulators[target][i].node);
      if (!upstream_only) neighbours[space_.regulators[target][i].node].push_back(target);
    });
  }
  std::vector<char> seen(space_.size());
  std::erase_if(nodes, [&](Node node) { return std::exchange(seen[node], 1); });
  for (std::size_t i = 0; i < nodes.size(); ++i)
    for (const Node next : neighbours[nodes[i]])
      if (!std::exchange(seen[next], 1)) nodes.push_back(next);
  return nodes;
}

// From point `first` to point `last`, as the model in hand has it.
Journey PathChecker::journey(std::span<const Node> nodes, std::uint32_t first, std::uint32_t last) const {
  const bool whole = instance_.semantics == Semantics::synchronous;
  Journey result;
  result.legs.resize(last - first);
  for (const Node node : nodes) {
    Function& terms = result.members.emplace_back(Journey::Member{node, {}}).function;
    if (timeline_.cell(node, first).role != Timeline::Role::clamped)
      for (const Mask term : functions().function(node)) terms.push_back(space_.term({node, term}).term);
    if (const auto value = traces().known_state(node, first); value || whole)
      result.start.push_back({node, value.value_or(false)});
    for (std::uint32_t point = first + 1; point <= last; ++point) {
      Journey::Leg& leg = result.legs[point - first - 1];
      const auto [role, measured] = timeline_.cell(node, point);
      if (traces().switches(node, point - 1)) leg.switching.push_back(node);
      const auto value = traces().known_state(node, point);
      const bool needless = role == Timeline::Role::hidden || (value != measured && !instance_.every_trace);
      if (value && role != Timeline::Role::clamped && !(whole && needless))
        leg.target.push_back({node, *value});
    }
  }
  return result;
}

// The same, on to the outcome if `last` is the experiment's.
Journey PathChecker::whole_journey(std::span<const Node> nodes, std::uint32_t first, std::uint32_t last) {
  Journey result = journey(nodes, first, last);
  if (!ends_at_rest(timeline_.rest) || !timeline_.points[last].last) return result;
  Journey::Outcome& outcome = result.outcome.emplace();
  for (const Timeline::Plateau& plateau : timeline_.plateaus) {
    if (plateau.point != last || std::ranges::find(nodes, plateau.reads.node) == nodes.end()) continue;
    const Fate own = rest().fate(plateau);
    if (own == Fate::stays) outcome.staying.push_back(plateau.reads);
    if (own == Fate::wavers) outcome.lasting.push_back(plateau.reads);
    if (own != Fate::stays && instance_.every_trace)
      (own == Fate::wavers ? outcome.lasting : outcome.staying).push_back(!plateau.reads);
  }
  return result;
}

Reachability PathChecker::check(const Journey& journey, std::uint64_t most_states) {
  const FitOptions& options = instance_.options;
  Reachability result =
      reach(journey, instance_.semantics,
            {std::min(most_states, options.max_states), options.max_memory, instance_.options.cancel});
  ++encoding_->counters.reachability_checks;
  encoding_->counters.states += result.states;
  return result;
}

void PathChecker::rule_out(const Journey& journey, std::uint32_t first) {
  std::vector<std::vector<Mask>> terms;
  terms.reserve(journey.members.size());
  for (const Journey::Member& member : journey.members) terms.push_back(functions().function(member.node));
  solver_->reset();
  std::vector<Lit> clause;
  for (std::size_t i = 0; i < terms.size(); ++i)
    if (const Node node = journey.members[i].node;
        timeline_.cell(node, first).role != Timeline::Role::clamped)
      functions().other_function(node, terms[i], clause);
  const auto role_at = [&](const Journey::Member& member, std::uint32_t point) {
    return std::max(timeline_.cell(member.node, point).role, Timeline::Role::firm);
  };
  // One step is as impossible in any other place where the same members are clamped.
  const bool anywhere = instance_.has_events() && !instance_.large();
  const std::size_t shared = clause.size();
  for (std::uint32_t from = 0; from < timeline_.points.size(); ++from) {
    const auto alike = [&](const Journey::Member& member) {
      return role_at(member, from) == role_at(member, first) &&
             role_at(member, from) != Timeline::Role::control;
    };
    if (from != first && (!anywhere || timeline_.points[from].last ||
                          !std::all_of(journey.members.begin(), journey.members.end(), alike)))
      continue;
    clause.resize(shared);
    for (const Literal value : journey.start) clause.push_back(traces().state(!value, from));
    for (std::uint32_t leg = 0; leg < journey.legs.size(); ++leg)
      for (const Literal value : journey.legs[leg].target)
        clause.push_back(traces().state(!value, from + leg + 1));
    if (const auto& outcome = journey.outcome) {
      const auto last = static_cast<std::uint32_t>(from + journey.legs.size());
      for (const Literal value : outcome->staying) clause.push_back(~rest().stays(value, last));
      for (const Literal value : outcome->lasting) clause.push_back(~rest().lasts(value, last));
    }
    if (std::find(clause.begin(), clause.end(), Lit::yes) == clause.end()) solver_->add_lemma(clause);
  }
}

// Returns true if the model in hand was ruled out, or must first be spelt out further.
bool PathChecker::refute_deep_events(std::span<const std::uint32_t> deep) {
  std::map<std::uint32_t, std::vector<Node>> nodes_by_step;
  std::uint32_t greatest = 0;
  for (const std::uint32_t index : deep) {
    if (!solver_->is_true(events().event(index).happens)) continue;
    nodes_by_step[events().event(index).step].push_back(events().event(index).gives.node);
    greatest = std::max(greatest, events().event(index).number);
  }
  const std::uint64_t most_states = greatest < last_depth ? std::uint64_t{256} << greatest : unlimited;
  // Deep events make hard refutations, so a low limit on states ends the regress sooner.
  const bool last_try =
      greatest >= last_depth || std::uint64_t{2} << greatest >= instance_.options.max_states;
  for (const auto& [step, centre] : nodes_by_step) {
    const std::vector<Node> nodes = neighbourhood(centre, false);
    Journey part;
    Reachability answer;
    std::size_t size = 5;
    do {
      size = std::min(size + size / 2, nodes.size());
      part = journey(std::span(nodes).first(size), step, step + 1);
      answer = check(part, most_states);
    } while (answer.verdict == Verdict::reachable && size < nodes.size());

    if (answer.verdict == Verdict::unreachable) {
      const std::uint64_t effort = std::min(8 * answer.states + 64, instance_.options.max_states);
      rule_out(
          narrow(part, instance_.semantics, {effort, instance_.options.max_memory, instance_.options.cancel}),
          step);
      return true;
    }
    if (part.start.size() < size) {
      solver_->reset();
      for (const Node node : std::span(nodes).first(size)) solver_->insist_on(~traces().state(node, step));
      return true;
    }
    if (answer.verdict == Verdict::undecided && last_try && !cancelled()) {
      ++encoding_->counters.undecided;
      rule_out(journey(nodes, step, step + 1), step);
      return true;
    }
  }
  return false;
}

// One readout's own course often fails already, and depends on far fewer nodes.
Journey PathChecker::smaller_refutation(Journey whole, std::uint32_t first, std::uint64_t most_states) {
  std::vector<Literal> wanted = whole.legs.back().target;
  if (const auto& outcome = whole.outcome)
    for (const auto* values : {&outcome->staying, &outcome->lasting})
      wanted.insert(wanted.end(), values->begin(), values->end());
  for (const Literal missed : wanted) {
    Journey part = whole_journey(neighbourhood({missed.node}, true), first, first + whole.legs.size());
    if (part.members.size() < whole.members.size() &&
        check(part, most_states).verdict == Verdict::unreachable)
      return part;
  }
  return whole;
}

bool PathChecker::refute_synchronous() {
  std::vector<Node> cone = instance_.problem.data.readouts;
  // An outcome waits for every node to settle.
  if (ends_at_rest(timeline_.rest))
    for (const NodeTerm term : functions().network()) cone.push_back(term.node);
  cone = neighbourhood(cone, true);
  for (const auto& [first, last] : timeline_.spans) {
    Journey whole = whole_journey(cone, first, last);
    const Reachability answer = check(whole, unlimited);
    if (answer.verdict == Verdict::reachable) continue;
    if (cancelled()) return true;
    if (answer.verdict == Verdict::undecided) {
      // With all its traces, which would otherwise come up one by one and be as hard.
      ++encoding_->counters.undecided;
      whole.start.clear();
      whole.legs.clear();
      whole.outcome.reset();
      rule_out(whole, first);
      return true;
    }
    if (answer.legs_made + 1 < whole.legs.size()) whole.outcome.reset();
    whole.legs.resize(answer.legs_made + 1);
    const ReachabilityLimits effort{std::min(4 * answer.states + 256, instance_.options.max_states),
                                    instance_.options.max_memory, instance_.options.cancel};
    rule_out(narrow(smaller_refutation(whole, first, effort.states), instance_.semantics, effort), first);
    return true;
  }
  return false;
}

std::vector<Scenario::Move> PathChecker::synchronous_moves() {
  std::vector<Scenario::Move> moves;
  std::vector<State> states = traces().first_states();
  for (const auto& [first, last] : timeline_.spans) {
    State& values = states[timeline_.points[first].experiment];
    // The readouts were seen to get there, so this ends.
    const Reachability path =
        reach(whole_journey(space_.order, first, last), instance_.semantics, {unlimited, unlimited});
    for (std::uint32_t leg = 0; leg < path.updates.size(); ++leg)
      for (const Update& update : path.updates[leg])
        for (const Node node : update)
          moves.push_back({first + leg, {node, values.flip(node)[node]}, node != update[0]});
  }
  return moves;
}

Status PathChecker::solve(cdcl::Theory& theory, Lits assumptions, unsigned groups, std::uint64_t deadline) {
  // Deep events that are let happen unexplained, to see whether anything else stands in the way.
  std::vector<std::uint32_t> tolerated;
  const auto finish = [&](Status status) {
    for (const std::uint32_t event : tolerated) {
      if (status != Status::satisfiable) solver_->reset();
      solver_->assume_lazily(~events().event(event).happens, event_shallow);
    }
    return status;
  };
  for (;;) {
    const Status status = solver_->solve(theory, assumptions, groups | event_shallow, deadline);
    if (status == Status::unknown) return finish(status);
    std::vector<std::uint32_t> shallow;
    if (status == Status::unsatisfiable) {
      // Early events are explained as soon as they stand in the way. Later ones may be an endless regress, in
      // which an oscillator is asked for a combination of values that it never has.
      std::vector<std::uint32_t> deep;
      for (const Lit lit : solver_->core())
        if (solver_->lazily_assumed(~lit, event_shallow))
          (events().event(encoding_->meaning(lit).a).number > instance_.tuning().unchecked_events ? deep
                                                                                                  : shallow)
              .push_back(encoding_->meaning(lit).a);
      if (deep.empty() && shallow.empty()) return finish(status);
      solver_->withdraw();
      if (!shallow.empty()) deep.clear();
      for (const std::uint32_t event : deep)
        solver_->assume_lazily(~events().event(event).happens, event_shallow, false);
      tolerated.insert(tolerated.end(), deep.begin(), deep.end());
    } else if (instance_.semantics == Semantics::synchronous) {
      if (!refute_synchronous()) return status;
      if (cancelled()) return Status::unknown;
    } else if (std::none_of(tolerated.begin(), tolerated.end(),
                            [&](auto e) { return solver_->is_true(events().event(e).happens); })) {
      return finish(status);
    } else if (!refute_deep_events(tolerated)) {
      solver_->reset();
      shallow.swap(tolerated);
    }
    for (const std::uint32_t event : shallow) events().deepen(event);
  }
}

}  // namespace boolfit::search
