#include <fmt/core.h>

#include "boolfit/analysis/prediction.hpp"
#include "boolfit/io/table.hpp"
#include "boolfit/model/error.hpp"
#include "cli/stored_json.hpp"
#include "cli/study.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

const char* change_name(Change change) {
  return std::array{"clamped", "none", "some", "every", "undecided"}[static_cast<std::size_t>(change)];
}

struct Prediction {
  Dataset plan;
  double rate = 0;
  Forecast means;
  std::vector<std::vector<Change>> changes;
  std::optional<Score> score;
  std::optional<ClosestFit> best;  ///< On the test data.
};

void write_courses(OutputFile& file, const Prediction& prediction, const Pkn& pkn) {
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
  file.commit();
}

std::string courses_summary(const Prediction& prediction, const Pkn& pkn, const char* network) {
  constexpr std::size_t most_conditions = 12;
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

stored::Json prediction_json(const Prediction& prediction, const Study& study, const Ensemble& ensemble) {
  stored::Json json{{"networks", study.networks.size()},
                    {"used", ensemble.networks.size()},
                    {"conditions", prediction.plan.experiments.size()},
                    {"rate", prediction.rate},
                    {"claims", study.claims}};
  if (!prediction.score) return json;
  const Score& score = *prediction.score;
  json["measurements"] = score.measurements;
  json["rmse"] = {{"forecast", score.forecast},
                  {"unchanged", score.unchanged},
                  {"unchanged_boolean", score.unchanged_boolean},
                  {"best_trace", nullptr},
                  {"least_boolean", score.least_boolean}};
  if (score.trace) json["rmse"]["best_trace"] = *score.trace;
  if (prediction.best)
    json["best_trace"] = {{"weight", prediction.best->weight},
                          {"fitted", prediction.best->fitted},
                          {"undecided", prediction.best->undecided}};
  return json;
}

class Predict : public Command {
 public:
  void declare(Parser& parser) override {
    study_.declare(parser);
    parser.add("-o,--output", output_path_, "Write every course to this CSV file");
    const Option conditions = planning_.declare(parser);
    const Option test =
        parser
            .add("--test", test_path_, "Forecast the experiments of this MIDAS file, and score the forecast")
            .excludes(conditions);
    parser
        .add("--test-drop-treatments", test_dropped_,
             "Leave these treatments out of the test data, with their conditions")
        .needs(test);
    parser.add("--test-sample", test_sample_, "Fit at most this many networks to the test data; 0: all")
        .needs(test);
    parser.add("--times", times_, "When to forecast (default: the data's times)").excludes(test);
    parser.add("--rate", rate_, "Updates of each node per unit of time (default: fitted to the data)")
        .range(1e-9, 1e6);
    parser.add("--runs", runs_, "Asynchronous runs of each condition").range(1, 1e7);
  }

  ExitStatus run() override {
    return study_.run([&](Study& study) { predict(study); });
  }

 private:
  void predict(Study& study) const {
    const Problem& problem = study.inputs.problem;
    Prediction prediction;
    prediction.plan = test_path_.empty() ? timed_plan(study) : load_test(study);
    Outputs outputs(study.inputs.paths(), study_.fit.json);
    OutputFile* output = outputs.open(output_path_);

    const Ensemble ensemble = planning_.ensemble(study);
    const ForecastOptions options{study.fitting, runs_};
    const std::optional<double> rate = rate_ ? rate_ : fit_rate(ensemble, problem.data, options);
    if (!rate) throw InputError("the data have no measurement after time 0 to fit a rate to; give --rate");
    prediction.rate = *rate;
    prediction.means = forecast(ensemble, prediction.plan, *rate, options);
    prediction.changes = possible_changes(ensemble, prediction.plan, options);
    if (!test_path_.empty()) {
      prediction.best = best_fit({problem.pkn, prediction.plan, {{}, {}, problem.constraints.control_nodes}},
                                 study.networks, test_sample_, options);
      prediction.score = score(prediction.plan, prediction.means,
                               prediction.best ? &prediction.best->trace : nullptr, options.factor);
      if (!prediction.score->measurements)
        throw InputError(test_path_ + ": no readout is measured both at time 0 and later");
    }

    throw_if_cancelled(options);
    if (output) write_courses(*output, prediction, problem.pkn);
    if (study_.fit.json) outputs.print(stored::text(prediction_json(prediction, study, ensemble)) + '\n');
    if (!study_.talk()) return;
    outputs.print(study_summary(study));
    outputs.print(fmt::format("Rate: {:.3g} updates of each node per unit of time, {}; {} a condition.\n",
                              *rate, rate_ ? "as given" : "fitted to the data", counted(runs_, "run")));
    outputs.print(
        courses_summary(prediction, problem.pkn,
                        ensemble.networks.size() < study.networks.size() ? "sampled network" : "network"));
    if (prediction.score) outputs.print(score_summary(*prediction.score, prediction.best));
    if (output) outputs.print(fmt::format("\nWrote {}\n", output_path_));
  }

  Dataset timed_plan(const Study& study) const {
    Dataset plan = planning_.plan(study);
    const double start = schedule({}, study.inputs.problem.data).front();
    std::vector<double> times = schedule(times_, study.inputs.problem.data);
    if (times.front() > start) times.insert(times.begin(), start);
    for (Experiment& experiment : plan.experiments)
      for (const double time : times) experiment.points.push_back({time, {}});
    return plan;
  }

  Dataset load_test(Study& study) const {
    const Problem& problem = study.inputs.problem;
    // Values are read as the training data's are, but the choice of rows was made for that file.
    MidasOptions options = study_.problem.midas();
    options.experiments.clear();
    options.time_to.reset();
    options.dropped_treatments = test_dropped_;
    options.other_stimuli = problem.data.stimuli;
    const Source source = read_source(test_path_);
    Notes notes;
    Dataset test = read_midas(source, problem.pkn, options, notes);
    study.inputs.digests.push_back({"test", test_path_, source.sha256});
    study.inputs.summary.push_back(fmt::format("Test data: {} in {}",
                                               counted(test.readouts.size(), "readout"),
                                               counted(test.experiments.size(), "experiment")));
    for (const std::string& note : notes) study.inputs.summary.push_back("Test data: " + note);
    return test;
  }

  StudyOptions study_;
  PlanningOptions planning_;
  std::string output_path_, test_path_;
  std::vector<std::string> test_dropped_;
  std::vector<double> times_;
  std::optional<double> rate_;
  std::uint64_t runs_ = ForecastOptions().runs, test_sample_ = 100;
};

const bool predict_registered = register_command<Predict>(
    "predict", "Forecast the readouts under conditions that were not measured",
    "boolfit predict pkn.sif data.csv networks.csv --conditions egf+meki -o forecast.csv");

}  // namespace
}  // namespace boolfit::cli
