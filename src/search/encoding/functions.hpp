#pragma once

#include <map>

#include "search/encoding/encoder.hpp"

namespace boolfit::search {

/// Told of a literal that adds 1 to the network's size when it is true.
using SizeLiteralSink = std::function<void(Lit)>;

/// The branching over admissible DNF functions, node by node.
///
/// A node's terms are never listed. They form a tree of choices that grows on demand: a choice is one term,
/// or the class of all terms that extend its literals by later regulators.
class FunctionEncoder : public Encoder {
 public:
  struct Choice {
    Node node;
    Mask literals;
    Mask extensions;  ///< 0 for a term.
    Lit used;
    std::uint32_t first_child = 0, child_count = 0;

    bool is_term() const { return extensions == 0; }
  };

  explicit FunctionEncoder(Encoding& encoding);

  const std::vector<Choice>& choices() const { return choices_; }
  /// The choices made so far for one node; the first is the class of all its terms.
  const std::vector<std::uint32_t>& choices_of(Node node) const { return nodes_[node].choices; }
  Lit has_function(Node node) const { return choices_of(node).empty() ? Lit::no : root(node).used; }
  Lit uses(NodeTerm term);
  /// The terms of the model in hand.
  std::vector<Mask> function(Node node) const;
  std::vector<NodeTerm> network() const;
  /// Appends literals of which one is true exactly if the node has a term that is not among `terms`.
  void other_terms(Node node, std::span<const Mask> terms, std::vector<Lit>& result);
  /// Appends a clause that is false exactly if the node's function is `terms`.
  void other_function(Node node, std::span<const Mask> terms, std::vector<Lit>& result);
  /// The assumptions that rule out every other term.
  std::vector<Lit> assume_only(std::vector<NodeTerm> terms);
  /// The values that this network gives to the choices and edges made so far.
  std::vector<Lit> phases(std::span<const NodeTerm> terms) const;
  /// Undoes all decisions, and returns the assumptions that give each node exactly these terms.
  std::vector<Lit> assume_network(std::span<const std::vector<Mask>> functions);

  /// Makes `goal` need the node's function to give `value` at that moment.
  void require_value(Lit goal, Node node, Moment moment, bool value);

  /// A goal that needs the regulator to be in one of the node's terms.
  Lit has_edge(Node node, std::uint32_t regulator);

  /// By node and regulator, in an admissible space.
  const std::vector<Lit>& edges() const { return edges_; }

  void unfold(Lit goal);
  void notify(Lit lit, const SizeLiteralSink& add_size_literal);

 private:
  struct Timed {
    Lit goal;
    Moment moment;
  };
  struct NodeState {
    std::vector<std::uint32_t> choices;
    std::uint32_t first_edge = 0;
    std::vector<Lit> table;                     // By set of regulators: it holds some term. See tabulate().
    std::vector<Timed> long_firings, silences;  // Of a node with many regulators.
  };

  const Choice& root(Node node) const { return choices_[choices_of(node)[0]]; }
  Lit edge(Node node, std::uint32_t regulator) const { return edges_[nodes_[node].first_edge + regulator]; }
  bool crowded(Node node) const;
  std::uint32_t add_choice(Node node, Mask literals, Mask extensions);
  void add_child(std::uint32_t parent, Mask literals, Mask extensions);
  /// Returns the range of the class's children, making them if they are new.
  std::pair<std::uint32_t, std::uint32_t> children(std::uint32_t choice);
  void other_terms_within(std::uint32_t choice, std::span<const Mask> terms, std::vector<Lit>& result);
  void require_containing(Lit goal, std::uint32_t choice, std::uint32_t regulator);
  void add_admissibility();
  void add_partial_function(const PartialFunction& partial);

  // truth_table.cpp
  bool has_table(Node node) const;
  void tabulate(Node node);
  void require_entry(Lit goal, Node node, Moment moment, bool value);

  // function_values.cpp
  Lit firing(std::uint32_t choice, Moment moment);
  void require_firing(Lit goal, std::uint32_t choice, Moment moment, bool terms, bool classes);
  void require_silence(Lit goal, std::uint32_t choice, Moment moment);
  Lit separable(Node node, Moment firing, Moment silent);
  void unfold_evaluation(Lit goal);

  std::vector<Lit> edges_;
  std::vector<Choice> choices_;
  std::vector<NodeState> nodes_;
  std::map<std::pair<Lit, std::size_t>, Lit> repeats_;  // An edge is in at least so many terms.
  std::vector<std::pair<Moment, Moment>> moment_pairs_;
};

}  // namespace boolfit::search
