#include "boolfit/io/midas.hpp"

#include <fmt/format.h>

#include <set>

#include "io/midas_rows.hpp"
#include "io/names.hpp"
#include "io/normalize.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

double earliest_time(const std::vector<Condition>& conditions) {
  double earliest = conditions.front().points.front().time;
  for (const Condition& condition : conditions) earliest = std::min(earliest, condition.points.front().time);
  return earliest;
}

/// Gives each condition without a time-0 row that of its control. Returns how many found one.
std::size_t share_controls(std::vector<Condition>& conditions, double start) {
  std::map<std::vector<Literal>, std::vector<const Condition*>> controls;  // Each by replicate.
  std::set<Literal> early;
  for (const Condition& condition : conditions) {
    if (condition.points.front().time != start) continue;
    controls[condition.treatments].push_back(&condition);
    early.insert(condition.treatments.begin(), condition.treatments.end());
  }
  std::size_t shared = 0;
  for (Condition& condition : conditions) {
    if (condition.points.front().time == start) continue;
    std::vector<Literal> key = condition.treatments;
    std::erase_if(key, [&](Literal treatment) { return !early.contains(treatment); });
    const auto control = controls.size() == 1 ? controls.begin() : controls.find(key);
    if (control == controls.end()) continue;
    const auto& replicates = control->second;
    const Condition& donor = *replicates[condition.replicate < replicates.size() ? condition.replicate : 0];
    condition.points.insert(condition.points.begin(), donor.points.front());
    ++shared;
  }
  return shared;
}

void apply_window(std::vector<Condition>& conditions, const MidasOptions& options, Notes& notes) {
  std::size_t removed = 0;
  for (Condition& condition : conditions)
    removed += std::erase_if(condition.points, [&](const TimePoint& point) {
      return point.time < options.time_from.value_or(point.time) ||
             point.time > options.time_to.value_or(point.time);
    });
  std::erase_if(conditions, [](const Condition& condition) { return condition.points.empty(); });
  if (removed) notes.push_back(counted(removed, "time point") + " outside the time window left out");
}

std::string condition_name(const Condition& condition, const Pkn& pkn) {
  std::vector<std::pair<bool, std::string>> parts;
  for (const auto [node, stimulates] : condition.treatments)
    parts.emplace_back(!stimulates, pkn.name(node) + (stimulates ? "" : "i"));
  std::sort(parts.begin(), parts.end());
  std::string name;
  for (const auto& part : parts) name += (name.empty() ? "" : " + ") + part.second;
  if (name.empty()) name = "untreated";
  return condition.replicate ? fmt::format("{} #{}", name, condition.replicate + 1) : name;
}

/// An inhibitor wins over a stimulus, and that over its absence.
std::vector<Literal> clamps_of(const Condition& condition, const std::vector<Node>& held_off) {
  std::map<Node, bool> values;
  for (const auto [node, value] : condition.treatments) values.emplace(node, value);
  for (const Node node : held_off) values.emplace(node, false);
  std::vector<Literal> clamps;
  clamps.reserve(values.size());
  for (const auto& [node, value] : values) clamps.push_back({node, value});
  return clamps;
}

/// The same for any order, spacing and letter case of the treatments.
std::vector<std::string> experiment_key(std::string_view name) {
  std::vector<std::string> key;
  for (const std::string_view part : split(name, '+')) key.push_back(fold_case(part));
  std::sort(key.begin(), key.end());
  return key;
}

void choose_experiments(std::vector<Experiment>& experiments, const std::vector<std::string>& wanted,
                        const Source& source, Notes& notes) {
  if (wanted.empty()) return;
  std::vector<bool> chosen(experiments.size());
  for (const std::string& name : wanted) {
    bool found = false;
    for (std::size_t i = 0; i < experiments.size(); ++i)
      if (name == std::to_string(i + 1) || experiment_key(name) == experiment_key(experiments[i].name))
        chosen[i] = found = true;
    if (!found)
      source.fail(0, fmt::format("no experiment {}; --experiments takes the numbers 1 to {} or the names "
                                 "that `boolfit check` lists",
                                 quote(name), experiments.size()));
  }
  std::vector<Experiment> kept;
  for (std::size_t i = 0; i < experiments.size(); ++i)
    if (chosen[i]) kept.push_back(std::move(experiments[i]));
  if (kept.size() < experiments.size())
    notes.push_back(counted(experiments.size() - kept.size(), "experiment") + " left out by --experiments");
  experiments = std::move(kept);
}

void note_clamps(const Dataset& data, const std::vector<Node>& regulated, const Pkn& pkn, Notes& notes) {
  std::vector<Node> free, contradicted;
  for (const Experiment& experiment : data.experiments) {
    for (const Node node : regulated)
      if (!experiment.clamp(node)) free.push_back(node);
    for (const Literal clamp : experiment.clamps) {
      for (const TimePoint& point : experiment.points) {
        const auto found = std::partition_point(point.measurements.begin(), point.measurements.end(),
                                                [&](const Measurement& m) { return m.node < clamp.node; });
        if (found != point.measurements.end() && found->node == clamp.node &&
            Reading(found->value, 100).value != clamp.value)
          contradicted.push_back(clamp.node);
      }
    }
  }
  const std::size_t count = contradicted.size();
  sort_unique(free);
  sort_unique(contradicted);
  if (!free.empty())
    notes.push_back("Stimuli with regulators are free where not applied (see --unapplied-stimuli): " +
                    listing(names_of(free, pkn)));
  if (count)
    notes.push_back(fmt::format("{} at odds with a clamp, and left out of the fit: {}",
                                counted(count, "measurement"), listing(names_of(contradicted, pkn))));
}

}  // namespace

Dataset read_midas(const Source& source, const Pkn& pkn, const MidasOptions& options, Notes& notes) {
  const MidasColumns columns = read_midas_columns(source, pkn, options, notes);
  std::vector<Condition> conditions = read_conditions(source, columns, options, notes);
  double start = earliest_time(conditions);
  if (const std::size_t shared = share_controls(conditions, start))
    notes.push_back(fmt::format("{} without a row at time {}: started from a control's",
                                counted(shared, "condition"), start));
  // Before any choice of times or experiments, so that a value does not depend on that choice.
  normalize(conditions, start, options, notes);
  apply_window(conditions, options, notes);
  if (conditions.empty()) source.fail(0, "no row lies between --time-from and --time-to");
  start = earliest_time(conditions);

  Dataset data;
  data.stimuli = options.other_stimuli;
  for (const auto& treatment : columns.treatments)
    for (const auto [node, stimulates] : treatment.effects)
      (stimulates ? data.stimuli : data.inhibitors).push_back(node);
  sort_unique(data.stimuli);
  sort_unique(data.inhibitors);
  for (const auto& readout : columns.readouts) data.readouts.push_back(readout.node);
  std::vector<Node> held_off, regulated;
  for (const Node node : data.stimuli)
    (options.clamp_unapplied_stimuli || pkn.regulators(node).empty() ? held_off : regulated).push_back(node);

  std::vector<std::string> controls, unstarted;
  for (Condition& condition : conditions) {
    std::string name = condition_name(condition, pkn);
    if (condition.points.back().time == start) {
      controls.push_back(std::move(name));
      continue;
    }
    if (condition.points.front().time != start) {
      unstarted.push_back(name);
      condition.points.insert(condition.points.begin(), {start, {}});
    }
    data.experiments.push_back(
        {std::move(name), clamps_of(condition, held_off), std::move(condition.points)});
  }
  if (data.experiments.empty())
    source.fail(0, fmt::format("all rows in use are at time {}; a time series needs a start and a later time",
                               start));
  if (!controls.empty())
    notes.push_back(fmt::format("Measured only at time {}, so controls and not experiments: {}", start,
                                listing(controls)));
  if (!unstarted.empty())
    notes.push_back(fmt::format("No row or control at time {}, so the start is unmeasured: {}", start,
                                listing(unstarted)));
  choose_experiments(data.experiments, options.experiments, source, notes);
  note_clamps(data, regulated, pkn, notes);
  return data;
}

std::string midas_text(const Dataset& data, const Pkn& pkn) {
  std::string text = "TR:boolfit:CellLine";
  const auto column = [&](const std::string& name) { text += "," + csv_cell(name); };
  // caspo's short spelling wherever it has one reading.
  for (const Node node : data.stimuli) {
    const std::string& name = pkn.name(node);
    column("TR:" + name + (name.ends_with('i') || name.find(':') != name.npos ? ":Stimuli" : ""));
  }
  for (const Node node : data.inhibitors)
    column("TR:" + pkn.name(node) + (pkn.find(pkn.name(node) + "i") ? ":Inhibitors" : "i"));
  column("DA:ALL");
  for (const Node node : data.readouts) column("DV:" + pkn.name(node));
  text += '\n';
  for (const Experiment& experiment : data.experiments) {
    std::string treatments = "1";
    for (const Node node : data.stimuli) treatments += experiment.clamp(node) == true ? ",1" : ",0";
    for (const Node node : data.inhibitors) treatments += experiment.clamp(node) == false ? ",1" : ",0";
    for (const TimePoint& point : experiment.points) {
      fmt::format_to(std::back_inserter(text), "{},{}", treatments, point.time);
      auto next = point.measurements.begin();
      for (const Node node : data.readouts) {
        while (next != point.measurements.end() && next->node < node) ++next;
        if (next != point.measurements.end() && next->node == node)
          fmt::format_to(std::back_inserter(text), ",{}", next->value);
        else
          text += ",NA";
      }
      text += '\n';
    }
  }
  return text;
}

}  // namespace boolfit
