#pragma once

#include "boolfit/analysis/design.hpp"
#include "boolfit/workflow/study.hpp"

namespace boolfit::workflow {

struct DesignRequest : StudyRequest {
  PlanRequest plan;
  std::size_t set_size = 3;               ///< The most experiments to propose.
  std::string ranking_path, groups_path;  ///< Written as CSV if named.
};

struct DesignResult : StudyResult {
  Dataset plan;                   ///< The conditions that a Proposal refers to.
  std::vector<std::size_t> rows;  ///< Of the networks used, in the order of `design.groups`.
  std::size_t rivals = 0;         ///< The plausible networks that were compared besides.
  Design design;
};

/// Ranks the next experiments by how well they tell the networks apart.
DesignResult design(const DesignRequest& request, const Monitor& monitor = {});

std::string summary(const DesignResult& result);
std::string json(const DesignResult& result);

}  // namespace boolfit::workflow
