#pragma once

#include "boolfit/analysis/ensemble.hpp"
#include "boolfit/report/report.hpp"
#include "boolfit/workflow/study.hpp"
#include "workflow/job.hpp"

namespace boolfit::workflow {

/// The run of `identify` or `validate` that made a list.
struct Origin {
  std::vector<std::string> command;
  std::string version;
};

struct Study {
  FitOptions options;
  std::optional<Origin> origin;  ///< Only if the record is that of these networks and this problem.
  Standing standing{};           ///< Likewise, and only under the recorded options.
};

/// Checks the request, and loads the inputs, the networks and the claims into `result`.
Study load_study(const StudyRequest& request, StudyResult& result, const Job& job);

void check_plan(const PlanRequest& request);
Dataset make_plan(const PlanRequest& request, const Inputs& inputs);

/// Adds claims to `result` on what was sampled or left out.
Ensemble draw_ensemble(const PlanRequest& request, StudyResult& result, const FitOptions& options, Job& job);

/// For ForecastOptions::progress.
std::function<void(std::size_t, std::size_t)> kinetics_progress(Job& job);

/// The price and the claims, a line each.
std::string study_summary(const StudyResult& result);

}  // namespace boolfit::workflow
