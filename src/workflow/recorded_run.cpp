#include "workflow/recorded_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "workflow/problem_value.hpp"

namespace boolfit::workflow {
namespace {

std::string digest_of(const std::vector<InputDigest>& digests, std::string_view role) {
  const auto found = std::ranges::find(digests, role, &InputDigest::role);
  return found == digests.end() ? "" : found->sha256;
}

/// Keeps the text in `input`, since a pipe cannot be read twice.
std::string load_digest(Input& input) {
  if (!input) return "";
  if (!input.in_memory()) input = read_source(input.name());
  return input.read()->sha256;
}

/// Who the recorded networks were compared with.
std::string rivals(const Record& record) {
  const Field options = record["options"];
  const bool among = options["candidates"].as<bool>();
  std::string text = among ? "admissible network of those given" : "admissible network";
  if (const auto longest = options["max_clause_length"].as<std::size_t>())
    text += fmt::format(" with at most {} literals in an AND", longest);
  return text;
}

std::string score_claim(const Record& record) {
  const Field options = record["options"];
  const auto score = record["score"].as<std::optional<Weight>>();
  if (!score) return "No fitting network was found.";
  const auto exact = options["semantics"].as<Semantics>();
  const bool two_stages = options["true_positives"].as<bool>();
  const auto price = options["size_price"].as<Weight>();
  const auto bound = record["bound"].as<Weight>();
  std::string claim =
      fmt::format("{} {} under the {} semantics and --rest {}", price ? "Score" : "Weight", *score,
                  spelling(two_stages ? Semantics::permissive : exact), spelling(options["rest"].as<Rest>()));
  if (options["force_weight"].as<std::optional<Weight>>())
    claim += " was asked for, and is not proved least.";
  else if (record["optimal"].as<bool>())
    claim += fmt::format(" is proved least: no {} does better.", rivals(record));
  else if (bound == score)
    claim += " is proved least.";
  else
    claim += fmt::format(" is the best found, and is not proved least; none is below {}.", bound);
  if (record.top().has("minimal") && record["minimal"].as<std::optional<bool>>() == false)
    claim += " The listed networks are not proved minimal.";
  if (price) claim += fmt::format(" The score is the weight of the misfit, plus {} for each literal.", price);
  if (record.top().has("weighed") && !record["weighed"].as<bool>())
    claim += " The best network may fit better than that.";
  if (const auto tolerance = options["weight_tolerance"].as<Weight>())
    claim += fmt::format(" Networks with up to {} more count as fitting.", tolerance);
  if (two_stages)
    claim += fmt::format(" Only those that also fit under the {} semantics were kept.", spelling(exact));
  else if (exact == Semantics::permissive)
    claim += " That semantics is a bound, and some of the networks may not really reproduce the data.";
  return claim;
}

std::string list_claim(const Record& record) {
  const Field options = record["options"];
  const auto kind = options["family"].as<FamilyKind>();
  std::string family = kind == FamilyKind::subset    ? "the best networks that contain no other"
                       : kind == FamilyKind::mincard ? "the smallest of the best networks"
                                                     : "all the best networks";
  if (const auto tolerance = options["mincard_tolerance"].as<std::size_t>())
    family += fmt::format(", give or take {} in size", tolerance);
  if (const auto size = options["force_size"].as<std::optional<std::size_t>>())
    family += fmt::format(", up to size {}", *size);
  if (record.top().has("shard") && record["shard"]["of"].as<unsigned>() != 1)
    return fmt::format("The list is only one shard of the family ({}).", family);
  if (record["complete"].as<bool>())
    return fmt::format("The list is proved to be the whole family: {}.", family);
  std::string whole = fmt::format("the family ({})", family);
  const bool has_census = record.top().has("census");
  const bool counted_exactly = has_census && record["census"]["exact"].as<bool>();
  if (has_census)
    whole += fmt::format(", which has {}{} members", counted_exactly ? "" : "at least ",
                         read_big_number(record["census"]["networks"]).str());
  const auto selection = options["selection"].as<Selection>();
  if (selection == Selection::sample && counted_exactly)
    return fmt::format("The list is a uniform sample of {}. Shares are estimates.", whole);
  return fmt::format(
      "The list is {} of {}. Shares describe only the list, and what it seems to settle may be open.",
      selection == Selection::diverse ? "a diverse sample" : "not proved to be all, nor a fair sample,",
      whole);
}

}  // namespace

RecordedRun::RecordedRun(Record record, FitRequest& request) : record_(std::move(record)) {
  ProblemRequest& problem = request.problem;
  const std::vector<InputDigest> recorded = read_digests(record_.top());
  same_files_ = digest_of(recorded, "pkn") == load_digest(problem.pkn) &&
                digest_of(recorded, "data") == load_digest(problem.data) &&
                digest_of(recorded, "problem") == (problem.value ? problem_digest(*problem.value) : "");
}

void RecordedRun::hand_down_scoring(FitRequest& request) {
  ReadingOptions& reading = request.problem.reading;
  const Field options = record_["options"];
  if (const auto& value = request.problem.value;
      !reading.rest && value && value->constraints.rest != Rest::none)
    reading.rest = value->constraints.rest;
  hand_down("factor", request.factor, FitOptions().factor);
  hand_down("rest", reading.rest);
  // Under other rules these two go back to their defaults, and so does a price on another scale.
  if (reading.rest != options["rest"].as<Rest>()) return;
  hand_down("unapplied_stimuli", reading.unapplied_stimuli, reading.rest == Rest::none ? "free" : "off");
  if (request.factor == options["factor"].as<int>()) hand_down("size_price", request.size_price, 0);
}

void RecordedRun::hand_down_reading(FitRequest& request, std::initializer_list<std::string_view> except) {
  if (!same_files_) return;
  const Json usual{{"normalize", "none"}, {"replicates", "average"}, {"compress", false}};
  visit_reading(request.problem.reading, [&](const char* key, auto& value) {
    if (!std::ranges::contains(except, key)) hand_down(key, value, usual.value(key, Json()));
  });
}

std::string RecordedRun::assignment(const std::string& key) const {
  const Json& value = record_["options"][key.c_str()].json();
  return fmt::format(" {}={}", key, value.is_string() ? value.get<std::string>() : json_text(value));
}

void RecordedRun::mention(Inputs& inputs) const {
  inputs.digests.push_back({"record", record_.name(), record_.sha256()});
  if (!taken_.empty()) inputs.summary.push_back("Options as in " + record_.name() + ":" + taken_);
}

std::string RecordedRun::objection(const Family& networks, const Pkn& pkn) const {
  if (!same_files_)
    return "The record does not show that these networks were learned from this prior network and these "
           "data, so nothing is known to be proved.";
  if (!record_.top().has("list_digest"))
    return fmt::format(
        "{} has no digest of its list, so nothing is known to be proved; run identify again to check it.",
        record_.name());
  if (record_["list_digest"].as<std::string>() != list_digest(networks, pkn))
    return fmt::format(
        "These are not the networks that {} describes, so they are not known to be the best or the whole "
        "family.",
        record_.name());
  return "";
}

std::string RecordedRun::differences(const FitResult& now, Semantics semantics) const {
  std::string text;
  const Field options = record_["options"];
  Json ours = scoring_options(now);
  ours["semantics"] = spelling(semantics);
  for (const auto& [key, value] : ours.items())
    if (options.has(key.c_str()) && options[key.c_str()].json() != value) text += assignment(key);
  const std::vector<InputDigest> recorded = read_digests(record_.top());
  for (const char* role : {"partial-bn", "fixpoints"}) {
    if (digest_of(recorded, role) == digest_of(now.inputs.digests, role)) continue;
    const auto then = std::ranges::find(recorded, role, &InputDigest::role);
    text += fmt::format(" {}={}", role, then == recorded.end() ? "none" : then->path);
  }
  return text;
}

std::vector<std::string> recorded_claims(const Record& record) {
  if (record.is_validation())
    return {
        "These are the true positives among the networks that validate was given. They are not known to be "
        "the whole family."};
  return {score_claim(record), list_claim(record)};
}

}  // namespace boolfit::workflow
