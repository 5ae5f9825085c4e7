#include "cli/records.hpp"

#include <fstream>

#include "boolfit/model/rest.hpp"
#include "cli/identify_summary.hpp"
#include "cli/record_fields.hpp"
#include "cli/search_arguments.hpp"

namespace boolfit::cli {
namespace stored {
namespace {

/// The options that decide the answer; the parts of one run must agree on them.
Json deciding_options(const RunFacts& run, const FitOptions& options) {
  const ProblemOptions& reading = run.reading;
  Json json;
  json["semantics"] = semantics_name(options.semantics);
  json["factor"] = options.factor;
  json["seed"] = options.seed;
  json["normalize"] = reading.normalize;
  json["threshold"] = reading.threshold;
  json["replicates"] = reading.replicates;
  json["unapplied_stimuli"] = reading.unapplied_stimuli.empty() ? "free" : reading.unapplied_stimuli;
  json["rest"] = rest_name(run.inputs.problem.constraints.rest);
  json["size_price"] = options.size_price;
  json["cell_line"] = reading.cell_line;
  json["time_from"] = or_null(reading.time_from);
  json["time_to"] = or_null(reading.time_to);
  json["renames"] = reading.renames;
  json["relations"] = reading.relations;
  json["readouts"] = reading.readouts;
  json["experiments"] = reading.experiments;
  json["dropped_treatments"] = reading.dropped_treatments;
  json["control_nodes"] = reading.control_nodes;
  json["compress"] = reading.compress;
  json["range_from"] = run.networks.range_from;
  json["range_length"] = run.networks.range_length;
  return json;
}

void add_family_options(Json& json, const IdentifyOptions& options) {
  json["family"] = family_name(options.family);
  json["weight_tolerance"] = options.weight_tolerance;
  json["mincard_tolerance"] = options.mincard_tolerance;
  json["max_clause_length"] = options.max_clause_length;
  json["fully_controllable"] = options.fully_controllable;
  json["force_weight"] = or_null(options.force_weight);
  json["force_size"] = or_null(options.force_size);
  json["true_positives"] = options.true_positives;
  json["count"] = options.count;
}

Json suspects_json(const Suspects& suspects, const Problem& problem) {
  Json list = Json::array();
  for (const auto& [e, point, measurement, always, missed, unsettled] : suspects.measurements) {
    const Experiment& experiment = problem.data.experiments[e];
    list.push_back({{"experiment", experiment.name},
                    {"time", experiment.points[point].time},
                    {"readout", problem.pkn.name(measurement.node)},
                    {"value", measurement.value},
                    {"always", always}});
  }
  return {{"proved", suspects.proved}, {"measurements", list}};
}

/// From Linux's own account, since getrusage also counts the parent's memory at the time of the fork.
Json peak_memory_mb() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("VmHWM:")) return std::stoull(line.substr(line.find(':') + 1)) / 1024;
  return {};
}

Json begin_record(const char* format, const RunFacts& run, const FitOptions& options) {
  Json record = header(format, run.inputs.digests);
  record["command"] = command_line();
  record["input_summary"] = run.inputs.summary;
  record["options"] = deciding_options(run, options);
  record["limits"] = {{"threads", options.threads},
                      {"max_states", options.max_states},
                      {"max_memory", options.max_memory >> 20}};
  if (run.shard) {
    record["shard"] = {
        {"part", run.shard->index + 1}, {"of", run.shard->count}, {"nodes", run.inputs.problem.pkn.names()}};
    if (run.part && !run.part->is_stream())
      record["shard"]["sha256"] = read_source(run.part->path(), max_networks_bytes).sha256;
  }
  record["seconds"] = run.seconds;
  record["peak_memory_mb"] = peak_memory_mb();
  record["stopped"] = run.stopped;
  record["least_rmse"] = least_rmse(run.inputs.problem.data, options.factor);
  if (run.certified) record["certified"] = *run.certified;
  if (run.suspects) record["errors"] = suspects_json(*run.suspects, run.inputs.problem);
  return record;
}

Json census_json(const Census& census, const Pkn& pkn) {
  const auto frequencies = [&](const auto& uses) {
    std::map<std::string, Json> sorted;
    for (const auto& [term, count] : uses)
      if (count != 0) sorted[term_name(term, pkn)] = frequency(count, census.networks);
    return Json::object_t(sorted.begin(), sorted.end());
  };
  return {{"networks", big_number(census.networks)},
          {"exact", census.exact},
          {"terms", frequencies(census.terms)},
          {"edges", frequencies(census.edges)}};
}

}  // namespace

Json big_number(const BigCount& count) {
  return count <= std::uint64_t{1} << 53 ? Json(count.convert_to<std::uint64_t>()) : Json(count.str());
}

BigCount read_big_number(const Json& json) {
  return json.is_string() ? BigCount(json.get<std::string>()) : BigCount(json.get<std::uint64_t>());
}

Json frequency(const BigCount& count, const BigCount& total) {
  return {{"networks", big_number(count)}, {"frequency", share(count, total)}};
}

void set_list(Json& record, const Family& networks) {
  record["size"] = networks.empty() ? Json() : Json(networks.network_size(0));
  record["count"] = networks.size();
  record["listed"] = networks.size();
  record["mean_distance"] = mean_distance(networks);
}

void set_true_positives(Json& record, std::size_t kept, const TruePositives& tally) {
  record["checked"] = tally.checked;
  record["true_positives"] = kept;
  record["false_positives"] = tally.checked - kept - tally.undecided;
  record["undecided"] = tally.undecided;
  record["true_positive_rate"] = share(kept, tally.checked);
}

void set_validation(Json& record, const Validation& validation) {
  record["count"] = validation.judgements().size();
  record["true_positives"] = validation.count(Verdict::true_positive);
  record["false_positives"] = validation.count(Verdict::false_positive);
  record["undecided"] = validation.count(Verdict::undecided);
  record["no_steady_state"] = validation.count(Verdict::no_steady_state);
  record["true_positive_rate"] =
      share(validation.count(Verdict::true_positive), validation.judgements().size());
  record["weight"] = or_null(validation.best_weight());
  record["optimal"] = validation.best_proved();
  Json& list = record["networks"] = Json::array();
  for (const Judgement& one : validation.judgements()) {
    Json& json = list.emplace_back(Json::object());
    json.get_ref<Json::object_t&>().reserve(9);
    json["row"] = one.row;
    json["size"] = one.size;
    json["verdict"] = verdict_names[static_cast<int>(one.verdict)];
    json["permissive_weight"] = or_null(one.permissive_weight);
    json["weight"] = or_null(one.weight);
    json["bound"] = one.bound;
    json["rmse"] = or_null(one.rmse);
    json["best"] = validation.is_best(one);
    if (const auto& step = one.obstacle)
      json["obstacle"] = {{"experiment", step->experiment}, {"from", step->from}, {"to", step->to}};
  }
}

std::vector<Judgement> read_judgements(const Json& record) {
  std::vector<Judgement> judgements;
  for (const Json& json : record.at("networks")) {
    Judgement one{json.at("row"),
                  json.at("size"),
                  Verdict::undecided,
                  maybe<Weight>(json.at("permissive_weight")),
                  maybe<Weight>(json.at("weight")),
                  json.at("bound"),
                  maybe<double>(json.at("rmse")),
                  {}};
    for (std::size_t i = 0; i < verdict_names.size(); ++i)
      if (json.at("verdict") == verdict_names[i]) one.verdict = static_cast<Verdict>(i);
    if (const auto step = json.find("obstacle"); step != json.end())
      one.obstacle = {step->at("experiment"), step->at("from"), step->at("to")};
    judgements.push_back(std::move(one));
  }
  return judgements;
}

std::string record_text(const Json& record) { return text(record, 1) + '\n'; }

}  // namespace stored

std::string identify_record(const RunFacts& run, const IdentifyOptions& options, const Identification& result,
                            bool statistics) {
  using namespace stored;
  Json record = begin_record(identification_format, run, options);
  add_family_options(record["options"], options);
  record["options"]["selection"] =
      std::array{"first", "sample", "diverse"}[static_cast<int>(options.selection)];
  record["limits"]["limit"] = options.limit;
  record["score"] = or_null(result.score);
  record["weight"] = or_null(result.weight);
  record["bound"] = result.bound;
  record["rmse"] = or_null(result.rmse);
  set_list(record, result.networks);
  record["optimal"] = result.optimal;
  record["complete"] = result.complete;
  record["cut"] = result.cut;
  record["undecided_checks"] = result.undecided;
  if (result.true_positives) set_true_positives(record, result.networks.size(), *result.true_positives);
  if (result.census) {
    if (options.count) record["count"] = big_number(result.census->networks);
    record["census"] = census_json(*result.census, run.inputs.problem.pkn);
  }
  if (statistics) {
    Json& json = record["statistics"];
    for (const auto& [name, count] : result.statistics.counters) json["counters"][name] = count;
    for (const auto& [phase, seconds] : result.statistics.seconds) json["seconds"][phase] = seconds;
  }
  return record_text(record);
}

std::string validate_record(const RunFacts& run, const FitOptions& options, const Validation& validation) {
  stored::Json record = stored::begin_record(stored::validation_format, run, options);
  stored::set_validation(record, validation);
  return stored::record_text(record);
}

std::string mse_record(const RunFacts& run, const IdentifyOptions& options, const BestFit& permissive,
                       const std::optional<BestFit>& exact) {
  using namespace stored;
  Json record = begin_record("boolfit-mse", run, options);
  add_family_options(record["options"], options);
  const auto describe = [](const BestFit& best) -> Json {
    return {{"weight", or_null(best.weight)},
            {"rmse", best.weight ? Json(best.rmse) : Json()},
            {"optimal", best.proved}};
  };
  record["permissive"] = describe(permissive);
  if (exact) record["exact"] = describe(*exact);
  return record_text(record);
}

}  // namespace boolfit::cli
