#pragma once

#include "boolfit/analysis/assessment.hpp"
#include "boolfit/search/identify.hpp"
#include "boolfit/workflow/inputs.hpp"
#include "boolfit/workflow/verdicts.hpp"

namespace boolfit::workflow {

struct MergeRequest {
  /// The lists that the shards of one `identify`, `validate` or `assess` made, with their records. Files that
  /// only accompany one of them are passed over, since a pattern such as `parts/*` names those too.
  std::vector<NetworksRequest> parts;
  std::string networks_path;         ///< If named, the file to write. The record goes beside it.
  std::vector<std::string> command;  ///< The caller's arguments, for the record.
};

struct MergeResult {
  std::size_t parts = 0;
  Pkn pkn;  ///< The nodes' names, without edges.
  Family networks;
  std::optional<Weight> score, weight;
  bool complete = false;                 ///< From `identify`: the list is the whole family.
  std::optional<BigCount> family_size;   ///< If the parts were counted.
  std::optional<Validation> validation;  ///< From `validate`.
  std::optional<Assessment> assessment;  ///< From `assess`, which lists no networks.
  std::string record;                    ///< JSON.
};

/// Throws InputError for any set but all the finished parts of one run, and Cancelled when stopped.
MergeResult merge(const MergeRequest& request, const Monitor& monitor = {});

std::string summary(const MergeRequest& request, const MergeResult& result);

}  // namespace boolfit::workflow
