#pragma once

#include <map>

#include "search/encoding/encoder.hpp"

namespace boolfit::search {

/// Bounds on how often a node can turn during an experiment, under the exact semantics.
///
/// Between two turns of a node, some regulator turns the way of the second. So without a feedback loop, a
/// readout turns only as often as the nodes upstream have turns stored in their starting values. Events imply
/// that too, but only after trying every way to spread the turns over the steps.
class TurnEncoder : public Encoder {
 public:
  explicit TurnEncoder(Encoding& encoding);

  /// A goal: in the experiment that starts at point `first`, so many turns give a node a value.
  struct Tally {
    /// In place of a regulator: the node's own turns. With `times` 0: it has the value at some time.
    static constexpr std::uint32_t own = ~0U;

    Literal gives;
    std::uint32_t first, times;
    std::uint32_t regulator;  ///< The turns are those of this and the later regulators, towards that value.

    friend auto operator<=>(const Tally&, const Tally&) = default;
  };

  const std::vector<Tally>& tallies() const { return tallies_; }

  Lit sees(Moment moment, Literal regulator);
  void unfold(Lit goal);

 private:
  Lit tally(const Tally& wanted);
  Lit turns(Literal gives, std::uint32_t first, std::uint32_t times);
  Lit pushes(Literal gives, std::uint32_t first, std::uint32_t times, std::uint32_t regulator = 0);
  void count_measured_turns(Node readout, std::uint32_t first, std::uint32_t last);
  void unfold_turns(Lit goal, Literal gives, std::uint32_t first, std::uint32_t times);
  void unfold_pushes(Lit goal, const Tally& what);

  std::vector<Tally> tallies_;
  std::map<Tally, Lit> goals_;
};

}  // namespace boolfit::search
