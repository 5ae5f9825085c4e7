#include "boolfit/replay/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/model/rest.hpp"

namespace boolfit {
namespace {

/// Some state that equals `state` outside `open` satisfies the term.
bool can_hold(const Term& term, const State& state, const State& open) {
  for (std::size_t i = 0; i < term.size(); ++i) {
    if (i && term[i - 1].node == term[i].node && term[i - 1].value != term[i].value) return false;
    if (!open[term[i].node] && state[term[i].node] != term[i].value) return false;
  }
  return true;
}

/// Some state that equals `state` outside `open` satisfies no term. Backtracks only over a regulator that
/// has both signs.
bool can_fail(const Function& function, State state, State open) {
  const Term* live = nullptr;
  for (const Term& term : function) {
    if (!can_hold(term, state, open)) continue;
    if (std::none_of(term.begin(), term.end(), [&](Literal l) { return open[l.node]; })) return false;
    live = &term;
  }
  if (!live) return true;
  for (const auto [node, value] : *live) {
    if (!open[node]) continue;
    open[node] = false;
    state[node] = !value;
    if (can_fail(function, state, open)) return true;
    state[node] = value;
  }
  return false;
}

bool can_yield(const Function& function, bool value, const State& state, const State& open) {
  if (!value) return can_fail(function, state, open);
  return std::any_of(function.begin(), function.end(),
                     [&](const Term& term) { return can_hold(term, state, open); });
}

class Replayer {
 public:
  Replayer(const Problem& problem, const Network& network, Semantics semantics, int factor)
      : problem_(problem),
        network_(network),
        semantics_(semantics),
        factor_(factor),
        size_(problem.pkn.size()),
        shared_start_(size_) {}

  void check_rest(const State& rest) {
    const auto fault = [](const std::string& what) { return InvalidWitness("the resting state: " + what); };
    if (rest.size() != size_) throw fault("it is missing, or has the wrong number of nodes");
    State inputs(size_);
    for (const auto [node, value] : resting_inputs(problem_, factor_)) {
      inputs.set(node);
      if (rest[node] != value) throw fault(problem_.pkn.name(node) + " does not have its untreated value");
    }
    for (Node node = 0; node < size_; ++node) {
      if (!inputs[node] && network_.next(node, rest) != rest[node])
        throw fault(problem_.pkn.name(node) + " would change");
      shared_start_[node] = rest[node];
    }
  }

  /// `ending` is null without the end rule.
  Weight run(const Experiment& experiment, const std::vector<State>& states,
             const std::vector<std::vector<Update>>& steps, const Ending* ending) {
    experiment_ = &experiment;
    point_ = 0;
    if (states.size() != experiment.points.size() || steps.size() + !states.empty() != states.size())
      reject("the number of time points is not the data's");
    for (const State& state : states)
      if (state.size() != size_) reject("a state has the wrong number of nodes");
    if (states.empty()) return 0;

    clamped_ = control_ = State(size_);
    for (const Literal clamp : experiment.clamps) clamped_.set(clamp.node);
    for (const Node node : problem_.constraints.control_nodes) control_[node] = !clamped_[node];
    check_start(states[0], check_controls(states));
    Weight weight = 0;
    for (point_ = 0; point_ < states.size(); ++point_) {
      weight += payment(states[point_]);
      if (point_) check_step(states[point_ - 1], states[point_], steps[point_ - 1]);
    }
    if (!ending) return weight;
    check_ending(states.back(), *ending);
    return weight + outcome_payment(states, *ending);
  }

 private:
  [[noreturn]] void reject(const std::string& fault) const {
    if (point_ && point_ == experiment_->points.size())
      throw InvalidWitness(fmt::format("experiment '{}', outcome: {}", experiment_->name, fault));
    const double time = experiment_->points.empty() ? 0 : experiment_->points[point_].time;
    throw InvalidWitness(fmt::format("experiment '{}', time {}: {}", experiment_->name, time, fault));
  }

  [[noreturn]] void reject(Node node, const char* fault) const {
    reject(problem_.pkn.name(node) + " " + fault);
  }

  Weight payment(const State& state) const {
    for (const auto [node, value] : experiment_->clamps)
      if (state[node] != value) reject(node, "does not have its clamp value");
    Weight sum = 0;
    for (const auto& [node, measured] : experiment_->points[point_].measurements) {
      const Reading reading(measured, factor_);
      if (!clamped_[node] && state[node] != reading.value) sum += reading.payment;
    }
    return sum;
  }

  /// Returns the control nodes that this experiment measures.
  State check_controls(const std::vector<State>& states) {
    State seen(size_);
    if (control_.none()) return seen;
    for (point_ = 0; point_ < states.size(); ++point_) {
      State expected = states[point_ ? point_ - 1 : 0];
      for (const auto& [node, measured] : experiment_->points[point_].measurements) {
        if (!control_[node]) continue;
        const bool value = Reading(measured, factor_).value;
        if (!seen.test_set(node) && states[0][node] != value) reject(node, "does not follow its data");
        expected[node] = value;
      }
      const State wrong = (expected ^ states[point_]) & control_;
      if (wrong.any()) reject(static_cast<Node>(wrong.find_first()), "does not follow its data");
    }
    point_ = 0;
    return seen;
  }

  void check_start(const State& start, State known) {
    known |= clamped_;
    const bool from_rest = starts_at_rest(problem_.constraints.rest);
    if (!from_rest)
      for (const Measurement& measurement : experiment_->points[0].measurements) known.set(measurement.node);
    for (Node node = 0; node < size_; ++node) {
      if (known[node]) continue;
      if (shared_start_[node] == !start[node])
        reject(node, from_rest ? "does not start at rest" : "starts at another value than elsewhere");
      shared_start_[node] = start[node];
    }
  }

  /// Whether the node follows a function of the network in this experiment.
  bool ruled(Node node) const {
    return !clamped_[node] && !control_[node] && !network_.functions[node].empty();
  }

  bool unstable(Node node, const State& state) const {
    return ruled(node) && network_.next(node, state) != state[node];
  }

  void check_known(Node node) const {
    if (node >= size_) reject("an update names an unknown node");
  }

  void check_step(const State& from, const State& to, const std::vector<Update>& updates) const {
    if (semantics_ == Semantics::permissive) return check_openings(from, to, updates);
    check_updates(from, to, updates);
  }

  void check_ending(const State& last, const Ending& ending) const {
    const auto& [updates, state, stated] = ending;
    if (state.size() != size_ || stated.size() != size_) reject("a state has the wrong number of nodes");
    if (const State moved = (last ^ state) & control_; moved.any())
      reject(static_cast<Node>(moved.find_first()), "does not follow its data");
    check_step(last, state, updates);
    State open(size_);
    for (std::size_t before = size_ + 1; std::exchange(before, open.count()) != open.count();)
      for (Node node = 0; node < size_; ++node)
        if (ruled(node) && can_yield(network_.functions[node], !state[node], state, open)) open.set(node);
    for (Node node = 0; node < size_; ++node) {
      if (open[node] != stated[node]) reject(node, open[node] ? "would not stay" : "cannot change");
      if (open[node] && !can_yield(network_.functions[node], state[node], state, open))
        reject(node, "has not settled");
    }
  }

  /// For the resting measurements that the trace meets.
  Weight outcome_payment(const std::vector<State>& states, const Ending& ending) const {
    const auto resting = resting_measurements(*experiment_, factor_);
    Weight sum = 0;
    for (std::size_t t = 0; t < states.size(); ++t) {
      for (std::size_t i = 0; i < resting[t].size(); ++i) {
        const auto [node, measured] = experiment_->points[t].measurements[i];
        const Reading reading(measured, factor_);
        if (!resting[t][i] || states[t][node] != reading.value) continue;
        if (ending.open[node])
          sum += open_payment(reading.payment, factor_);
        else if (ending.state[node] != reading.value)
          sum += reading.payment;
      }
    }
    return sum;
  }

  void check_updates(const State& from, const State& to, const std::vector<Update>& updates) const {
    State state = from, next = from;
    for (const Update& update : updates) {
      if (semantics_ == Semantics::asynchronous && update.size() != 1)
        reject("an asynchronous update must change one node");
      bool only_controls = true;
      for (const Node node : update) {
        check_known(node);
        if (control_[node] ? from[node] == to[node] : !unstable(node, state)) reject(node, "cannot change");
        only_controls &= control_[node];
        next[node] = !state[node];
      }
      if (semantics_ == Semantics::synchronous && !only_controls) {
        for (Node node = 0; node < size_; ++node)
          if (unstable(node, state) && next[node] == state[node])
            reject(node, "is left out of a synchronous update");
      }
      state = next;
    }
    if (state != to) reject("the updates do not lead to this state");
  }

  void check_openings(const State& from, const State& to, const std::vector<Update>& updates) const {
    State open(size_);
    for (const Update& update : updates) {
      for (const Node node : update) {
        check_known(node);
        const bool opens = control_[node]
                               ? from[node] != to[node]
                               : ruled(node) && can_yield(network_.functions[node], !from[node], from, open);
        if (!opens) reject(node, "cannot change");
        open.set(node);
      }
    }
    for (Node node = 0; node < size_; ++node) {
      if (from[node] != to[node]) {
        if (!open[node]) reject(node, "changes without being opened");
      } else if (open[node] && !can_yield(network_.functions[node], to[node], from, open)) {
        reject(node, "cannot return to its value");
      }
    }
  }

  const Problem& problem_;
  const Network& network_;
  Semantics semantics_;
  int factor_;
  Node size_;
  std::vector<std::optional<bool>> shared_start_;

  const Experiment* experiment_ = nullptr;
  std::size_t point_ = 0;
  State clamped_, control_;
};

}  // namespace

Weight replay(const Problem& problem, const Network& network, const Witness& witness, Semantics semantics,
              int factor) {
  const auto& experiments = problem.data.experiments;
  if (witness.trace.size() != experiments.size() || witness.updates.size() != experiments.size())
    throw InvalidWitness("the number of experiments is not the data's");
  Replayer replayer(problem, network, semantics, factor);
  const bool ends = ends_at_rest(problem.constraints.rest);
  if (ends && witness.endings.size() != experiments.size())
    throw InvalidWitness("not every experiment has an outcome");
  if (starts_at_rest(problem.constraints.rest)) replayer.check_rest(witness.rest);
  Weight weight = 0;
  for (std::size_t e = 0; e < experiments.size(); ++e)
    weight += replayer.run(experiments[e], witness.trace[e], witness.updates[e],
                           ends ? &witness.endings[e] : nullptr);
  return weight;
}

}  // namespace boolfit
