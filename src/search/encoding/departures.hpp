#pragma once

#include "search/encoding/encoder.hpp"

namespace boolfit::search {

/// Under the start rule, why a node leaves its resting value at some time of an experiment or in its outcome.
///
/// Its function gave the resting value, so a regulator in use has left its own first, and so on back to a
/// treatment. That follows from the trace, but only after trying each step and each entry of the truth table.
class DepartureEncoder : public Encoder {
 public:
  explicit DepartureEncoder(Encoding& encoding);

  /// `goal` gives a node this value at a point, or in the outcome that follows it.
  void link(Lit goal, Literal gives, std::uint32_t point);

  Lit sees(Moment moment, Literal regulator);
  void unfold(Lit goal);

 private:
  /// Goals, by value: the node takes it in place of its resting value; it has it at some time.
  struct Course {
    Lit departs[2] = {unmade, unmade}, visits[2] = {unmade, unmade};
  };

  Course& course(Node node, std::uint32_t first) {
    return courses_[timeline_.points[first].experiment * space_.size() + node];
  }
  /// An experiment goes by its first point.
  Lit departs(Literal gives, std::uint32_t first);
  void require_cause(Lit goal, Literal gives, std::uint32_t first);

  LargeVector<Course> courses_;
};

}  // namespace boolfit::search
