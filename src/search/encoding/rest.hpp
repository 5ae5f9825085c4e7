#pragma once

#include "search/encoding/encoder.hpp"
#include "search/encoding/scenario.hpp"

namespace boolfit::search {

/// The rest rules: the resting state, and each experiment's outcome.
///
/// An experiment's last point is an unmeasured state z. A value *stays* if the outcome fixes it, and *lasts*
/// if the outcome has it; one is the negation of the other for the opposite value. Both need the function to
/// give the value from regulators that do the same. That may be circular only for a value that z has already,
/// since otherwise the node must first be updated.
class RestEncoder : public Encoder {
 public:
  explicit RestEncoder(Encoding& encoding);

  Lit lasts(Literal literal, std::uint32_t point);
  Lit stays(Literal literal, std::uint32_t point) { return ~lasts(!literal, point); }
  /// In the model in hand.
  Fate fate(const Timeline::Plateau& plateau);
  /// The literal that is true if the plateau's fate is at least this good.
  Lit at_least(const Timeline::Plateau& plateau, Fate fate);

  /// A goal: the function gives the value in every state of the outcome, or in some.
  Lit gives(Literal literal, std::uint32_t point, bool surely);

  Lit sees(Moment moment, Node target, Literal regulator);
  void unfold(Lit goal);

 private:
  struct OutcomeCell {
    Lit lasts[2] = {unmade, unmade}, gives[2][2] = {{unmade, unmade}, {unmade, unmade}};
  };
  /// An outcome in which the regulators that a function uses with both signs have given values.
  struct Cofactor {
    Moment moment;
    Mask values;  // Those of its regulators that hold.
  };

  OutcomeCell& outcome(Node node, std::uint32_t point) {
    return outcomes_[timeline_.points[point].experiment * space_.size() + node];
  }
  void unfold_outcome(Lit goal, Literal literal, std::uint32_t point);
  void unfold_gives(Lit goal, Literal literal, Moment moment);

  LargeVector<OutcomeCell> outcomes_;
  std::vector<Cofactor> cofactors_;
};

}  // namespace boolfit::search
