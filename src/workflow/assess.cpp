#include "boolfit/workflow/assess.hpp"

#include <fmt/core.h>

#include "workflow/assessment_record.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"

namespace boolfit::workflow {

AssessResult assess(const AssessRequest& request, const Monitor& monitor) {
  check_fit(request);
  check_shard(request.shard);
  check_range("--shuffles", request.shuffles, 0, 1e5);
  check_range("--resamples", request.resamples, 0, 1e5);
  Job job(monitor, request.limits.time_limit);
  AssessResult result;
  result.inputs = load_problem(request.problem, job.flag(), request.factor);
  const Problem& problem = result.inputs.problem;
  AssessOptions options;
  static_cast<FitOptions&>(options.search) = settle_options(request, result, job);
  options.search.shard = request.shard.value_or(Shard());
  options.shuffles = request.shuffles;
  options.resamples = request.resamples;
  options.progress = [&](std::size_t done, std::size_t fits) {
    if (job.report_due())
      job.report({"fitting resampled and shuffled data", {}, {}, static_cast<double>(done), fits});
  };
  Outputs outputs(result.inputs.paths());
  ListFiles files{outputs.open(request.edges_path)};
  files.record = outputs.open_beside(files.networks, record_suffix);
  job.start(result.inputs.summary);

  result.assessment = boolfit::assess(problem, options);
  job.throw_if_stopping();
  result.seconds = job.seconds();
  Json record = begin_record(assessment_format, request, result, {});
  record["options"]["shuffles"] = request.shuffles;
  record["options"]["resamples"] = request.resamples;
  if (const auto& shard = request.shard)
    record["shard"] = {{"part", shard->index + 1}, {"of", shard->count}, {"nodes", problem.pkn.names()}};
  result.record = publish(files, result.assessment, problem.pkn, std::move(record));
  return result;
}

std::string summary(const AssessRequest& request, const AssessResult& result) {
  std::string text = price_line(result);
  if (request.shard && request.shard->count > 1)
    text += fmt::format("\nPart {} of {} is done; `boolfit merge` gives the answers from all of them.\n",
                        request.shard->index + 1, request.shard->count);
  else
    text += assessment_summary(result.assessment, result.inputs.problem.pkn);
  if (!request.edges_path.empty()) text += fmt::format("\nWrote {}\n", request.edges_path);
  return text;
}

}  // namespace boolfit::workflow
