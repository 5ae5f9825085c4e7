#pragma once

#include "search/encoding/encoder.hpp"

namespace boolfit::search {

/// The steady states that the unclamped network must have.
class SteadyStateEncoder : public Encoder {
 public:
  explicit SteadyStateEncoder(Encoding& encoding);

  Lit sees(Moment moment, Literal regulator) const {
    return with_value(steady(regulator.node, moment.index), regulator.value);
  }
  void unfold(Lit goal);

 private:
  Lit steady(Node node, std::uint32_t fixpoint) const { return values_[fixpoint * space_.size() + node]; }

  std::vector<Lit> values_;
  std::vector<Lit> constants_;  // By node: its value in all steady states, if it has no function.
};

}  // namespace boolfit::search
