#pragma once

#include "boolfit/workflow/identify.hpp"

namespace boolfit::workflow {

/// The paper's procedure, so it has no rest rule and no price. Candidates need not be admissible.
struct MseRequest : SearchRequest {
  bool check_exact = false;
};

/// A weight with the RMSE of one trace that has it.
struct BestFit {
  std::optional<Weight> weight;
  double rmse = 0;
  bool proved = false;
};

struct MseResult : FitResult {
  double least_rmse = 0;  ///< That of the binarised data.
  BestFit permissive;
  std::optional<BestFit> exact;
  std::string record;  ///< JSON.
};

/// Finds the least error that any network reaches.
MseResult mse(const MseRequest& request, const Monitor& monitor = {});

/// The lines that caspots prints.
std::string summary(const MseResult& result);

}  // namespace boolfit::workflow
