#include "boolfit/workflow/check.hpp"

#include <fmt/core.h>

#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/job.hpp"
#include "workflow/json.hpp"

namespace boolfit::workflow {
namespace {

std::string_view describe_hindrance(Hindrance hindrance) {
  switch (hindrance) {
    case Hindrance::cannot_rise:
      return "it rises, but the treatments hold all its regulators against that";
    case Hindrance::cannot_fall:
      return "it falls, but the treatments hold all its regulators against that";
    case Hindrance::changes_only_once:
      return "it changes back, but none of its regulators can change";
    case Hindrance::no_regulator:
      break;
  }
  return "it changes, but has no regulator that a network may use";
}

std::string describe_power_of_ten(double exponent) {
  if (exponent < 9) return fmt::format("{:.0f}", std::pow(10, exponent));
  return std::isfinite(exponent) ? fmt::format("about 10^{:.6g}", std::round(exponent)) : "over 10^(10^300)";
}

class CheckSummary {
 public:
  CheckSummary(const CheckResult& result, bool whole) : all_(whole) {
    const auto& [inputs, diagnosis, least_weight] = result;
    const auto& [pkn, data, constraints] = inputs.problem;
    for (const std::string& line : inputs.summary) say(line);
    if (inputs.compression) {
      const Compression& compression = *inputs.compression;
      say_nodes("  Unobservable", compression.unobservable, compression.original);
      say_nodes("  Uncontrollable", compression.uncontrollable, compression.original);
      say_nodes("  Bypassed", compression.bypassed, compression.original);
    }
    say("");
    say_nodes("Stimuli", data.stimuli, pkn);
    say_nodes("Inhibitors", data.inhibitors, pkn);
    say_nodes("Readouts", data.readouts, pkn);
    say_experiments(data);
    say("");
    say_nodes(constraints.rest == Rest::none ? "Readouts that no stimulus can reach"
                                             : "Readouts that no treatment can reach",
              diagnosis.unreachable_readouts, pkn);
    say_unseen(diagnosis.unseen_responses, inputs);
    say_unexplainable(diagnosis.unexplainable, least_weight, inputs.problem);
    say(fmt::format("\nSearch space: {} with {:.6g} possible terms; {} choices of functions",
                    counted(diagnosis.searched_nodes, "node"), diagnosis.terms,
                    describe_power_of_ten(diagnosis.log10_networks)));
    if (diagnosis.searched_nodes)
      say(fmt::format("Most regulators: {}, with {}", pkn.name(diagnosis.widest),
                      diagnosis.widest_regulators));
  }

  std::string text;

 private:
  void say(std::string_view line) { text.append(line).push_back('\n'); }

  /// How many of `count` items are printed.
  std::size_t shown(std::size_t count, std::size_t most) const {
    return all_ ? count : std::min(count, most);
  }

  void say_rest(std::size_t count, std::size_t most) {
    if (shown(count, most) < count) say(fmt::format("  and {} more (see --all)", count - most));
  }

  void say_nodes(std::string_view title, const std::vector<Node>& nodes, const Pkn& pkn) {
    say(fmt::format("{}: {}", title,
                    nodes.empty() ? "none" : listing(names_of(nodes, pkn), shown(nodes.size(), 40))));
  }

  void say_experiments(const Dataset& data) {
    constexpr std::size_t most = 100;
    say(data.experiments.empty() ? "Experiments: none" : "Experiments:");
    const std::size_t count = shown(data.experiments.size(), most);
    std::size_t width = 0;
    for (std::size_t i = 0; i < count; ++i) width = std::max(width, data.experiments[i].name.size());
    for (std::size_t i = 0; i < count; ++i) {
      std::vector<std::string> times;
      for (const TimePoint& point : data.experiments[i].points)
        times.push_back(fmt::format("{}", point.time));
      say(fmt::format("{:>4}  {:<{}}  at {}", i + 1, data.experiments[i].name, width,
                      listing(times, shown(times.size(), 20))));
    }
    say_rest(data.experiments.size(), most);
  }

  void say_unseen(const std::vector<UnseenResponse>& found, const Inputs& inputs) {
    constexpr std::size_t most = 20;
    if (found.empty()) return;
    // Once a scale or a threshold is chosen, the values here are no longer those of the file.
    const bool as_written = inputs.reading.normalize == Normalization::none && !inputs.reading.threshold;
    const bool by_largest = inputs.reading.normalize == Normalization::max;
    say(fmt::format(
        "Readouts whose clear response never crosses the threshold, so that the fit cannot see it{}:",
        as_written || by_largest ? " (see --normalize range)" : ""));
    for (std::size_t i = 0; i < shown(found.size(), most); ++i)
      say(fmt::format("  {}, from {:.2g} to {:.2g}", inputs.problem.pkn.name(found[i].readout),
                      found[i].least, found[i].greatest));
    say_rest(found.size(), most);
  }

  void say_unexplainable(const std::vector<Unexplainable>& found, Weight weight, const Problem& problem) {
    constexpr std::size_t most = 20;
    if (found.empty())
      return say("Measurements that no network could explain: none that the PKN alone shows");
    say(fmt::format("Measurements that no network could explain: {} series, so the weight is at least {}",
                    found.size(), weight));
    for (std::size_t i = 0; i < shown(found.size(), most); ++i)
      say(fmt::format("  {} in {}, from time {} to {}: {}", problem.pkn.name(found[i].readout),
                      problem.data.experiments[found[i].experiment].name, found[i].from, found[i].to,
                      describe_hindrance(found[i].hindrance)));
    say_rest(found.size(), most);
  }

  bool all_;
};

}  // namespace

CheckResult check(const CheckRequest& request, const Monitor& monitor) {
  Job job(monitor, request.time_limit);
  CheckResult result;
  result.inputs = load_problem(request.problem, job.flag());
  job.start(result.inputs.summary);
  job.throw_if_stopping();
  result.diagnosis = diagnose(result.inputs.problem, request.fully_controllable, result.inputs.factor);
  for (const Unexplainable& series : result.diagnosis.unexplainable) result.least_weight += series.payment;
  return result;
}

std::string summary(const CheckResult& result, bool whole) { return CheckSummary(result, whole).text; }

std::string json(const CheckResult& result) {
  const auto& [pkn, data, constraints] = result.inputs.problem;
  const Diagnosis& diagnosis = result.diagnosis;
  Json experiments = Json::array(), unseen = Json::array(), unexplainable = Json::array();
  for (const Experiment& experiment : data.experiments) {
    Json times = Json::array();
    for (const TimePoint& point : experiment.points) times.push_back(point.time);
    experiments.push_back({{"name", experiment.name}, {"times", std::move(times)}});
  }
  for (const auto& [readout, least, greatest] : diagnosis.unseen_responses)
    unseen.push_back({{"readout", pkn.name(readout)}, {"least", least}, {"greatest", greatest}});
  for (const Unexplainable& series : diagnosis.unexplainable)
    unexplainable.push_back({{"experiment", data.experiments[series.experiment].name},
                             {"readout", pkn.name(series.readout)},
                             {"from", series.from},
                             {"to", series.to},
                             {"reason", describe_hindrance(series.hindrance)}});
  Json json = json_header("boolfit-check", result.inputs.digests);
  json.update({{"input_summary", result.inputs.summary},
               {"rest", spelling(constraints.rest)},
               {"nodes", pkn.names()},
               {"stimuli", names_of(data.stimuli, pkn)},
               {"inhibitors", names_of(data.inhibitors, pkn)},
               {"readouts", names_of(data.readouts, pkn)},
               {"experiments", std::move(experiments)},
               {"unreachable_readouts", names_of(diagnosis.unreachable_readouts, pkn)},
               {"unseen_responses", std::move(unseen)},
               {"unexplainable", std::move(unexplainable)},
               {"least_weight", result.least_weight}});
  return json_text(json) + '\n';
}

}  // namespace boolfit::workflow
