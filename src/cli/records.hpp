#pragma once

#include "boolfit/search/identify.hpp"
#include "cli/inputs.hpp"
#include "cli/verdicts.hpp"

/// The JSON object that `--json` prints and that is stored beside a networks file; see docs/records.md.
namespace boolfit::cli {

inline constexpr const char* record_suffix = ".json";

/// What the record of any command says.
struct RunFacts {
  const Inputs& inputs;
  const ProblemOptions& reading;
  const NetworksOptions& networks;
  double seconds = 0;
  bool stopped = false;
  std::optional<Shard> shard{};
  /// The committed networks file of a shard, whose digest ties the two together.
  const OutputFile* part = nullptr;
  const Suspects* suspects = nullptr;
  std::optional<std::size_t> certified{};
};

std::string identify_record(const RunFacts& run, const IdentifyOptions& options, const Identification& result,
                            bool statistics);
std::string validate_record(const RunFacts& run, const FitOptions& options, const Validation& validation);

/// A weight with the RMSE of one trace that has it.
struct BestFit {
  std::optional<Weight> weight;
  double rmse = 0;
  bool proved = false;
};

std::string mse_record(const RunFacts& run, const IdentifyOptions& options, const BestFit& permissive,
                       const std::optional<BestFit>& exact);

}  // namespace boolfit::cli
