#pragma once

#include <cstdint>
#include <vector>

#include "boolfit/dynamics/reachability.hpp"
#include "boolfit/model/semantics.hpp"

namespace boolfit {

/// A network of at most 16 nodes under one experiment's clamps, with its states packed into words.
struct SmallNetwork {
  static constexpr std::size_t most_nodes = 16;
  using Packed = std::uint32_t;
  struct Term {
    Packed target, tested, values;
    friend auto operator<=>(const Term&, const Term&) = default;
  };

  std::size_t size = 0;
  Packed movable = 0;  ///< The nodes with a function, which the clamps may have left without terms.
  std::vector<Term> terms;
};

/// From each state, the least cost of the time points that are still to come. States are explored on demand.
///
/// A state's costs form a row of lanes: one for each point by payment, then one for each by points missed.
/// Mutually reachable states share a row, which follows from the rows of the states that they lead to.
class Landscape {
 public:
  using Packed = SmallNetwork::Packed;
  using Cost = std::int32_t;
  /// What a node pays at a point for not having a value.
  struct Charge {
    std::size_t point, node;
    bool value;
    Cost payment;
    bool excused;  ///< Otherwise the point is missed.
  };
  /// A state whose row is not known yet.
  struct Open {
    Packed state;
    std::uint32_t first_successor;
  };

  /// Thrown past the limits, after which it must be reset.
  struct Overrun : std::exception {};
  ReachabilityLimits limits;

  void reset(const SmallNetwork& network, Semantics semantics, std::size_t points,
             const std::vector<Charge>& charges);
  /// The cost of `state` itself at a lane's point.
  Cost own_cost(Packed state, std::size_t lane) const {
    return low_[(state & 255) * lanes_ + lane] + high_[(state >> 8) * lanes_ + lane];
  }
  /// The least cost of the points from the lane's on, if `state` was the one before.
  Cost cost_from(Packed state, std::size_t lane);
  /// The least payment for `point` and those after it, if `state` is the one at `point`.
  Cost payment_at(Packed state, std::size_t point);
  /// The states that lead from `state` to a best one for `point`, less the first.
  std::vector<Packed> best_way(Packed state, std::size_t point);

 private:
  template <class Visit>
  void for_each_successor(Packed state, const Visit& visit) const;
  void explore(Packed origin);
  void close_component(std::size_t first);

  SmallNetwork network_;
  Semantics semantics_ = Semantics::general;
  std::size_t points_ = 0, lanes_ = 0, row_count_ = 0, transitions_ = 0;
  std::vector<std::uint16_t> images_;  // By state, its functions' values.
  std::vector<Packed> loops_;          // The network's strongly connected parts of several nodes.
  std::vector<Cost> low_, high_, rows_;
  // By state: 0 if unseen, its height on `open_` plus 1, or the complement of where its row begins.
  std::vector<std::int32_t> marks_;
  struct Frame {
    std::uint32_t height, next, end;
    std::int32_t lowest;
  };
  std::vector<Open> open_;
  std::vector<Frame> frames_;
  std::vector<Packed> successors_;
  std::vector<Cost> least_;
};

}  // namespace boolfit
