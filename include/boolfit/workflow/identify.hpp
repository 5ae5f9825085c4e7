#pragma once

#include "boolfit/search/identify.hpp"
#include "boolfit/workflow/request.hpp"

namespace boolfit::workflow {

/// Which networks compete. The members are those of IdentifyOptions.
struct SearchRequest : FitRequest {
  std::size_t max_clause_length = 0;
  bool fully_controllable = true;
  std::optional<Weight> force_weight;
  std::optional<std::size_t> force_size;
  NetworksRequest candidates;  ///< If given, only these.
};

struct IdentifyRequest : SearchRequest {
  FamilyKind family = FamilyKind::subset;
  Weight weight_tolerance = 0;
  std::size_t mincard_tolerance = 0;
  /// At most one of them. With none, up to 100,000 are listed; but a count with no file to list into lists
  /// one.
  std::optional<std::size_t> limit, sample, diverse;
  bool count = false, true_positives = false;
  std::optional<Shard> shard;
  bool statistics = false;    ///< Put the search's counters into the record.
  bool resting_state = true;  ///< Fit the first network once more, to find its resting state.
  EvidenceRequest evidence;
  /// Files to write, if named. The record goes beside the networks.
  std::string networks_path, frequencies_path, report_path;
};

struct IdentifyResult : FitResult {
  Identification found;
  /// Whether the listed networks are proved minimal. Empty for the family `all`, which does not ask it.
  std::optional<bool> minimal;
  std::size_t limit = 0;               ///< The most networks that were to be listed.
  std::optional<State> resting_state;  ///< In a best fit of the first network.
  std::optional<Suspects> suspects;
  std::optional<std::size_t> certified;  ///< The networks that the certificate covers.
  std::optional<std::size_t> dropped;    ///< The candidates that are not admissible or break a constraint.
  std::string edges_path;                ///< After compression, the table of the original edges, if written.
  std::vector<std::string> warnings;     ///< What the report lacks.
  std::string record;                    ///< JSON.

  /// The networks with their record, for the next workflow.
  NetworksRequest list() const;
};

/// Finds the networks that fit best. A run that is stopped returns, and writes, what it has.
IdentifyResult identify(const IdentifyRequest& request, const Monitor& monitor = {});

/// What was found and what is proved, and the first network as formulas.
std::string summary(const IdentifyRequest& request, const IdentifyResult& result);
/// Its sentence on the list, if that is short of the family and was not asked to be; otherwise empty.
std::string shortfall(const IdentifyRequest& request, const IdentifyResult& result);
std::string summary(const Statistics& statistics);

}  // namespace boolfit::workflow
