#include "boolfit/workflow/mse.hpp"

#include <fmt/core.h>

#include "workflow/evidence.hpp"
#include "workflow/options.hpp"
#include "workflow/records.hpp"

namespace boolfit::workflow {
namespace {

BestFit best_of_all(const Problem& problem, IdentifyOptions options, Job& job) {
  options.limit = 1;
  const Identification found = search_networks(problem, options, job);
  if (!found.rmse) return {{}, 0, found.complete};
  return {found.weight, *found.rmse, found.optimal};
}

BestFit best_of(const Family& networks, const Inputs& inputs, const FitOptions& options, Job& job) {
  const std::vector<Fit> fits = weigh(inputs, networks, options, job);
  const Validation validation(judge(inputs.problem, networks, fits, 0, job.stopping()), 0);
  const Judgement* best = validation.best();
  if (!best) return {{}, 0, !validation.count(Verdict::undecided)};
  return {best->weight, best->rmse.value_or(0), validation.best_proved()};
}

Json best_json(const BestFit& best) {
  return {{"weight", to_json(best.weight)},
          {"rmse", best.weight ? Json(best.rmse) : Json()},
          {"optimal", best.proved}};
}

}  // namespace

MseResult mse(const MseRequest& request, const Monitor& monitor) {
  check_search(request);
  if (request.size_price > 0)
    throw OptionError("mse is the paper's procedure, so --size-price can only be 0");
  Job job(monitor, request.limits.time_limit);
  MseResult result;
  result.inputs = load_problem(without_rest(request.problem, "mse"), job.flag(), request.factor);
  const Family networks = request.candidates ? load_networks(request.candidates, result.inputs) : Family();
  const IdentifyOptions options = search_options(request, result, job);
  job.start(result.inputs.summary);

  const auto best_under = [&](Semantics semantics) {
    IdentifyOptions stage = options;
    stage.semantics = semantics;
    return request.candidates ? best_of(networks, result.inputs, stage, job)
                              : best_of_all(result.inputs.problem, stage, job);
  };
  result.least_rmse = least_rmse(result.inputs.problem.data, options.factor);
  result.permissive = best_under(Semantics::permissive);
  if (request.check_exact) result.exact = best_under(options.semantics);
  if (!result.permissive.proved || (result.exact && !result.exact->proved)) result.stop = job.cause();
  result.seconds = job.seconds();

  Json record = begin_record("boolfit-mse", request, result, request.candidates.range);
  add_search_options(record, options);
  record["permissive"] = best_json(result.permissive);
  if (result.exact) record["exact"] = best_json(*result.exact);
  result.record = record_text(record);
  return result;
}

std::string summary(const MseResult& result) {
  const BestFit& permissive = result.permissive;
  const std::optional<BestFit>& exact = result.exact;
  const double discrete = result.least_rmse;
  std::string text = fmt::format("MSE_discrete = {:.12g}\n", discrete);
  if (!permissive.weight && permissive.proved) return text + "No network meets the constraints\n";
  if (!permissive.proved) {
    text += fmt::format("MSE_sample >= {:.12g}\n", discrete);
    return text + (permissive.weight
                       ? fmt::format("Not proved: the best found has {:.12g}\n", permissive.rmse)
                       : "Not proved: no network was found\n");
  }
  text += fmt::format("MSE_sample >= {:.12g}\n", permissive.rmse);
  if (!exact) return text;
  if (exact->weight == permissive.weight) return text + "MSE_sample is exact\n";
  text += "MSE_sample may be under-estimated\n";
  if (!exact->weight) return text + "MSE_exact is undecided\n";
  return text + fmt::format("MSE_exact {} {:.12g}\n", exact->proved ? "=" : "<=", exact->rmse);
}

}  // namespace boolfit::workflow
