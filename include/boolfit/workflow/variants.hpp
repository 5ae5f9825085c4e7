#pragma once

#include "boolfit/workflow/request.hpp"

/// What `suggest` and `compare` have in common. They throw Cancelled when they are stopped, and write
/// nothing.
namespace boolfit::workflow {

struct VariantRequest : FitRequest {
  std::size_t max_clause_length = 0;
  bool fully_controllable = true;
  double effort = 1;               ///< Scales the budget of each exact search; 0: go on to the proofs.
  std::optional<Weight> evidence;  ///< By default, default_evidence().
  std::string output_path;         ///< If named, the findings are written there as CSV.
};

struct VariantResult : FitResult {
  Weight evidence = 0;
};

}  // namespace boolfit::workflow
