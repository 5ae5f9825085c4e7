#pragma once

#include "boolfit/analysis/assessment.hpp"
#include "boolfit/workflow/request.hpp"

namespace boolfit::workflow {

struct AssessRequest : FitRequest {
  std::size_t shuffles = AssessOptions().shuffles, resamples = AssessOptions().resamples;
  std::optional<Shard> shard;
  std::string
      edges_path;  ///< If named, each edge's support is written there as CSV, and the record beside it.
};

struct AssessResult : FitResult {
  Assessment assessment;
  std::string record;  ///< JSON.
};

/// Finds how far the networks that these data give can be trusted. Throws Cancelled if it is stopped.
AssessResult assess(const AssessRequest& request, const Monitor& monitor = {});

std::string summary(const AssessRequest& request, const AssessResult& result);

}  // namespace boolfit::workflow
