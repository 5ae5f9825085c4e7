#pragma once

#include "boolfit/search/fit.hpp"
#include "boolfit/workflow/inputs.hpp"

namespace boolfit::workflow {

struct Limits {
  unsigned threads = 0;  ///< 0: all cores.
  /// Seconds; 0: none. If it is not given, a search under a rest rule ends when its budget of work does.
  std::optional<double> time_limit;
  std::uint64_t max_states = FitOptions().max_states;
  std::uint64_t max_memory_mb = FitOptions().max_memory >> 20;
  /// See FitOptions. If it is not given, a report takes `report_work`.
  std::optional<std::uint64_t> max_work{};
};

/// What every workflow that weighs networks is asked. An empty member is not given.
struct FitRequest {
  ProblemRequest problem;
  std::optional<Semantics> semantics;
  std::optional<int> factor;
  std::optional<Weight> size_price;  ///< By default, default_size_price().
  std::uint64_t seed = 0;
  Limits limits;
  std::vector<std::string> command;  ///< The caller's arguments, for records and reports.
};

/// What every such workflow answers.
struct FitResult {
  Inputs inputs;
  Semantics semantics = Semantics::general;
  int factor = 0;
  Weight size_price = 0;
  bool price_from_data = false;
  Stop stop = Stop::none;  ///< Unless `none`, the result holds what was found until then.
  double seconds = 0;
};

/// The evidence that `identify` and `validate` give on request.
struct EvidenceRequest {
  std::string witness_path;  ///< For the certificate.
  std::string errors_path;   ///< For the contradicted measurements, as CSV.
  bool suspects = false;     ///< Find those measurements even if no file is named.
};

}  // namespace boolfit::workflow
