#pragma once

#include "boolfit/analysis/compare.hpp"
#include "boolfit/workflow/variants.hpp"

namespace boolfit::workflow {

/// `problem.data` is the first data set.
struct CompareRequest : VariantRequest {
  std::vector<Input> others;
  std::vector<std::string> cell_lines;  ///< In place of `others`: those of `problem.data` to compare.
};

/// `inputs.problem` has the experiments of all data sets.
struct CompareResult : VariantResult {
  std::vector<std::string> names;
  std::vector<Problem> problems;
  Comparison found;
};

/// Finds what one network for all data sets costs, and the fewest functions that must differ.
CompareResult compare(const CompareRequest& request, const Monitor& monitor = {});

std::string summary(const CompareResult& result);
std::string json(const CompareResult& result);

}  // namespace boolfit::workflow
