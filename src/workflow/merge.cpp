#include "boolfit/workflow/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/text.hpp"
#include "workflow/assessment_record.hpp"
#include "workflow/job.hpp"
#include "workflow/outputs.hpp"
#include "workflow/parts.hpp"

namespace boolfit::workflow {
namespace {

Family load_list(const Part& part, const Pkn& pkn) {
  Inputs inputs;
  inputs.problem.pkn = pkn;
  Family list = load_networks(*part.list, inputs);
  const Field shard = part.record["shard"];
  const bool unchanged = part.list->file && shard.has("sha256")
                             ? shard["sha256"].as<std::string>() == inputs.digests.back().sha256
                             : part.record["list_digest"].as<std::string>() == list_digest(list, pkn);
  if (!unchanged) part.refuse("changed since its record was written; run this part again");
  return list;
}

/// The networks of all parts, in the order of the parts.
Family join_networks(const std::vector<Part>& parts, const Pkn& pkn, Job& job) {
  std::vector<Family> lists;
  std::vector<std::pair<std::string, TargetTerm>> columns;
  for (const Part& part : parts) {
    job.report({"reading parts", {}, {}, static_cast<double>(lists.size()), parts.size()});
    job.throw_if_stopping();
    for (const TargetTerm& term : lists.emplace_back(load_list(part, pkn)).terms())
      columns.emplace_back(term_name(term, pkn), term);
  }
  std::sort(columns.begin(), columns.end());
  Family joined(pkn.size());
  for (const auto& [name, term] : columns) joined.add_term(term);
  for (const Family& list : lists) {
    std::vector<TermId> ids, row;
    for (const TargetTerm& term : list.terms()) ids.push_back(joined.add_term(term));
    for (std::size_t i = 0; i < list.size(); ++i) {
      row.clear();
      for (const TermId id : list.row(i)) row.push_back(ids[id]);
      std::sort(row.begin(), row.end());
      joined.add(row);
    }
  }
  return joined;
}

BigCount join_censuses(const std::vector<Part>& parts, Json& record) {
  BigCount total;
  for (const Part& part : parts) total += read_big_number(part.record["census"]["networks"]);
  Json census{{"networks", big_number(total)}, {"exact", true}};
  for (const char* kind : {"terms", "edges"}) {
    std::map<std::string, BigCount> uses;
    for (const Part& part : parts)
      for (const Field& use : part.record["census"][kind].members())
        uses[std::string(use.name())] += read_big_number(use["networks"]);
    census[kind] = Json::object();
    for (const auto& [name, count] : uses) census[kind][name] = frequency(count, total);
  }
  record["census"] = std::move(census);
  record["count"] = big_number(total);
  return total;
}

/// Brings the first part's record up to date for the whole family.
void join_identifications(const std::vector<Part>& parts, MergeResult& result, Json& record) {
  const Record& first = parts[0].record;
  const Family& networks = result.networks = result.networks.canonical(result.pkn);
  bool optimal = true;
  std::size_t undecided = 0;
  TruePositives tally;
  result.complete = true;
  for (const Part& part : parts) {
    result.complete &= part.record["complete"].as<bool>();
    optimal &= part.record["optimal"].as<bool>();
    undecided += part.record["undecided_checks"].as<std::size_t>();
    if (first.top().has("checked")) {
      tally.checked += part.record["checked"].as<std::size_t>();
      tally.undecided += part.record["undecided"].as<std::size_t>();
    }
    if (record["rmse"].is_null()) record["rmse"] = to_json(part.record["rmse"].as<std::optional<double>>());
    if (!result.weight) result.weight = part.record["weight"].as<std::optional<Weight>>();
  }
  result.score = first["score"].as<std::optional<Weight>>();
  const Field options = first["options"];
  const bool one_score =
      !options["weight_tolerance"].as<Weight>() && !options["force_weight"].as<std::optional<Weight>>();
  if (result.score && one_score && !networks.empty())
    result.weight =
        *result.score - options["size_price"].as<int>() * static_cast<Weight>(networks.network_size(0));

  record["weight"] = to_json(result.weight);
  set_list(record, networks, result.pkn);
  record["optimal"] = optimal;
  record["complete"] = result.complete;
  record["cut"] = !result.complete;
  record["undecided_checks"] = undecided;
  if (first.top().has("checked")) set_true_positives(record, networks.size(), tally);
  if (first.top().has("census")) result.family_size = join_censuses(parts, record);
}

void join_validations(const std::vector<Part>& parts, MergeResult& result, Json& record) {
  std::vector<Judgement> judgements;
  for (const Part& part : parts) {
    std::ranges::move(read_judgements(part.record.top()), std::back_inserter(judgements));
    if (part.record.top().has("optimum")) record["optimum"] = part.record["optimum"].json();
  }
  const Validation& validation =
      result.validation.emplace(std::move(judgements), parts[0].record["options"]["size_price"].as<int>());
  result.score = validation.best_score();
  if (validation.best()) result.weight = validation.best()->weight;
  set_validation(record, validation);
}

}  // namespace

MergeResult merge(const MergeRequest& request, const Monitor& monitor) {
  Job job(monitor, 0);
  const std::vector<Part> parts = read_parts(request.parts);
  std::vector<std::string> inputs;
  for (const Part& part : parts) inputs.insert(inputs.end(), {part.name, part.record.name()});
  Outputs outputs(inputs);
  ListFiles files{outputs.open(request.networks_path)};
  files.record = outputs.open_beside(files.networks, record_suffix);
  job.start({});

  const Record& first = parts[0].record;
  MergeResult result;
  result.parts = parts.size();
  for (const std::string& name : first["shard"]["nodes"].as<std::vector<std::string>>())
    result.pkn.add_node(name);
  Json record = first.top().json();
  if (first.is_assessment()) {
    result.assessment.emplace();
    for (const Part& part : parts) result.assessment->add(read_assessment(part.record.top(), result.pkn));
  } else {
    result.networks = join_networks(parts, result.pkn, job);
    (first.is_validation() ? join_validations : join_identifications)(parts, result, record);
  }

  for (const char* of_one_part : {"shard", "errors", "certified", "statistics", "peak_memory_mb"})
    record.erase(of_one_part);
  double seconds = 0;
  for (const Part& part : parts) seconds += part.record["seconds"].as<double>();
  record["seconds"] = seconds;
  record["command"] = request.command;
  record["parts"] = parts.size();
  job.throw_if_stopping();
  result.record = result.assessment ? publish(files, *result.assessment, result.pkn, std::move(record))
                                    : publish(files, result.networks, result.pkn, std::move(record));
  return result;
}

std::string summary(const MergeRequest& request, const MergeResult& result) {
  std::string text = fmt::format("Joined {}{}.\n", counted(result.parts, "part"),
                                 request.networks_path.empty() ? "" : " into " + request.networks_path);
  if (result.assessment) return text + assessment_summary(*result.assessment, result.pkn);
  if (result.validation) return text + result.validation->best_summary() + result.validation->closing_line();
  text += counted(result.networks.size(), "network");
  if (result.score)
    text += fmt::format(" of {} {}", result.score == result.weight ? "weight" : "score", *result.score);
  text += result.complete ? ": proved to be all of the family.\n" : ": the parts' lists were cut.\n";
  if (result.family_size)
    text += fmt::format("The family has exactly {} networks.\n", result.family_size->str());
  return text;
}

}  // namespace boolfit::workflow
