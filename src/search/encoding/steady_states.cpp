#include "search/encoding/encoding.hpp"

namespace boolfit::search {

SteadyStateEncoder::SteadyStateEncoder(Encoding& encoding) : Encoder(encoding) {
  const auto& fixpoints = instance_.problem.constraints.fixpoints;
  for (std::uint32_t fixpoint = 0; fixpoint < fixpoints.size(); ++fixpoint) {
    for (Node node = 0; node < space_.size(); ++node) {
      if (fixpoint == 0) constants_.push_back(encoding.new_literal());
      values_.push_back(encoding.new_goal({Meaning::Kind::steady, node, fixpoint}));
      solver_->make_goal(~values_.back());
      solver_->insist_on(values_.back());
    }
    for (const auto& [node, value] : fixpoints[fixpoint])
      solver_->add_clause({with_value(steady(node, fixpoint), value)});
  }
}

void SteadyStateEncoder::unfold(Lit goal) {
  const auto [kind, node, fixpoint] = encoding_->meaning(goal);
  const Lit agrees = encoding_->new_literal(), has_function = functions().has_function(node);
  functions().require_value(agrees, node, {Moment::fixpoint, fixpoint}, positive(goal));
  solver_->entail(goal, {~has_function, agrees});
  if (!space_.input[node])
    solver_->entail(goal, {with_value(constants_[node], positive(goal)), has_function});
}

}  // namespace boolfit::search
