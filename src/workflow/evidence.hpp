#pragma once

#include "boolfit/search/identify.hpp"
#include "boolfit/workflow/request.hpp"
#include "boolfit/workflow/verdicts.hpp"
#include "workflow/job.hpp"

/// Weighing given networks, and what that shows.
namespace boolfit::workflow {

/// Weighs each network, reporting progress. With a file, writes their certificate there, numbering the rows
/// from `first_row`.
std::vector<Fit> weigh(const Inputs& inputs, const Family& networks, const FitOptions& options, Job& job,
                       OutputFile* certificate = nullptr, std::size_t first_row = 0);

/// The verdicts that the fits alone give: a network whose weights agree is a true positive so far. `stopped`
/// says that the work was cancelled, which explains any missing permissive weight.
std::vector<Judgement> judge(const Problem& problem, const Family& networks, const std::vector<Fit>& fits,
                             std::size_t first_row, bool stopped);

/// The search, reporting progress.
Identification search_networks(const Problem& problem, IdentifyOptions options, Job& job);

/// A table with a row for each measurement.
std::string suspects_csv(const Suspects& suspects, const Problem& problem);
/// The first few, for the summary.
std::string suspects_summary(const Suspects& suspects, const Problem& problem);

}  // namespace boolfit::workflow
