#include "workflow/records.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "boolfit/io/memory_files.hpp"
#include "workflow/figures.hpp"

namespace boolfit::workflow {
namespace {

/// From Linux's own account, since getrusage also counts the parent's memory at the time of the fork.
Json peak_memory_mb() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("VmHWM:")) return std::stoull(line.substr(line.find(':') + 1)) / 1024;
  return {};
}

/// The finaliser of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Enough for a script to show; the networks file has them all.
Json first_functions(const Family& networks, const Pkn& pkn) {
  constexpr std::size_t most = 10;
  Json list = Json::array();
  for (std::size_t row = 0; row < std::min(networks.size(), most); ++row) {
    const Network network = networks.network(row);
    Json::object_t formulas;
    formulas.reserve(pkn.size() - std::ranges::count(network.functions, Function()));
    // Names are distinct, and insertion by key would search all earlier ones.
    for (Node node = 0; node < pkn.size(); ++node)
      if (const Function& function = network.functions[node]; !function.empty())
        formulas.emplace_back(pkn.name(node), formula(function, pkn));
    list.emplace_back(std::move(formulas));
  }
  return list;
}

}  // namespace

Json scoring_options(const FitResult& result) {
  const ReadingOptions& reading = result.inputs.reading;
  Json json;
  json["semantics"] = spelling(result.semantics);
  json["factor"] = result.factor;
  json["rest"] = to_json(reading.rest);
  json["size_price"] = result.size_price;
  json["unapplied_stimuli"] = to_json(reading.unapplied_stimuli);
  visit_reading(reading, [&](const char* key, const auto& value) { json[key] = to_json(value); });
  return json;
}

Json begin_record(const char* format, const FitRequest& request, const FitResult& result, RowRange range) {
  Json record = json_header(format, result.inputs.digests);
  // An ordered object copies its members, with all that they hold, whenever it grows.
  record.get_ref<Json::object_t&>().reserve(40);
  record["command"] = request.command;
  record["input_summary"] = result.inputs.summary;
  Json& options = record["options"] = scoring_options(result);
  options["seed"] = request.seed;
  options["range_from"] = range.from;
  options["range_length"] = range.length;
  record["limits"] = {{"threads", request.limits.threads},
                      {"max_states", request.limits.max_states},
                      {"max_work", to_json(request.limits.max_work)},
                      {"max_memory", request.limits.max_memory_mb}};
  record["seconds"] = result.seconds;
  record["peak_memory_mb"] = peak_memory_mb();
  record["stopped"] = result.stop != Stop::none;
  record["least_rmse"] = least_rmse(result.inputs.problem.data, result.factor);
  return record;
}

void add_search_options(Json& record, const IdentifyOptions& options) {
  Json& json = record["options"];
  json["family"] = spelling(options.family);
  json["weight_tolerance"] = options.weight_tolerance;
  json["mincard_tolerance"] = options.mincard_tolerance;
  json["max_clause_length"] = options.max_clause_length;
  json["fully_controllable"] = options.fully_controllable;
  json["force_weight"] = to_json(options.force_weight);
  json["force_size"] = to_json(options.force_size);
  json["true_positives"] = options.true_positives;
  json["count"] = options.count;
}

void add_suspects(Json& record, const Suspects& suspects, const Problem& problem) {
  Json list = Json::array();
  for (const Suspect& suspect : suspects.measurements) {
    const Experiment& experiment = problem.data.experiments[suspect.experiment];
    list.push_back({{"experiment", experiment.name},
                    {"time", experiment.points[suspect.point].time},
                    {"readout", problem.pkn.name(suspect.measurement.node)},
                    {"value", suspect.measurement.value},
                    {"always", suspect.always},
                    {"missed", suspect.missed},
                    {"unsettled", suspect.unsettled}});
  }
  record["errors"] = {{"proved", suspects.proved}, {"measurements", list}};
}

Json big_number(const BigCount& count) {
  return count <= std::uint64_t{1} << 53 ? Json(count.convert_to<std::uint64_t>()) : Json(count.str());
}

BigCount read_big_number(const Field& field) {
  if (!field.json().is_string()) return field.as<std::uint64_t>();
  const auto digits = field.as<std::string>();
  if (digits.empty() || digits[0] == '0' || digits.find_first_not_of("0123456789") != digits.npos)
    field.fail("a whole number");
  return BigCount(digits);
}

Json frequency(const BigCount& count, const BigCount& total) {
  return {{"networks", big_number(count)}, {"frequency", share(count, total)}};
}

void set_list(Json& record, const Family& networks, const Pkn& pkn) {
  record["size"] = networks.empty() ? Json() : Json(networks.network_size(0));
  record["count"] = networks.size();
  record["listed"] = networks.size();
  record["mean_distance"] = mean_distance(networks);
  record["functions"] = first_functions(networks, pkn);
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
  record["not_optimal"] = validation.count(Verdict::not_optimal);
  record["no_steady_state"] = validation.count(Verdict::no_steady_state);
  record["true_positive_rate"] =
      share(validation.count(Verdict::true_positive), validation.judgements().size());
  record["score"] = to_json(validation.best_score());
  record["weight"] = validation.best() ? to_json(validation.best()->weight) : Json();
  record["optimal"] = validation.best_proved();
  Json& list = record["networks"] = Json::array();
  for (const Judgement& one : validation.judgements()) {
    Json& json = list.emplace_back(Json::object());
    json.get_ref<Json::object_t&>().reserve(10);
    json["row"] = one.row;
    json["size"] = one.size;
    json["verdict"] = spelling(one.verdict);
    json["permissive_weight"] = to_json(one.permissive_weight);
    json["weight"] = to_json(one.weight);
    json["score"] = to_json(validation.score(one));
    json["bound"] = one.bound;
    json["rmse"] = to_json(one.rmse);
    json["best"] = validation.is_best(one);
    if (const auto& step = one.obstacle)
      json["obstacle"] = {{"experiment", step->experiment}, {"from", step->from}, {"to", to_json(step->to)}};
  }
}

std::vector<Judgement> read_judgements(const Field& record) {
  std::vector<Judgement> judgements;
  for (const Field& entry : record["networks"].elements()) {
    Judgement& one = judgements.emplace_back();
    one.row = entry["row"].as<std::size_t>();
    one.size = entry["size"].as<std::uint32_t>();
    one.verdict = entry["verdict"].as<Verdict>();
    one.permissive_weight = entry["permissive_weight"].as<std::optional<Weight>>();
    one.weight = entry["weight"].as<std::optional<Weight>>();
    one.bound = entry["bound"].as<Weight>();
    one.rmse = entry["rmse"].as<std::optional<double>>();
    if (!entry.has("obstacle")) continue;
    const Field step = entry["obstacle"];
    one.obstacle = {step["experiment"].as<std::string>(), step["from"].as<double>(),
                    step["to"].as<std::optional<double>>()};
  }
  return judgements;
}

// It guards against edits and mix-ups, not forgery. A SHA-256 of the file would cost as much as the search
// for a long list, and a family in memory has no file.
std::string list_digest(const Family& networks, const Pkn& pkn) {
  std::vector<std::uint64_t> marks;
  marks.reserve(networks.terms().size());
  for (const TargetTerm& term : networks.terms()) {
    std::uint64_t& mark = marks.emplace_back();
    for (const unsigned char byte : term_name(term, pkn)) mark = scrambled(mark + byte);
  }
  std::uint64_t digest = 0;
  for (std::size_t index = 0; index < networks.size(); ++index) {
    std::uint64_t row = 1;
    for (const TermId id : networks.row(index)) row += marks[id];
    digest += scrambled(row);
  }
  return fmt::format("{:016x}", digest);
}

std::string publish(ListFiles files, const Family& networks, const Pkn& pkn, Json record,
                    const std::optional<Shard>& shard) {
  if (files.networks) write_networks(*files.networks, networks, pkn);
  record["list_digest"] = list_digest(networks, pkn);
  if (shard) {
    record["shard"] = {{"part", shard->index + 1}, {"of", shard->count}, {"nodes", pkn.names()}};
    if (files.record)
      record["shard"]["sha256"] = read_source(files.networks->draft(), max_networks_bytes).sha256;
  }
  std::string text = record_text(record);
  if (files.record) files.record->write(text);
  commit_together({files.networks, files.record});
  return text;
}

std::string record_text(const Json& record) { return json_text(record, 1) + '\n'; }

Record::Record(const Source& source) : name_(source.name), sha256_(source.sha256) {
  try {
    json_ = Json::parse(source.text);
  } catch (const Json::exception& error) {
    refuse_json(name_, "a boolfit record", error);
  }
  if (!top().has("format") ||
      (json_["format"] != identification_format && !is_validation() && !is_assessment()))
    source.fail(0, "not the record of a networks file, though it has that name; rename one of the two");
  check_version(top());
  if (top()["options"].has("rest")) return;

  // Version 0.1 had no rules and no price, and wrote a threshold of 0.5 when none was given.
  const bool default_threshold = top()["options"]["threshold"].as<std::optional<double>>() == 0.5;
  const std::vector<InputDigest> inputs = read_digests(top());
  Json& options = json_["options"];
  if (!is_validation())
    options["candidates"] = std::ranges::count(inputs, "networks", &InputDigest::role) > 0;
  if (default_threshold) options["threshold"] = nullptr;
  options["rest"] = spelling(Rest::none);
  options["size_price"] = 0;
  json_["score"] = to_json(top()["weight"].as<std::optional<Weight>>());
}

std::optional<Record> Record::of(const NetworksRequest& list) {
  Input input = list.record;
  if (!input && list.file && !list.file.in_memory()) {
    std::error_code unreadable;
    if (std::string beside = list.file.name() + record_suffix;
        MemoryFiles::find(beside) || std::filesystem::is_regular_file(beside, unreadable))
      input = std::move(beside);
  }
  return input ? std::optional(Record(*input.read(max_networks_bytes))) : std::nullopt;
}

}  // namespace boolfit::workflow
