#include "workflow/study.hpp"

#include <fmt/core.h>

#include "io/text.hpp"
#include "workflow/options.hpp"
#include "workflow/page.hpp"
#include "workflow/recorded_run.hpp"

namespace boolfit::workflow {

Study load_study(const StudyRequest& request, StudyResult& result, const Job& job) {
  check_fit(request);
  FitRequest settled = request;
  std::optional<RecordedRun> run;
  if (auto record = Record::of(request.networks)) {
    run.emplace(std::move(*record), settled);
    run->hand_down("semantics", settled.semantics, spelling(Semantics::general));
    run->hand_down_reading(settled);
    run->hand_down_scoring(settled);
  }
  result.inputs = load_problem(settled.problem, job.flag(), settled.factor);
  result.networks = load_networks(request.networks, result.inputs);
  Study study{settle_options(settled, result, job), {}};
  if (!run) {
    result.claims = {
        "No record comes with the networks, so they are not known to be the best or the whole family."};
    return study;
  }

  run->mention(result.inputs);
  if (std::string objection = run->objection(result.networks, result.inputs.problem.pkn);
      !objection.empty()) {
    result.claims = {std::move(objection)};
    return study;
  }
  const Record& record = run->record();
  study.origin = {record["command"].as<std::vector<std::string>>(), record["boolfit"].as<std::string>()};
  result.claims = recorded_claims(record);
  if (const std::string differences = run->differences(result, result.semantics); !differences.empty())
    result.claims.push_back("That holds for options other than those used here:" + differences + ".");
  else
    study.standing = recorded_standing(record);
  return study;
}

void check_plan(const PlanRequest& request) {
  check_range("--max-stimuli", request.budget.stimuli, 0, 1e6);
  check_range("--max-inhibitors", request.budget.inhibitors, 0, 1e6);
  check_range("--sample", request.sample, 0);
}

Dataset make_plan(const PlanRequest& request, const Inputs& inputs) {
  const Problem& problem = inputs.problem;
  const auto besides = [&](const std::vector<Node>& known, const std::vector<std::string>& names) {
    for (const std::string& name : names)
      if (inputs.compression && inputs.compression->original.find(name) && !problem.pkn.find(name))
        throw InputError(quote(name) + " was removed by --compress; identify again without that option");
    std::vector<Node> nodes = named_nodes(problem.pkn, names);
    nodes.insert(nodes.end(), known.begin(), known.end());
    return nodes;
  };
  const Treatments treatments(problem.pkn, besides(problem.data.stimuli, request.stimuli),
                              besides(problem.data.inhibitors, request.inhibitors),
                              inputs.reading.unapplied_stimuli == UnappliedStimuli::off);
  std::vector<Experiment> list;
  list.reserve(request.conditions.size());
  for (const std::string& text : request.conditions) list.push_back(treatments.parse(text));
  if (list.empty()) list = treatments.unmeasured(request.budget, problem.data.experiments);
  if (list.empty())
    throw InputError(
        "every condition within the budget has been measured; raise --max-stimuli or --max-inhibitors, or "
        "name further --inhibitors");
  return treatments.dataset(std::move(list), besides(problem.data.readouts, request.measured));
}

Ensemble draw_ensemble(const PlanRequest& request, StudyResult& result, const FitOptions& options, Job& job) {
  job.report({"fitting the networks"});
  Ensemble ensemble = make_ensemble(result.inputs.problem, result.networks, request.sample, options);
  const std::size_t listed = result.networks.size(),
                    drawn = request.sample ? std::min(request.sample, listed) : listed;
  std::vector<std::string>& lines = result.claims;
  if (drawn < listed)
    lines.push_back(
        fmt::format("Only a random sample of {} is used; --sample 0 uses all.", counted(drawn, "network")));
  if (ensemble.rows.size() < drawn)
    lines.push_back(fmt::format("Left out for having no resting state, or breaking a steady state: {}.",
                                counted(drawn - ensemble.rows.size(), "network")));
  if (ensemble.undecided)
    lines.push_back(fmt::format("The best fit of {} is undecided; the permissive one stands in.",
                                counted(ensemble.undecided, "network")));
  if (ensemble.least_score < ensemble.greatest_score)
    lines.push_back(fmt::format("The networks' scores range from {} to {}; all count equally here.",
                                ensemble.least_score, ensemble.greatest_score));
  return ensemble;
}

std::function<void(std::size_t, std::size_t)> kinetics_progress(Job& job) {
  return [&job](std::size_t done, std::size_t parts) {
    job.report({"fitting kinetics", {}, {}, static_cast<double>(done), parts});
  };
}

std::string study_summary(const StudyResult& result) {
  std::string text = price_line(result);
  for (const std::string& claim : result.claims) text += claim + '\n';
  return text;
}

}  // namespace boolfit::workflow
