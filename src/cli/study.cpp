#include "cli/study.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "boolfit/model/error.hpp"
#include "cli/identify_summary.hpp"
#include "cli/records.hpp"
#include "cli/stored_json.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

using stored::Json;

/// Whether the run that wrote `record` read these very files. A pipe cannot be read twice to find out.
bool learned_from(const Json& record, const ProblemOptions& problem) {
  std::size_t matches = problem.data_path == "EMPTY";
  for (const auto& [role, recorded_path, digest] : stored::digests(record)) {
    if (role != "pkn" && role != "data") continue;
    const std::string& path = role == "pkn" ? problem.pkn_path : problem.data_path;
    if (!std::filesystem::is_regular_file(path) || read_source(path).sha256 != digest) return false;
    ++matches;
  }
  return matches == 2;
}

/// The record has no digest of the list, but these figures notice a list that was cut, edited or replaced.
bool describes(const Json& record, const Family& networks) {
  if (record.at("listed") != networks.size()) return false;
  std::size_t least = SIZE_MAX;
  for (std::size_t row = 0; row < networks.size(); ++row) least = std::min(least, networks.network_size(row));
  return (networks.empty() || record.at("size") == least) &&
         std::abs(record.at("mean_distance").get<double>() - mean_distance(networks)) < 1e-9;
}

/// Gives recorded values to the options that are still at their defaults.
class Inheritance {
 public:
  explicit Inheritance(const Json& options) : options_(options) {}

  template <class Options, class Value>
  void take(const char* key, Options& given, Value Options::*member) {
    const Value fallback = Options().*member, recorded = read(options_.at(key), fallback);
    if (given.*member == recorded) return;
    (given.*member == fallback ? taken : changed) += fmt::format(" {}={}", key, options_.at(key).dump());
    if (given.*member == fallback) given.*member = recorded;
  }

  std::string taken, changed;

 private:
  template <class Value>
  static Value read(const Json& json, const Value& fallback) {
    if (json.is_null()) return fallback;
    if constexpr (requires { fallback.has_value(); }) {
      return json.get<typename Value::value_type>();
    } else {
      return json.get<Value>();
    }
  }

  const Json& options_;
};

void inherit_reading(Inheritance& record, ProblemOptions& problem) {
  record.take("normalize", problem, &ProblemOptions::normalize);
  record.take("threshold", problem, &ProblemOptions::threshold);
  record.take("replicates", problem, &ProblemOptions::replicates);
  record.take("unapplied_stimuli", problem, &ProblemOptions::unapplied_stimuli);
  record.take("cell_line", problem, &ProblemOptions::cell_line);
  record.take("time_from", problem, &ProblemOptions::time_from);
  record.take("time_to", problem, &ProblemOptions::time_to);
  record.take("renames", problem, &ProblemOptions::renames);
  record.take("relations", problem, &ProblemOptions::relations);
  record.take("readouts", problem, &ProblemOptions::readouts);
  record.take("experiments", problem, &ProblemOptions::experiments);
  record.take("dropped_treatments", problem, &ProblemOptions::dropped_treatments);
  record.take("control_nodes", problem, &ProblemOptions::control_nodes);
  record.take("compress", problem, &ProblemOptions::compress);
}

void load_files(StudyOptions& options, Study& study) {
  if (options.fit.semantics.empty()) options.fit.semantics = FitArguments().semantics;
  study.inputs = options.problem.load();
  study.networks = options.networks.load(study.inputs);
  study.clamp_unapplied_stimuli = options.problem.midas().clamp_unapplied_stimuli;
}

void load_with_record(StudyOptions& options, Study& study, const Source& source) {
  const Json record = Json::parse(source.text);
  if (record.at("format") != "boolfit-identification")
    source.fail(0, "not the record of a networks file; remove it");
  stored::check_version(source, record);
  const Json& recorded = record.at("options");
  const std::string semantics = recorded.at("semantics");
  if (options.fit.semantics.empty()) options.fit.semantics = semantics;
  const bool same_files = learned_from(record, options.problem);
  Inheritance inheritance(recorded);
  inheritance.take("factor", options.fit, &FitArguments::factor);
  if (same_files) inherit_reading(inheritance, options.problem);
  load_files(options, study);
  study.inputs.digests.push_back({"record", source.name, source.sha256});
  if (!inheritance.taken.empty())
    study.inputs.summary.push_back("Options as in " + source.name + ":" + inheritance.taken);

  if (!same_files) {
    study.claims = {
        "The record does not show that these networks were learned from this prior network and these data, "
        "so nothing is known to be proved."};
    return;
  }
  if (!describes(record, study.networks)) {
    study.claims = {
        fmt::format("These are not the {} networks that {} describes, so they are not known to be the best "
                    "or the whole family.",
                    record.at("listed").dump(), source.name)};
    return;
  }
  study.record = source.text;
  study.claims = recorded_claims(source.text);
  if (options.fit.semantics != semantics) inheritance.changed += " semantics=" + semantics;
  if (!inheritance.changed.empty())
    study.claims.push_back("That holds for options other than those used here:" + inheritance.changed + ".");
}

std::string weight_claim(const Json& record) {
  const Json& options = record.at("options");
  if (record.at("weight").is_null()) return "No fitting network was found.";
  const std::string semantics = options.at("true_positives") ? "permissive" : options.at("semantics");
  const std::string head =
      fmt::format("Weight {} under the {} semantics", record.at("weight").dump(), semantics);
  std::string claim = !options.at("force_weight").is_null()
                          ? head + " was asked for, and is not proved least."
                      : record.at("optimal") ? head + " is proved least: no admissible network fits better."
                      : record.at("bound") == record.at("weight")
                          ? head + " is proved least, but the networks are not proved minimal."
                          : fmt::format("{} is the best found, and is not proved least; none is below {}.",
                                        head, record.at("bound").dump());
  if (options.at("weight_tolerance") != 0)
    claim +=
        fmt::format(" Networks with up to {} more count as fitting.", options.at("weight_tolerance").dump());
  if (options.at("true_positives")) {
    claim += fmt::format(" Only those that also fit under the {} semantics were kept.",
                         options.at("semantics").get<std::string>());
  } else if (semantics == "permissive") {
    claim += " That semantics is a bound, and some of the networks may not really reproduce the data.";
  }
  return claim;
}

std::string list_claim(const Json& record) {
  const Json& options = record.at("options");
  std::string family = options.at("family") == "subset"    ? "the best networks that contain no other"
                       : options.at("family") == "mincard" ? "the smallest of the best networks"
                                                           : "all the best networks";
  if (options.at("mincard_tolerance") != 0)
    family += fmt::format(", give or take {} in size", options.at("mincard_tolerance").dump());
  if (!options.at("force_size").is_null())
    family += fmt::format(", up to size {}", options.at("force_size").dump());
  if (record.contains("shard") && record.at("shard").at("of") != 1)
    return fmt::format("The list is only one shard of the family ({}).", family);
  if (record.at("complete")) return fmt::format("The list is proved to be the whole family: {}.", family);
  std::string whole = fmt::format("the family ({})", family);
  bool counted_exactly = false;
  if (const auto census = record.find("census"); census != record.end()) {
    const Json& size = census->at("networks");
    counted_exactly = census->at("exact");
    whole += fmt::format(", which has {}{} members", counted_exactly ? "" : "at least ",
                         size.is_string() ? size.get<std::string>() : size.dump());
  }
  if (options.at("selection") == "sample" && counted_exactly)
    return fmt::format("The list is a uniform sample of {}. Shares are estimates.", whole);
  return fmt::format(
      "The list is {} of {}. Shares describe only the list, and what it seems to settle may be open.",
      options.at("selection") == "diverse" ? "a diverse sample" : "not proved to be all, nor a fair sample,",
      whole);
}

}  // namespace

std::vector<std::string> recorded_claims(std::string_view record) {
  const Json json = Json::parse(record);
  return {weight_claim(json), list_claim(json)};
}

void StudyOptions::declare(Parser& parser) {
  problem.declare(parser);
  networks
      .declare(parser, "NETWORKS",
               "A networks file from identify, whose options are the defaults here, or a model")
      .required();
  fit.semantics.clear();
  fit.declare(parser);
}

ExitStatus StudyOptions::run(const std::function<void(Study&)>& work) {
  const Stopwatch watch;
  Study study;
  if (const std::string path = networks.path + record_suffix; std::filesystem::is_regular_file(path)) {
    const Source source = read_source(path);
    stored::reading(source, "a record of identify", [&] { load_with_record(*this, study, source); });
  } else {
    load_files(*this, study);
    study.claims = {
        "No record lies beside the networks, so they are not known to be the best or the whole family."};
  }
  study.fitting = fit.start(watch);
  try {
    work(study);
  } catch (const Cancelled&) {
    fmt::print(stderr, "boolfit: stopped by {}; nothing was written\n", stop_cause());
    return stopped;
  }
  return success;
}

Option PlanningOptions::declare(Parser& parser) {
  const Option given = parser.add("--conditions", conditions,
                                  "Such as egf,egf+meki (default: all unmeasured ones within the budget)");
  parser.add("--max-stimuli", max_stimuli, "The most stimuli in one condition").range(0, 1e6).excludes(given);
  parser.add("--max-inhibitors", max_inhibitors, "The most inhibitors in one condition")
      .range(0, 1e6)
      .excludes(given);
  parser.add("--stimuli", stimuli, "Nodes that can be stimulated, besides the data's");
  parser.add("--inhibitors", inhibitors, "Nodes that can be inhibited, besides the data's");
  parser.add("--measure", measured, "Nodes that can be measured, besides the data's readouts");
  parser.add("--sample", sample, "Draw this many networks if there are more; 0: use all")
      .range(0, largest_count);
  return given;
}

Dataset PlanningOptions::plan(const Study& study) const {
  const Problem& problem = study.inputs.problem;
  const auto besides = [&](const std::vector<Node>& known, const std::vector<std::string>& names) {
    for (const std::string& name : names)
      if (study.inputs.compression && study.inputs.compression->original.find(name) &&
          !problem.pkn.find(name))
        throw InputError(quote(name) + " was removed by --compress; identify again without that option");
    std::vector<Node> nodes = named_nodes(problem.pkn, names);
    nodes.insert(nodes.end(), known.begin(), known.end());
    return nodes;
  };
  const Treatments treatments(problem.pkn, besides(problem.data.stimuli, stimuli),
                              besides(problem.data.inhibitors, inhibitors), study.clamp_unapplied_stimuli);
  std::vector<Experiment> list;
  list.reserve(conditions.size());
  for (const std::string& text : conditions) list.push_back(treatments.parse(text));
  if (list.empty()) list = treatments.unmeasured({max_stimuli, max_inhibitors}, problem.data.experiments);
  if (list.empty())
    throw InputError(
        "every condition within the budget has been measured; raise --max-stimuli or --max-inhibitors, or "
        "name further --inhibitors");
  return treatments.dataset(std::move(list), besides(problem.data.readouts, measured));
}

Ensemble PlanningOptions::ensemble(Study& study) const {
  Ensemble ensemble = make_ensemble(study.inputs.problem, study.networks, sample, study.fitting);
  const std::size_t drawn = sample ? std::min(sample, study.networks.size()) : study.networks.size();
  std::vector<std::string>& lines = study.claims;
  if (drawn < study.networks.size())
    lines.push_back(
        fmt::format("Only a random sample of {} is used; --sample 0 uses all.", counted(drawn, "network")));
  if (ensemble.rows.size() < drawn)
    lines.push_back(fmt::format("Left out for breaking a steady state: {}.",
                                counted(drawn - ensemble.rows.size(), "network")));
  if (ensemble.undecided)
    lines.push_back(fmt::format("The best fit of {} is undecided; the permissive one stands in.",
                                counted(ensemble.undecided, "network")));
  if (ensemble.least_weight < ensemble.greatest_weight)
    lines.push_back(fmt::format("The networks' weights range from {} to {}; all count equally here.",
                                ensemble.least_weight, ensemble.greatest_weight));
  return ensemble;
}

std::string study_summary(const Study& study) {
  std::string text;
  for (const auto* lines : {&study.inputs.summary, &study.claims})
    for (const std::string& line : *lines) text += line + '\n';
  return text;
}

}  // namespace boolfit::cli
