#pragma once

#include <map>

#include "search/encoding/encoder.hpp"

namespace boolfit::search {

/// The branching over traces: each node's value at each time point, and why it changes in between.
///
/// Here a change is explained by meta-states, which is support consistency. `yields` says that a node's
/// function can give a value in a step's meta-state, and `holds` that the meta-state has that value.
class TraceEncoder : public Encoder {
 public:
  explicit TraceEncoder(Encoding& encoding);

  /// The node starts at 1 wherever its start is not measured.
  Lit start(Node node);
  /// The node is 1 at the point.
  Lit state(Node node, std::uint32_t point);
  Lit state(Literal literal, std::uint32_t point) {
    return with_value(state(literal.node, point), literal.value);
  }
  /// Its value in the model in hand, if that needs it.
  std::optional<bool> known_state(Node node, std::uint32_t point) const;

  struct Cell {
    Lit state = unmade;
    /// By value: `holds` and `yields`; with events, the first event that gives the value is `changes`.
    Lit holds[2] = {unmade, unmade}, changes[2] = {unmade, unmade};
  };

  Cell& cell(Node node, std::uint32_t point) { return cells_[timeline_.index(node, point)]; }
  const Cell& cell(Node node, std::uint32_t point) const { return cells_[timeline_.index(node, point)]; }
  /// The goal that lets a node take a value during a step, by support consistency.
  Lit yields(Literal literal, std::uint32_t step);
  /// Whether it is a control node that the data change during the step.
  bool switches(Node node, std::uint32_t step) const;
  /// False if no network can give the node that value during the step.
  bool may_take(Literal literal, std::uint32_t step) const;
  /// False if the step's moves can be put off to the next one.
  Lit active(std::uint32_t step);

  /// The goals that explain the changes in measurements and control nodes that cannot be contradicted.
  const std::vector<Lit>& anchors() const { return anchors_; }
  /// By node, start() or `unmade`.
  const std::vector<Lit>& starts() const { return starts_; }
  /// Their values in the model in hand.
  State shared_start() const;
  /// By experiment, its first state in the model in hand.
  std::vector<State> first_states() const;

  Lit sees(Moment moment, Literal regulator);
  void unfold(Lit goal);

 private:
  Lit holds(Literal literal, std::uint32_t step);
  Lit corner_value(std::uint32_t corner, Literal regulator);

  std::vector<Lit> anchors_, starts_;
  LargeVector<Cell> cells_;
  std::vector<Lit> active_;
  std::vector<std::uint32_t> corners_;  // The step of each.
  std::map<std::pair<std::uint32_t, Literal>, Lit> corner_values_;
};

}  // namespace boolfit::search
