#pragma once

#include <array>
#include <bitset>
#include <span>

#include "boolfit/analysis/random.hpp"
#include "boolfit/search/fit.hpp"

/// Whether a goal comes to hold for good, for many sets of clamps side by side.
namespace boolfit::fate {

inline constexpr std::size_t batch_size = 256;
/// One bit for each set of clamps.
using Sets = std::bitset<batch_size>;
/// By node and value, the sets in which the node may have that value.
using Rails = std::vector<std::array<Sets, 2>>;

struct Gate {
  Node node = 0;
  Function function;  ///< A constant has no term, or an empty one.

  friend auto operator<=>(const Gate&, const Gate&) = default;
};

/// The part of a network that leads to a goal. Networks with equal circuits have the same fate.
struct Circuit {
  Circuit(const Network& network, const State& from, std::span<const Literal> condition,
          std::vector<Literal> wanted);

  std::vector<Literal> goal;
  std::vector<Literal> start;  ///< Of every node that matters.
  std::vector<Gate> gates;     ///< Those that can move, regulators first where loops allow.
  /// Nodes that lead to a kept node which does not settle. Nothing is proved of a set that clamps one.
  std::vector<Node> fragile;

  friend auto operator<=>(const Circuit&, const Circuit&) = default;
};

struct Verdicts {
  Sets works, open;  ///< The others are proved to fail.
};

/// Argues from trap spaces, which settles most sets without visiting states.
class Batch {
 public:
  explicit Batch(Node nodes) : clamps_(nodes), may_(nodes), free_(nodes, ~Sets()) {}

  std::size_t size() const { return size_; }
  void add(std::span<const Literal> clamps);
  void clear();
  Verdicts judge(const Circuit& circuit, Semantics semantics);
  /// For each node, whether the first set leaves it a way to leave its starting value.
  State movable(const Circuit& circuit);
  Sets touching(std::span<const Node> nodes) const;

 protected:
  void begin(const Circuit& circuit);
  /// Updates the node in those of `sets` in which its function can give only one value. Returns those.
  Sets update(const Gate& gate, const Sets& sets);
  void grow(const Circuit& circuit);
  bool narrow(const Circuit& circuit);
  /// Grows the states in hand to trap spaces, and says what those settle. It leaves the values that an
  /// attractor which meets the goal may have.
  Verdicts trap(const Circuit& circuit, const Sets& sets);

  Rails clamps_, may_;
  std::vector<Sets> free_;

 private:
  std::array<Sets, 2> image(const Gate& gate) const;
  void narrow_regulators(const Gate& gate);
  Sets refute(const Circuit& circuit, Sets open);
  void orbit(const Circuit& circuit, Verdicts& verdicts);

  std::size_t size_ = 0;
};

/// Settles one set at a time, with a random walk in each bit. A walk updates single nodes, so it suits every
/// semantics but the synchronous one.
///
/// A walk may start from many states at once, with the nodes in which they differ at both values. It then
/// makes only updates that give the same value in all of them. Nothing leaves an attractor, so if walks that
/// start from all states of a subspace lead out of it, it holds no attractor.
class Walkers : Batch {
 public:
  /// Keeps a reference to `circuit`.
  Walkers(const Circuit& circuit, Node nodes);

  /// Empty if the walks prove nothing.
  std::optional<bool> decide(std::span<const Literal> clamps);
  /// The updates of a node made so far, roughly: a measure of time that repeats exactly.
  std::uint64_t work() const { return work_; }

 private:
  void walk(int rounds);
  std::vector<Sets> cover();
  bool leads_out(std::size_t walker, int rounds);
  bool leads_to_goal(int rounds);

  const Circuit& circuit_;
  std::vector<Node> pivots_;  ///< Every loop has one. Those in the most loops come first.
  Random random_{0};
  std::uint64_t work_ = 0;
};

/// Settles one set by visiting the states that it can reach. Empty if that takes more than `steps`.
std::optional<bool> explore(const Circuit& circuit, std::span<const Literal> clamps, Node nodes,
                            Semantics semantics, std::uint64_t steps);

}  // namespace boolfit::fate
