#pragma once

#include <span>

#include "boolfit/analysis/random.hpp"
#include "boolfit/model/problem.hpp"
#include "boolfit/search/fit.hpp"

namespace boolfit {

/// One bit for each well of a plate.
using Wells = std::uint64_t;
/// By node, the wells in which it is on.
using PlateState = std::vector<Wells>;

/// Up to 64 conditions side by side, so that one pass over a function evaluates it in all of them.
class Plate {
 public:
  static constexpr std::size_t capacity = 64;

  Plate(std::span<const Experiment> conditions, Node node_count, int factor);

  std::size_t size() const { return size_; }
  Wells wells() const { return size_ == capacity ? ~Wells{0} : (Wells{1} << size_) - 1; }
  Wells unclamped(Node node) const { return unclamped_[node]; }
  /// A node starts at its clamp, else as measured at the condition's first point, else as in `otherwise`.
  PlateState start(const State& otherwise) const;

 private:
  std::size_t size_;
  std::vector<Wells> unclamped_, known_, values_;
};

/// Condition `i` is in well `i % 64` of plate `i / 64`.
std::vector<Plate> fill_plates(std::span<const Experiment> conditions, Node node_count, int factor);

State state_in_well(const PlateState& state, std::size_t well);

/// One random run of a network in every well. The wells share the order of updates, and each alone is a
/// proper run. Time is counted in rounds: in one round each node is updated once, on average.
class PlateRun {
 public:
  PlateRun(const Network& network, const Plate& plate, const State& start);

  /// Under `permissive` it runs as under `general`.
  void advance_to(double round, Semantics semantics, Random& random);
  /// A random share of the nodes, up to half, gets no more updates. The run is then no synchronous one.
  void hold_back(Random& random);
  const PlateState& state() const { return state_; }
  /// The wells in which the node has changed so far.
  Wells changed(Node node) const { return changed_[node]; }

 private:
  Wells pending(Node node) const;
  void flip(Node node, Wells wells);

  const Network& network_;
  const Plate& plate_;
  std::vector<Node> movers_;
  PlateState state_;
  std::vector<Wells> changed_;
  double round_ = 0;
};

/// What a network allows from the start, whatever the order of updates.
struct Outlook {
  Outlook(const Network& network, const Plate& plate, const State& start);

  /// By node. Outside `may_change` it provably keeps its starting value. Outside `may_end[v]` it provably
  /// leaves v for good, as long as no node waits forever for its update.
  std::vector<Wells> may_change, may_end[2];
};

}  // namespace boolfit
