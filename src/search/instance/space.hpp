#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "boolfit/model/family.hpp"
#include "boolfit/model/problem.hpp"

namespace boolfit::search {

/// A term, or any set of one node's regulators: bit i is Layout::regulators[node][i].
using Mask = std::uint64_t;
constexpr std::size_t most_regulators = 64;
constexpr Mask bit(std::size_t index) { return Mask{1} << index; }
constexpr bool within(Mask part, Mask whole) { return (part & ~whole) == 0; }

template <class Visit>
void for_each_bit(Mask mask, const Visit& visit) {
  for (; mask; mask &= mask - 1) visit(static_cast<std::uint32_t>(std::countr_zero(mask)));
}

struct NodeTerm {
  Node node = 0;
  Mask literals = 0;

  friend auto operator<=>(const NodeTerm&, const NodeTerm&) = default;
};

/// The terms that functions are made of, and the rules that they obey.
struct Space {
  /// The admissible networks of a PKN.
  Space(const Problem& problem, std::size_t max_clause_length, bool fully_controllable);
  /// Any network made of a family's terms.
  Space(const Problem& problem, const Family& family);

  Node size() const { return static_cast<Node>(regulators.size()); }
  Mask mask(Node node, const Term& term) const;
  TargetTerm term(NodeTerm term) const;
  Network network(std::span<const NodeTerm> terms) const;
  /// The regulators of `node` that are those of `literals` with the other sign.
  Mask opposites(Node node, Mask literals) const {
    return (literals & twins[node]) << 1 | (literals >> 1 & twins[node]);
  }

  std::vector<std::vector<Literal>> regulators;  ///< Only those that an admissible network can use.
  std::vector<Mask> twins;                ///< Regulators that the next one repeats with the other sign.
  std::vector<Mask> binate;               ///< Those of `twins` that one given network uses with both signs.
  std::vector<std::vector<Mask>> listed;  ///< If a node has any, they are its only terms.
  std::vector<char> input, readout;       ///< An input is a stimulus or a control node.
  std::vector<char> source;               ///< The inputs and, under a rest rule, the inhibited nodes.
  std::vector<Node> order;                ///< Regulators come before their targets, where loops allow.
  std::vector<std::uint32_t> rank;        ///< Position in `order`.
  std::size_t longest_term = most_regulators;
  bool admissible = false, controllable = false;

 private:
  explicit Space(const Problem& problem);
  void list_partial_function(const PartialFunction& partial, const Pkn& pkn);
  void find_binate(const Family& family, const Pkn& pkn);
  void finish(const Pkn& pkn);
};

/// Without the terms that lead to no readout, which change nothing that is measured.
std::vector<NodeTerm> observable_part(std::vector<NodeTerm> terms, const Space& space);

}  // namespace boolfit::search
