#pragma once

#include "boolfit/analysis/prediction.hpp"
#include "workflow/json.hpp"

/// A forecast's error beside the baselines', for `predict --test` and `assess`.
namespace boolfit::workflow {

/// A line for each, and a verdict.
std::string score_table(const Score& score);
/// Each RMSE by name, with the least of the baselines' as `baseline`.
Json score_json(const Score& score);

}  // namespace boolfit::workflow
