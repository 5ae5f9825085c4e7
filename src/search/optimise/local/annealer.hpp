#pragma once

#include <random>

#include "search/optimise/local/simulator.hpp"

namespace boolfit::search {

/// Simulated annealing over admissible networks and the timing of their traces.
class Annealer {
 public:
  Annealer(const Instance& instance, Simulator& simulator, const Schedule& schedule, std::uint64_t seed);

  /// Tries so many edits, and accepts one that raises the score by d with probability exp(-d / temperature).
  void run(std::uint64_t edits, double temperature);
  /// Gives the readout at this position, counted from upstream, the best of a few edits. Doing so for each is
  /// the quick way to a first network. Returns false past the last.
  bool construct(std::size_t position);
  /// Whether the network in hand obeys admissibility rule 4, which a loaded one may not.
  bool admissible();
  std::uint64_t edits() const { return edits_; }

 private:
  std::size_t below(std::size_t bound) { return static_cast<std::size_t>((random_() >> 32) * bound >> 32); }
  Mask any_of(Mask bits);
  Mask any_literal(Node node) { return bit(below(space_.regulators[node].size())); }

  void try_edit(bool edited, double temperature);
  bool edit_function(Node node);
  void mutate(Node node, Terms& terms);
  bool set_function(Node node, Terms terms, int depth);
  bool supply(Node node, int depth);
  bool edit_timing();
  Node suspect_readout();
  Node wander_upstream(Node node);
  bool controllable();
  bool driven(Node node);

  const Instance& instance_;
  const Space& space_;
  Simulator& simulator_;
  const Schedule& schedule_;
  std::mt19937_64 random_;
  std::vector<Node> readouts_, rewired_, frontier_;
  std::vector<std::uint64_t> visits_;
  std::uint64_t visit_ = 0, edits_ = 0;
};

}  // namespace boolfit::search
