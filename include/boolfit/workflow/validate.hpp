#pragma once

#include "boolfit/search/identify.hpp"
#include "boolfit/workflow/request.hpp"
#include "boolfit/workflow/verdicts.hpp"

namespace boolfit::workflow {

/// The list's record supplies the rules, the price, the factor and the four members that say what the
/// optimum is, where they are not given.
struct ValidateRequest : FitRequest {
  NetworksRequest networks;
  std::optional<Weight> weight_tolerance;
  std::optional<Weight> force_weight;  ///< Takes the place of the optimum.
  std::optional<std::size_t> max_clause_length;
  std::optional<bool> fully_controllable;
  double optimum_time = 10;  ///< The most seconds to spend on finding the optimum; 0: any.
  std::optional<Shard> shard;
  EvidenceRequest evidence;
  /// Files to write, if named: the true positives with a record, every verdict, and the closing line.
  std::string networks_path, table_path, tee_path;
};

/// The least permissive score of any admissible network, as far as it is known.
struct Optimum {
  Weight bound = 0;
  std::optional<Weight> found;
  bool forced = false;
};

struct ValidateResult : FitResult {
  Validation validation;
  std::optional<Optimum> optimum;  ///< Empty if no verdict depends on it.
  Family true_positives;
  std::optional<Suspects> suspects;
  std::string record;  ///< JSON.
};

/// Weighs each network under the permissive bound and under the semantics asked for.
ValidateResult validate(const ValidateRequest& request, const Monitor& monitor = {});

/// The table of verdicts and what follows from it, without the closing line.
std::string summary(const ValidateResult& result);

}  // namespace boolfit::workflow
