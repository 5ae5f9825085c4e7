#pragma once

#include "boolfit/workflow/study.hpp"
#include "command.hpp"

namespace boolfit {
struct Shard;
namespace workflow {
struct SearchRequest;
}
}  // namespace boolfit

/// The arguments that several commands take. The workflows check their values.
namespace boolfit::cli {

/// Declares PKN and DATA, so call it before declaring later positional arguments.
void declare(Parser& parser, workflow::ProblemRequest& request);
/// `name` is `NETWORKS` for a positional argument, or `--networks`. Adds `--range-from` and `--range-length`.
Option declare(Parser& parser, workflow::NetworksRequest& request, const std::string& name,
               const std::string& help);
/// With the problem's arguments.
void declare(Parser& parser, workflow::FitRequest& request);
void declare(Parser& parser, workflow::SearchRequest& request, const std::string& candidates_help);
void declare(Parser& parser, workflow::StudyRequest& request);
void declare(Parser& parser, workflow::PlanRequest& request);
void declare(Parser& parser, workflow::EvidenceRequest& request);
void declare(Parser& parser, std::optional<Shard>& shard);
template <class Seconds>
void declare_time_limit(Parser& parser, Seconds& seconds) {
  parser.add("--time-limit", seconds, "Stop after this many seconds, with exit status 3; 0: never");
}
void declare_admissibility(Parser& parser, std::size_t& max_clause_length, bool& fully_controllable);
/// The half of that which `check` takes.
void declare_controllability(Parser& parser, bool& fully_controllable);

}  // namespace boolfit::cli
