#include "boolfit/workflow/predict.hpp"

#include <fmt/core.h>

#include "boolfit/analysis/simulation.hpp"
#include "boolfit/io/table.hpp"
#include "boolfit/report/report.hpp"
#include "io/text.hpp"
#include "workflow/json.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/scores.hpp"
#include "workflow/study.hpp"

namespace boolfit::workflow {
namespace {

const char* change_name(Change change) {
  return std::array{"clamped", "none", "some", "every", "undecided"}[static_cast<std::size_t>(change)];
}

void write_courses(OutputFile& file, const PredictResult& prediction) {
  const Pkn& pkn = prediction.inputs.problem.pkn;
  const Dataset& plan = prediction.plan;
  file.write("condition,readout,can_change,time,mean,sd,low,high\n");
  for (std::size_t e = 0; e < plan.experiments.size(); ++e) {
    const Experiment& experiment = plan.experiments[e];
    for (std::size_t r = 0; r < plan.readouts.size(); ++r) {
      const std::string key =
          fmt::format("{},{},{}", csv_cell(experiment.name), csv_cell(pkn.name(plan.readouts[r])),
                      change_name(prediction.changes[e][r]));
      for (std::size_t t = 0; t < experiment.points.size(); ++t) {
        const auto [mean, sd, low, high] = prediction.forecast.values[e][t][r];
        file.write(fmt::format("{},{},{:.4f},{:.4f},{:.4f},{:.4f}\n", key, experiment.points[t].time, mean,
                               sd, low, high));
      }
    }
  }
  commit_together({&file});
}

std::string trust_summary(const Prediction& forecast) {
  const std::string text =
      fmt::format("The forecast averages {} with fitted kinetics: those listed, and others near them.\n",
                  counted(forecast.models, "network"));
  if (!forecast.cross_validated)
    return text +
           "With fewer than three conditions it cannot be cross-validated, so its intervals are untested.\n";
  return text +
         fmt::format("By cross-validation it rests {} on those networks, and {} on regression alone.\n",
                     percent(forecast.trust), percent(1 - forecast.trust));
}

/// A line for each readout that is expected to move, the greatest move first.
std::vector<std::string> moves(const PredictResult& prediction, std::size_t condition) {
  constexpr float least_move = 0.1;
  const auto& course = prediction.forecast.values[condition];
  std::vector<std::pair<float, std::string>> found;
  for (std::size_t r = 0; r < prediction.plan.readouts.size(); ++r) {
    const Change change = prediction.changes[condition][r];
    const auto distance = [&](const auto& values) {
      return std::abs(values[r].mean - course.front()[r].mean);
    };
    const auto& furthest = *std::ranges::max_element(course, {}, distance);
    if (change == Change::clamped || distance(furthest) < least_move) continue;
    const Estimate& last = course.back()[r];
    const bool pulse = std::abs(furthest[r].mean - last.mean) >= least_move;
    found.emplace_back(
        -distance(furthest),
        fmt::format("    {} {:.2f} -> {}{:.2f} ({:.2f} to {:.2f}){}\n",
                    prediction.inputs.problem.pkn.name(prediction.plan.readouts[r]), course.front()[r].mean,
                    pulse ? fmt::format("{:.2f} -> ", furthest[r].mean) : "", last.mean, last.low, last.high,
                    change == Change::none ? "; no listed network lets it change" : ""));
  }
  std::ranges::sort(found);
  std::vector<std::string> lines;
  for (auto& [distance, line] : found) lines.push_back(std::move(line));
  return lines;
}

std::string courses_summary(const PredictResult& prediction) {
  constexpr std::size_t most_conditions = 8, most_readouts = 6;
  const Dataset& plan = prediction.plan;
  std::string text =
      "\nReadouts that move by 0.1 or more, from the first time to the last (with its 90% interval):\n";
  for (std::size_t e = 0; e < std::min(plan.experiments.size(), most_conditions); ++e) {
    const std::vector<std::string> lines = moves(prediction, e);
    text += fmt::format("  {}\n{}", plan.experiments[e].name, lines.empty() ? "    none\n" : "");
    for (std::size_t i = 0; i < std::min(lines.size(), most_readouts); ++i) text += lines[i];
    if (lines.size() > most_readouts) text += fmt::format("    and {} more\n", lines.size() - most_readouts);
  }
  if (plan.experiments.size() > most_conditions)
    text += fmt::format("  and {}; -o FILE writes them all\n",
                        counted(plan.experiments.size() - most_conditions, "more condition"));
  return text;
}

std::string test_summary(const Score& score, const std::optional<ClosestFit>& best) {
  std::string text = fmt::format("\nRMSE on the test data, over {} after time 0:\n",
                                 counted(score.measurements, "measurement"));
  text += score_table(score) + "Not forecasts, since they are fitted to the test data:\n";
  text += best ? fmt::format("  {:.4f}  the best-fitting trace of {} (weight {}{})\n",
                             score.rmse(Score::best_trace), counted(best->fitted, "network"), best->weight,
                             best->undecided ? fmt::format("; {} undecided", best->undecided) : "")
               : "  the best-fitting trace was left undecided\n";
  return text + fmt::format("  {:.4f}  the test data rounded to 0 and 1\n", score.rmse(Score::least_boolean));
}

void check(const PredictRequest& request) {
  check_plan(request.plan);
  check_exclusive("--test", bool(request.test), "--conditions", !request.plan.conditions.empty());
  check_exclusive("--test", bool(request.test), "--times", !request.times.empty());
  if (!request.test && !request.test_dropped_treatments.empty())
    throw OptionError("--test-drop-treatments requires --test");
  check_range("--test-sample", request.test_sample, 0);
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
  options.max_work = std::min(options.max_work, short_work);
  result.test_fit = best_fit(
      {problem.pkn, result.plan, {{}, {}, problem.constraints.control_nodes, problem.constraints.rest}},
      result.networks, request.test_sample, options);
  result.score = score(problem.data, result.plan, result.forecast.values,
                       result.test_fit ? &result.test_fit->witness.trace : nullptr, options.factor);
  if (!result.score->measurements)
    throw InputError(request.test.name() + ": no readout is measured both at time 0 and later");
}

}  // namespace

PredictResult predict(const PredictRequest& request, const Monitor& monitor) {
  check(request);
  Job job(monitor, request.limits.time_limit);
  PredictResult result;
  ForecastOptions options{load_study(request, result, job).options};
  options.progress = kinetics_progress(job);
  result.plan = request.test ? load_test(request, result.inputs) : timed_plan(request, result.inputs);
  check_simulation_limits(result.plan, 0);
  Outputs outputs(result.inputs.paths());
  OutputFile* output = outputs.open(request.output_path);
  job.start(result.inputs.summary);

  const Ensemble ensemble = draw_ensemble(request.plan, result, options, job);
  result.used = ensemble.networks.size();
  result.forecast = forecast(result.inputs.problem, ensemble, result.plan, options);
  job.report({"finding which readouts can change"});
  result.changes = possible_changes(ensemble, result.plan, options);
  if (request.test) score_on_test(request, result, options);

  job.throw_if_stopping();
  if (output) write_courses(*output, result);
  result.seconds = job.seconds();
  return result;
}

std::string summary(const PredictRequest& request, const PredictResult& result) {
  std::string text = study_summary(result) + trust_summary(result.forecast) + courses_summary(result);
  if (result.score) text += test_summary(*result.score, result.test_fit);
  if (!request.output_path.empty()) text += fmt::format("\nWrote {}\n", request.output_path);
  return text;
}

std::string json(const PredictResult& result) {
  Json object{{"networks", result.networks.size()},
              {"used", result.used},
              {"conditions", result.plan.experiments.size()},
              {"models", result.forecast.models},
              {"trust", result.forecast.trust},
              {"cross_validated", result.forecast.cross_validated},
              {"claims", result.claims}};
  if (const auto& score = result.score) {
    object["measurements"] = score->measurements;
    object["coverage"] = score->coverage();
    Json& rmse = object["rmse"] = score_json(*score);
    rmse["unchanged_boolean"] = score->rmse(Score::unchanged_boolean);
    rmse["best_trace"] = result.test_fit ? Json(score->rmse(Score::best_trace)) : Json();
    rmse["least_boolean"] = score->rmse(Score::least_boolean);
  }
  if (const auto& best = result.test_fit)
    object["best_trace"] = {
        {"weight", best->weight}, {"fitted", best->fitted}, {"undecided", best->undecided}};
  return json_text(object) + '\n';
}

}  // namespace boolfit::workflow
