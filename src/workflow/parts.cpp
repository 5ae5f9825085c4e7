#include "workflow/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace boolfit::workflow {
namespace {

Part read_part(const NetworksRequest& list, std::size_t position) {
  const std::string name = list.file ? list.file.name() : fmt::format("list {}", position + 1);
  std::optional<Record> record = Record::of(list);
  if (!record)
    throw InputError(fmt::format("{0}: its record {0}{1} is missing; if this is a part, run it again", name,
                                 record_suffix));
  if (!record->top().has("shard")) throw InputError(name + ": not made with --shard");
  const Field shard = (*record)["shard"];
  const auto number = shard["part"].as<unsigned>(), of = shard["of"].as<unsigned>();
  if (number < 1 || number > of) shard["part"].fail("the number of one of the parts");
  return {name, &list, std::move(*record), number, of};
}

/// What the parts of one run have in common, by the name that a message gives it.
std::map<std::string, Json> run_identity(const Part& part) {
  const Record& record = part.record;
  std::map<std::string, Json> identity{{"command", record["format"].json()},
                                       {"version of boolfit", record["boolfit"].json()},
                                       {"number of parts", part.of}};
  // The record of a validated list matters only through the options that it hands down.
  for (const InputDigest& input : read_digests(record.top()))
    if (input.role != "record") identity[input.role + " file"] = input.sha256;
  for (const Field& option : record["options"].members())
    identity["option " + std::string(option.name())] = option.json();
  return identity;
}

void check_same_run(const Part& part, const Part& first) {
  auto ours = run_identity(part), theirs = run_identity(first);
  for (const auto& [name, value] : ours) theirs.try_emplace(name);
  for (const auto& [name, value] : theirs)
    if (ours[name] != value)
      part.refuse(fmt::format("not from the same problem as {}: the {} differs", first.name, name));
}

void check_finished(const Part& part, const Part& first) {
  const Record& record = part.record;
  if (record["stopped"].as<bool>()) part.refuse("this part was stopped before its end; run it again");
  if (record.is_validation() || record.is_assessment()) return;
  const bool counted_whole = record.top().has("census") && record["census"]["exact"].as<bool>();
  if (!record["complete"].as<bool>() && !counted_whole)
    part.refuse(
        record["cut"].as<bool>()
            ? "this part's list was cut; run it again with --limit 0"
            : "this part has undecided checks; run it again with higher --max-states and --max-memory");
  if (record["score"].as<std::optional<Weight>>() != first.record["score"].as<std::optional<Weight>>())
    part.refuse("its score is not that of " + first.name);
}

}  // namespace

std::vector<Part> read_parts(const std::vector<NetworksRequest>& lists) {
  std::set<std::string> companions;
  for (const NetworksRequest& list : lists)
    if (list.file) companions.insert({list.file.name() + record_suffix, edges_path(list.file.name())});
  std::vector<Part> parts;
  for (std::size_t i = 0; i < lists.size(); ++i)
    if (!companions.contains(lists[i].file.name())) parts.push_back(read_part(lists[i], i));
  if (parts.empty()) throw OptionError("no part is given");

  for (const Part& part : parts) check_same_run(part, parts[0]);
  std::ranges::stable_sort(parts, {}, &Part::number);
  for (std::size_t i = 1; i < parts.size(); ++i)
    if (parts[i].number == parts[i - 1].number)
      parts[i].refuse(
          fmt::format("part {} is given twice, here and as {}", parts[i].number, parts[i - 1].name));
  constexpr std::size_t most_named = 200;  // Characters.
  std::string missing;
  for (unsigned number = 1; number <= parts[0].of && missing.size() < most_named; ++number)
    if (!std::ranges::binary_search(parts, number, {}, &Part::number))
      missing += fmt::format("{}{}", missing.empty() ? "" : ",", number);
  if (!missing.empty())
    throw InputError(fmt::format("the set is incomplete: {} of {} parts given; missing: {}{}", parts.size(),
                                 parts[0].of, missing, missing.size() < most_named ? "" : ",..."));
  for (const Part& part : parts) check_finished(part, parts[0]);
  return parts;
}

}  // namespace boolfit::workflow
