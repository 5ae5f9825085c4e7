#pragma once

#include "boolfit/model/diagnosis.hpp"
#include "boolfit/workflow/inputs.hpp"

namespace boolfit::workflow {

struct CheckRequest {
  ProblemRequest problem;
  bool fully_controllable = true;
  double time_limit = 0;  ///< Seconds; 0: none.
};

struct CheckResult {
  Inputs inputs;
  Diagnosis diagnosis;
  Weight least_weight = 0;  ///< No network weighs less, at the default factor.
};

/// Reads a problem, and finds what can be said of it without a search. Throws Cancelled if it is stopped.
CheckResult check(const CheckRequest& request, const Monitor& monitor = {});

/// Long lists are cut unless `whole`.
std::string summary(const CheckResult& result, bool whole = false);
std::string json(const CheckResult& result);

}  // namespace boolfit::workflow
