#pragma once

#include "search/functions.hpp"

namespace boolfit::search {

/// The branching over traces: each node's value at each time point, and why it changes in between.
///
/// Here a change is explained by meta-states, which is support consistency. `yields` says that a node's
/// function can give a value in a step's meta-state, and `holds` that the meta-state has that value.
class Traces : public Functions {
 public:
  explicit Traces(const Setting& setting);

  /// The node starts at 1 wherever its start is not measured.
  Lit start(Node node);
  /// The node is 1 at the point.
  Lit state(Node node, std::uint32_t point);
  Lit state(Literal literal, std::uint32_t point) {
    return with_value(state(literal.node, point), literal.value);
  }
  /// Its value in the solution in hand, if that needs it.
  std::optional<bool> known_state(Node node, std::uint32_t point) const;

 protected:
  struct Cell {
    Lit state = unmade;
    /// By value: `holds` and `yields`; with events, the first event that gives the value is `changes`.
    Lit holds[2] = {unmade, unmade}, changes[2] = {unmade, unmade};
  };
  static constexpr Lit unmade{~0U};

  Cell& cell(Node node, std::uint32_t point) { return cells_[timeline_.index(node, point)]; }
  const Cell& cell(Node node, std::uint32_t point) const { return cells_[timeline_.index(node, point)]; }
  /// The goal that lets a node take a value during a step.
  virtual Lit change(Literal literal, std::uint32_t step);
  /// Whether it is a control node that the data change during the step.
  bool switches(Node node, std::uint32_t step) const;
  /// False if no network can give the node that value during the step.
  bool may_take(Literal literal, std::uint32_t step) const;
  /// False if the step's moves can be put off to the next one.
  Lit active(std::uint32_t step);

  Lit sees(Moment moment, Node target, Literal regulator) override;
  bool unfold(Lit goal) override;

  const Timeline& timeline_;
  /// The goals that explain the changes in measurements and control nodes that cannot be contradicted.
  std::vector<Lit> anchors_;
  std::vector<Lit> starts_;

 private:
  Lit holds(Literal literal, std::uint32_t step);
  Lit corner_value(std::uint32_t corner, Literal regulator);
  Lit steady(Node node, std::uint32_t fixpoint);
  void add_fixpoints();
  void unfold_steady(Lit goal, Node node, std::uint32_t fixpoint);

  LargeVector<Cell> cells_;
  std::vector<Lit> active_, steady_, shared_steady_;
  std::vector<std::uint32_t> corners_;  // The step of each.
  std::map<std::pair<std::uint32_t, Literal>, Lit> corner_values_;
};

/// A node at a value as one field of a Meaning.
constexpr std::uint32_t pack(Literal literal) { return 2 * literal.node + literal.value; }
constexpr Literal unpack_literal(std::uint32_t packed) { return {packed >> 1, (packed & 1) != 0}; }
constexpr Literal operator!(Literal literal) { return {literal.node, !literal.value}; }

}  // namespace boolfit::search
