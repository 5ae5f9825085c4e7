#pragma once

#include "boolfit/analysis/conditions.hpp"
#include "boolfit/workflow/request.hpp"

/// What `report`, `predict` and `design` have in common. A partial answer of theirs would be of no use, so
/// they throw Cancelled when they are stopped, and write nothing.
namespace boolfit::workflow {

/// A problem and networks that were learned from it. Their record supplies the options that are not given.
struct StudyRequest : FitRequest {
  NetworksRequest networks;
};

struct StudyResult : FitResult {
  Family networks;
  std::vector<std::string> claims;  ///< Sentences: what is proved of the networks, and which were used.
};

/// The conditions to consider, and the networks to run under them.
struct PlanRequest {
  std::vector<std::string>
      conditions;  ///< Such as `egf+meki`. By default, all unmeasured ones in the budget.
  Budget budget;
  std::vector<std::string> stimuli, inhibitors, measured;  ///< Nodes besides the data's.
  std::size_t sample = 100'000;                            ///< The most networks to use; 0: all.
};

}  // namespace boolfit::workflow
