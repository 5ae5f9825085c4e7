#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "boolfit/model/error.hpp"
#include "cli/record_fields.hpp"
#include "cli/run_control.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

/// The networks file of one shard, and its record.
struct ShardPart {
  std::string path;
  stored::Json record;
  unsigned number = 0, of = 0;

  bool is_validation() const { return record.at("format") == stored::validation_format; }
  [[noreturn]] void refuse(const std::string& reason) const { throw InputError(path + ": " + reason); }
};

ShardPart read_part(const std::string& path) {
  ShardPart part{path, {}};
  if (!std::filesystem::exists(path + record_suffix))
    part.refuse(
        fmt::format("its record {}{} is missing; if this is a part, run it again", path, record_suffix));
  const Source source = read_source(path + record_suffix, max_networks_bytes);
  stored::reading(source, "a boolfit record", [&] {
    part.record = stored::Json::parse(source.text);
    stored::check_version(source, part.record);
    if (!part.record.contains("shard")) part.refuse("not made with --shard");
    part.number = part.record["shard"].at("part");
    part.of = part.record["shard"].at("of");
    if (part.number < 1 || part.number > part.of) part.refuse("its record is damaged; run this part again");
  });
  return part;
}

/// What the parts of one run have in common, by the name that a message gives it.
std::map<std::string, stored::Json> run_identity(const ShardPart& part) {
  const stored::Json& record = part.record;
  std::map<std::string, stored::Json> identity{{"command", record.at("format")},
                                               {"version of boolfit", record.at("boolfit")},
                                               {"number of parts", part.of}};
  for (const InputDigest& input : stored::digests(record)) identity[input.role + " file"] = input.sha256;
  for (const auto& [name, value] : record.at("options").items()) identity["option " + name] = value;
  return identity;
}

void check_same_run(const ShardPart& part, const ShardPart& first) {
  auto ours = run_identity(part), theirs = run_identity(first);
  for (const auto& [name, value] : ours) theirs.try_emplace(name);
  for (const auto& [name, value] : theirs)
    if (ours[name] != value)
      part.refuse(fmt::format("not from the same problem as {}: the {} differs", first.path, name));
}

void check_finished(const ShardPart& part, const ShardPart& first) {
  const stored::Json& record = part.record;
  if (record.at("stopped")) part.refuse("this part was stopped before its end; run it again");
  if (part.is_validation()) return;
  const bool counted_whole = record.contains("census") && record.at("census").at("exact");
  if (!record.at("complete") && !counted_whole)
    part.refuse(
        record.at("cut")
            ? "this part's list was cut; run it again with --limit 0"
            : "this part has undecided checks; run it again with higher --max-states and --max-memory");
  if (record.at("weight") != first.record.at("weight"))
    part.refuse("its weight is not that of " + first.path);
}

/// Sorts the parts, and refuses any set but all the finished parts of one run.
void check_parts(std::vector<ShardPart>& parts) {
  for (const ShardPart& part : parts) check_same_run(part, parts[0]);
  std::ranges::stable_sort(parts, {}, &ShardPart::number);
  for (std::size_t i = 1; i < parts.size(); ++i)
    if (parts[i].number == parts[i - 1].number)
      parts[i].refuse(
          fmt::format("part {} is given twice, here and as {}", parts[i].number, parts[i - 1].path));
  constexpr std::size_t most_named = 200;  // Characters.
  std::string missing;
  for (unsigned number = 1; number <= parts[0].of && missing.size() < most_named; ++number)
    if (!std::ranges::binary_search(parts, number, {}, &ShardPart::number))
      missing += fmt::format("{}{}", missing.empty() ? "" : ",", number);
  if (!missing.empty())
    throw InputError(fmt::format("the set is incomplete: {} of {} parts given; missing: {}{}", parts.size(),
                                 parts[0].of, missing, missing.size() < most_named ? "" : ",..."));
  for (const ShardPart& part : parts) check_finished(part, parts[0]);
}

/// The networks of all parts, in the order of the parts.
Family join_networks(const std::vector<ShardPart>& parts, const Pkn& pkn) {
  std::vector<Family> lists;
  std::vector<std::pair<std::string, TargetTerm>> columns;
  for (const ShardPart& part : parts) {
    const Source source = read_source(part.path, max_networks_bytes);
    if (part.record.at("shard").at("sha256") != source.sha256)
      part.refuse("changed since its record was written; run this part again");
    for (const TargetTerm& term : lists.emplace_back(read_networks(source, pkn)).terms())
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

stored::Json join_censuses(const std::vector<ShardPart>& parts) {
  BigCount total;
  for (const ShardPart& part : parts)
    total += stored::read_big_number(part.record.at("census").at("networks"));
  stored::Json census{{"networks", stored::big_number(total)}, {"exact", true}};
  for (const char* kind : {"terms", "edges"}) {
    std::map<std::string, BigCount> uses;
    for (const ShardPart& part : parts)
      for (const auto& [name, use] : part.record.at("census").at(kind).items())
        uses[name] += stored::read_big_number(use.at("networks"));
    census[kind] = stored::Json::object();
    for (const auto& [name, count] : uses) census[kind][name] = stored::frequency(count, total);
  }
  return census;
}

/// Brings the first part's record up to date for the whole family, and returns the summary.
std::string join_identifications(const std::vector<ShardPart>& parts, const Family& networks,
                                 stored::Json& record) {
  bool complete = true, optimal = true;
  std::size_t undecided = 0;
  TruePositives tally;
  for (const ShardPart& part : parts) {
    complete &= part.record.at("complete").get<bool>();
    optimal &= part.record.at("optimal").get<bool>();
    undecided += part.record.at("undecided_checks").get<std::size_t>();
    tally.checked += part.record.value("checked", std::size_t{0});
    tally.undecided += part.record.value("undecided", std::size_t{0});
    if (record["rmse"].is_null()) record["rmse"] = part.record.at("rmse");
  }
  stored::set_list(record, networks);
  record["optimal"] = optimal;
  record["complete"] = complete;
  record["cut"] = !complete;
  record["undecided_checks"] = undecided;
  if (record.contains("checked")) stored::set_true_positives(record, networks.size(), tally);
  std::string text = fmt::format("{} of weight {}: {}.\n", counted(networks.size(), "network"),
                                 stored::text(record["weight"]),
                                 complete ? "proved to be all of the family" : "the parts' lists were cut");
  if (!record.contains("census")) return text;
  record["census"] = join_censuses(parts);
  const BigCount total = stored::read_big_number(record["census"]["networks"]);
  record["count"] = stored::big_number(total);
  return text + fmt::format("The family has exactly {} networks.\n", total.str());
}

std::string join_validations(const std::vector<ShardPart>& parts, stored::Json& record) {
  std::vector<Judgement> judgements;
  for (const ShardPart& part : parts)
    std::ranges::move(stored::read_judgements(part.record), std::back_inserter(judgements));
  const Validation validation(std::move(judgements));
  stored::set_validation(record, validation);
  return validation.best_summary() + validation.closing_line();
}

class MergeCommand : public Command {
 public:
  void declare(Parser& parser) override {
    parser.add("PARTS", paths_, "The networks file of each part, with its record beside it").required();
    parser.add("--output", output_path_, "Write the joined networks to this CSV, and a record to OUTPUT.json")
        .required();
    parser.flag("--json", json_, "Print the joined record in place of the summary");
  }

  ExitStatus run() override {
    // `parts/*` names the records too.
    std::erase_if(paths_, [given = paths_](const std::string& path) {
      return path.ends_with(record_suffix) &&
             std::ranges::count(given, path.substr(0, path.size() - std::string_view(record_suffix).size()));
    });
    std::vector<ShardPart> parts;
    std::vector<std::string> inputs = paths_;
    for (const std::string& path : paths_) {
      parts.push_back(read_part(path));
      inputs.push_back(path + record_suffix);
    }
    Outputs outputs(inputs, json_);
    try {
      check_parts(parts);
      join(parts, outputs);
    } catch (const stored::Json::exception& error) {
      throw InputError(std::string("a part's record is damaged: ") + error.what());
    }
    return success;
  }

 private:
  void join(const std::vector<ShardPart>& parts, Outputs& outputs) const {
    OutputFile* networks_file = outputs.open(output_path_);
    if (!networks_file) throw InputError("--output needs a file name");
    OutputFile* record_file = outputs.open_beside(networks_file, record_suffix);
    stored::Json record = parts[0].record;
    Pkn pkn;
    for (const auto& name : record.at("shard").at("nodes")) pkn.add_node(name);
    Family networks = join_networks(parts, pkn);
    const bool validation = parts[0].is_validation();
    if (!validation) networks = networks.canonical(pkn);
    const std::string summary =
        validation ? join_validations(parts, record) : join_identifications(parts, networks, record);

    for (const char* of_one_part : {"shard", "errors", "certified", "statistics", "peak_memory_mb"})
      record.erase(of_one_part);
    double seconds = 0;
    for (const ShardPart& part : parts) seconds += part.record.at("seconds").get<double>();
    record["seconds"] = seconds;
    record["command"] = command_line();
    record["parts"] = parts.size();
    const std::string text = stored::record_text(record);
    write_networks(*networks_file, networks, pkn);
    networks_file->commit();
    if (record_file) finish(*record_file, text);
    outputs.print(
        json_ ? text
              : fmt::format("Joined {} into {}.\n{}", counted(parts.size(), "part"), output_path_, summary));
  }

  std::vector<std::string> paths_;
  std::string output_path_;
  bool json_ = false;
};

const bool merge_registered = register_command<MergeCommand>(
    "merge", "Join the parts that --shard made", "boolfit merge part-*.csv --output networks.csv");

}  // namespace
}  // namespace boolfit::cli
