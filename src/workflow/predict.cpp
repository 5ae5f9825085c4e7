#include "boolfit/workflow/predict.hpp"

#include <fmt/core.h>

#include "boolfit/io/table.hpp"
#include "io/text.hpp"
#include "workflow/json.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/study.hpp"

namespace boolfit::workflow {
namespace {

const char* change_name(Change change) {
  return std::array{"clamped", "none", "some", "every", "undecided"}[static_cast<std::size_t>(change)];
}

void write_courses(OutputFile& file, const PredictResult& prediction) {
  const Pkn& pkn = prediction.inputs.problem.pkn;
  const Dataset& plan = prediction.plan;
  file.write("condition,readout,can_change,time,mean,sd\n");
  for (std::size_t e = 0; e < plan.experiments.size(); ++e) {
    const Experiment& experiment = plan.experiments[e];
    for (std::size_t r = 0; r < plan.readouts.size(); ++r) {
      const std::string key =
          fmt::format("{},{},{}", csv_cell(experiment.name), csv_cell(pkn.name(plan.readouts[r])),
                      change_name(prediction.changes[e][r]));
      for (std::size_t t = 0; t < experiment.points.size(); ++t) {
        const double mean = prediction.means[e][t][r];
        file.write(fmt::format("{},{},{:.4g},{:.4g}\n", key, experiment.points[t].time, mean,
                               std::sqrt(mean * (1 - mean))));
      }
    }
  }
  commit_together({&file});
}

std::string courses_summary(const PredictResult& prediction, const char* network) {
  constexpr std::size_t most_conditions = 12;
  const Pkn& pkn = prediction.inputs.problem.pkn;
  const Dataset& plan = prediction.plan;
  std::string text = "\nReadouts that can change, with their mean at the first and the last time:\n";
  for (std::size_t e = 0; e < std::min(plan.experiments.size(), most_conditions); ++e) {
    std::string lines;
    for (const Change kind : {Change::every, Change::some, Change::undecided}) {
      std::vector<std::string> courses;
      for (std::size_t r = 0; r < plan.readouts.size(); ++r)
        if (prediction.changes[e][r] == kind)
          courses.push_back(fmt::format("{} {:.0f} -> {:.2f}", pkn.name(plan.readouts[r]),
                                        prediction.means[e].front()[r], prediction.means[e].back()[r]));
      if (courses.empty()) continue;
      const std::string where =
          kind == Change::undecided
              ? "undecided"
              : fmt::format("in {} {}{}", change_name(kind), network, kind == Change::some ? "s" : "");
      lines += fmt::format("    {}: {}\n", where, listing(courses, 6));
    }
    text += fmt::format("  {}\n{}", plan.experiments[e].name,
                        lines.empty() ? fmt::format("    none, in any {}\n", network) : lines);
  }
  if (plan.experiments.size() > most_conditions)
    text += fmt::format("  and {}; -o FILE writes them all\n",
                        counted(plan.experiments.size() - most_conditions, "more condition"));
  return text;
}

std::string score_summary(const Score& score, const std::optional<ClosestFit>& best) {
  std::string text = fmt::format("\nRMSE on the test data, over {} after time 0:\n",
                                 counted(score.measurements, "measurement"));
  text += fmt::format(
      "  {:.4f}  this forecast\n  {:.4f}  stays as at time 0\n  {:.4f}  stays at the 0 or 1 that time 0 "
      "reads as\n",
      score.forecast, score.unchanged, score.unchanged_boolean);
  text += "Not forecasts, since they are fitted to the test data:\n";
  if (best && score.trace)
    text += fmt::format("  {:.4f}  the best-fitting trace of {} (weight {}{})\n", *score.trace,
                        counted(best->fitted, "network"), best->weight,
                        best->undecided ? fmt::format("; {} undecided", best->undecided) : "");
  if (!best) text += "  the best-fitting trace was left undecided\n";
  text += fmt::format("  {:.4f}  the test data rounded to 0 and 1\n", score.least_boolean);
  return text;
}

void check(const PredictRequest& request) {
  check_plan(request.plan);
  check_exclusive("--test", bool(request.test), "--conditions", !request.plan.conditions.empty());
  check_exclusive("--test", bool(request.test), "--times", !request.times.empty());
  if (!request.test && !request.test_dropped_treatments.empty())
    throw OptionError("--test-drop-treatments requires --test");
  check_range("--test-sample", request.test_sample, 0);
  check_range("--rate", request.rate, 1e-9, 1e6);
  check_range("--runs", request.runs, 1, 1e7);
}

Dataset timed_plan(const PredictRequest& request, const Inputs& inputs) {
  Dataset plan = make_plan(request.plan, inputs);
  const double start = schedule({}, inputs.problem.data).front();
  std::vector<double> times = schedule(request.times, inputs.problem.data);
  if (times.front() > start) times.insert(times.begin(), start);
  for (Experiment& experiment : plan.experiments)
    for (const double time : times) experiment.points.push_back({time, {}});
  return plan;
}

Dataset load_test(const PredictRequest& request, Inputs& inputs) {
  // Values are read as the training data's are, but the choice of rows was made for that file: what was
  // dropped there is often just what is to be tested.
  MidasOptions options = midas_options(inputs.reading, inputs.factor);
  options.experiments.clear();
  options.time_to.reset();
  options.dropped_treatments = request.test_dropped_treatments;
  options.other_stimuli = inputs.problem.data.stimuli;
  options.drop_option = "--test-drop-treatments";
  Notes notes;
  Dataset test = read_midas(*inputs.read("test", request.test), inputs.problem.pkn, options, notes);
  inputs.summary.push_back(fmt::format("Test data: {} in {}", counted(test.readouts.size(), "readout"),
                                       counted(test.experiments.size(), "experiment")));
  for (const std::string& note : notes) inputs.summary.push_back("Test data: " + note);
  return test;
}

void score_on_test(const PredictRequest& request, PredictResult& result, FitOptions options) {
  const Problem& problem = result.inputs.problem;
  // The question is how close any trace comes, whatever its network's size.
  options.size_price = 0;
  result.test_fit = best_fit(
      {problem.pkn, result.plan, {{}, {}, problem.constraints.control_nodes, problem.constraints.rest}},
      result.networks, request.test_sample, options);
  result.score = score(result.plan, result.means, result.test_fit ? &result.test_fit->witness.trace : nullptr,
                       options.factor);
  if (!result.score->measurements)
    throw InputError(request.test.name() + ": no readout is measured both at time 0 and later");
}

}  // namespace

PredictResult predict(const PredictRequest& request, const Monitor& monitor) {
  check(request);
  Job job(monitor, request.limits.time_limit);
  PredictResult result;
  const ForecastOptions options{load_study(request, result, job).options, request.runs};
  result.plan = request.test ? load_test(request, result.inputs) : timed_plan(request, result.inputs);
  Outputs outputs(result.inputs.paths());
  OutputFile* output = outputs.open(request.output_path);
  job.start(result.inputs.summary);

  const Ensemble ensemble = draw_ensemble(request.plan, result, options, job);
  result.used = ensemble.networks.size();
  job.report({"forecasting"});
  const auto rate = request.rate ? request.rate : fit_rate(ensemble, result.inputs.problem.data, options);
  if (!rate) throw InputError("the data have no measurement after time 0 to fit a rate to; give --rate");
  result.rate = *rate;
  result.means = forecast(ensemble, result.plan, *rate, options);
  job.report({"finding which readouts can change"});
  result.changes = possible_changes(ensemble, result.plan, options);
  if (request.test) score_on_test(request, result, options);

  job.throw_if_stopping();
  if (output) write_courses(*output, result);
  result.seconds = job.seconds();
  return result;
}

std::string summary(const PredictRequest& request, const PredictResult& result) {
  std::string text = study_summary(result);
  text +=
      fmt::format("Rate: {:.3g} updates of each node per unit of time, {}; {} a condition.\n", result.rate,
                  request.rate ? "as given" : "fitted to the data", counted(request.runs, "run"));
  text += courses_summary(result, result.used < result.networks.size() ? "sampled network" : "network");
  if (result.score) text += score_summary(*result.score, result.test_fit);
  if (!request.output_path.empty()) text += fmt::format("\nWrote {}\n", request.output_path);
  return text;
}

std::string json(const PredictResult& result) {
  Json object{{"networks", result.networks.size()},
              {"used", result.used},
              {"conditions", result.plan.experiments.size()},
              {"rate", result.rate},
              {"claims", result.claims}};
  if (const auto& score = result.score) {
    object["measurements"] = score->measurements;
    object["rmse"] = {{"forecast", score->forecast},
                      {"unchanged", score->unchanged},
                      {"unchanged_boolean", score->unchanged_boolean},
                      {"best_trace", to_json(score->trace)},
                      {"least_boolean", score->least_boolean}};
  }
  if (const auto& best = result.test_fit)
    object["best_trace"] = {
        {"weight", best->weight}, {"fitted", best->fitted}, {"undecided", best->undecided}};
  return json_text(object) + '\n';
}

}  // namespace boolfit::workflow
