#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "boolfit/dynamics/closure.hpp"
#include "boolfit/search/fit.hpp"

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

/// Which measurements a trace may contradict. The fewer, the more points repeat the one before and are
/// dropped. Under a rest rule it is always `all`.
enum class Leniency { none, outside_long_runs, all };

/// The experiments' time points in one row. A step goes by the number of the point that it starts from.
struct Timeline {
  Timeline(const Problem& problem, const Space& space, int factor, Leniency leniency);

  struct Point {
    std::uint32_t experiment, index;
    bool first, last;
    bool repeats;  ///< It reads just as the point before, which is not the first.
  };
  enum class Role : std::uint8_t { hidden, measured, firm, clamped, control };
  struct Cell {
    Role role = Role::hidden;
    bool value = false;

    friend bool operator==(Cell, Cell) = default;
  };
  struct Observation {
    Literal reads;
    std::uint32_t point;
    Weight payment;
    std::optional<std::uint32_t> plateau;  ///< If it rests.
  };
  /// A readout's resting measurements in one experiment.
  struct Plateau {
    Literal reads;
    std::uint32_t point;  ///< The experiment's unmeasured last one.
  };

  std::size_t index(Node node, std::uint32_t point) const { return node * points.size() + point; }
  Cell cell(Node node, std::uint32_t point) const { return cells[index(node, point)]; }
  /// Whether the node has the starting value that all experiments share.
  bool shares_start(Node node, std::uint32_t point) const {
    const Role role = cell(node, point).role;
    return points[point].first && (role == Role::hidden || (role == Role::measured && starts_at_rest(rest)));
  }

  /// A trace that contradicts a firm measurement weighs at least this, or some other trace is better.
  Weight firm_weight = std::numeric_limits<Weight>::max();
  Rest rest;
  std::vector<Literal> resting_inputs;  ///< Under the start rule.
  std::vector<Plateau> plateaus;
  /// Under the end rule each experiment has one more, in which nothing is measured.
  std::vector<Point> points;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> spans;  ///< Each experiment's first and last point.
  std::vector<Cell> cells;
  MetaStates moves;  ///< The steps in which any network could give a node each value.
  std::vector<Observation>
      observations;  ///< Those that may be contradicted, by the node's rank, then by point.
};

/// All that the subtrees of one search share.
struct Setting {
  const Problem& problem;
  const Space& space;
  const Timeline& timeline;
  const FitOptions& options;
  Semantics semantics;
  bool observable = false;   ///< Enforce rule 3 of admissibility, which minimal networks meet by themselves.
  bool sized = false;        ///< Count the networks' literals.
  bool every_trace = false;  ///< Keep the traces that a trace of no more weight makes unnecessary.

  Weight size_price = 0;

  bool has_events() const { return semantics == Semantics::general || semantics == Semantics::asynchronous; }
};

}  // namespace boolfit::search
