#pragma once

#include "boolfit/search/fit.hpp"
#include "cli/inputs.hpp"
#include "cli/run_control.hpp"

namespace boolfit::cli {

/// `--witness` and `--errors`.
struct EvidenceArguments {
  void declare(Parser& parser);

  std::string witness_path, errors_path;
};

/// Weighs each network, showing progress. With a file, writes their certificate there, numbering the rows
/// from `first_row`.
std::vector<Fit> weigh(const Inputs& inputs, const Family& networks, const FitOptions& options, bool quiet,
                       OutputFile* certificate = nullptr, std::size_t first_row = 0);

/// The least known weight.
std::optional<Weight> least_weight(const std::vector<Fit>& fits);

/// A table with a row for each measurement.
std::string suspects_csv(const Suspects& suspects, const Problem& problem);
/// The first few, for the summary.
std::string suspects_summary(const Suspects& suspects, const Problem& problem);

}  // namespace boolfit::cli
