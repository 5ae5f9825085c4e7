#include "boolfit/io/midas.hpp"

#include <fmt/format.h>

#include <set>

#include "io/lab_table.hpp"
#include "io/midas_names.hpp"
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
  struct Controls {
    std::map<std::vector<Literal>, std::map<std::size_t, const Condition*>>
        by_treatments;  // Then by replicate.
    std::set<Literal> early;
  };
  std::map<std::string, Controls> by_cell_line;
  for (const Condition& condition : conditions) {
    if (condition.points.front().time != start) continue;
    auto& [controls, early] = by_cell_line[condition.cell_line];
    controls[condition.treatments].emplace(condition.replicate, &condition);
    early.insert(condition.treatments.begin(), condition.treatments.end());
  }
  std::size_t shared = 0;
  for (Condition& condition : conditions) {
    if (condition.points.front().time == start) continue;
    const Controls& own = by_cell_line[condition.cell_line];
    const auto& controls = own.by_treatments;
    std::vector<Literal> key = condition.treatments;
    std::erase_if(key, [&](Literal treatment) { return !own.early.contains(treatment); });
    const auto control = controls.size() == 1 ? controls.begin() : controls.find(key);
    if (control == controls.end()) continue;
    const auto& replicates = control->second;
    const auto same = replicates.find(condition.replicate);
    const Condition& donor = *(same == replicates.end() ? replicates.begin() : same)->second;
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
  parts.reserve(condition.treatments.size());
  for (const auto [node, stimulates] : condition.treatments)
    parts.emplace_back(!stimulates, pkn.name(node) + (stimulates ? "" : "i"));
  std::sort(parts.begin(), parts.end());
  std::string name;
  for (const auto& part : parts) name += (name.empty() ? "" : " + ") + part.second;
  if (name.empty()) name = "untreated";
  if (!condition.cell_line.empty()) name = condition.cell_line + ": " + name;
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
  const std::size_t colon = name.find(':') + 1;  // After the cell line, or 0.
  for (const std::string_view part : split(name.substr(colon), '+')) key.push_back(fold_case(part));
  std::sort(key.begin(), key.end());
  key.push_back(fold_case(name.substr(0, colon)));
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
        if (found != point.measurements.end() && found->node == clamp.node && found->value >= 0 &&
            found->value <= 1 && Reading(found->value, 100).value != clamp.value)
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

/// The file's columns, as those of a MIDAS file, and its rows.
std::pair<MidasColumns, std::vector<Condition>> read_conditions(const Source& source, const Pkn& pkn,
                                                                const MidasOptions& options, Notes& notes) {
  if (std::optional<Header> header = find_midas_header(source)) {
    const MidasColumns columns = read_midas_columns(source, std::move(*header), pkn, options, notes);
    return {columns, read_midas_rows(source, columns, options, notes)};
  }
  // A PKN without edges is only the file's own names (see pkn_of_midas), and must not change its reading.
  const Pkn* const known = options.normalization == Normalization::raw && !pkn.edge_count() ? nullptr : &pkn;
  std::optional<LabLayout> layout = find_lab_layout(source, known);
  if (!layout)
    source.fail(
        0,
        "this is not a MIDAS file, which has DV: columns, nor a table with a column named 'time', such as: "
        "treatment, time, protein, value");
  const LabTable table(source, std::move(*layout), known);
  const MidasColumns columns = read_midas_columns(source, table.midas_header(), pkn, options, notes);
  return {columns, table.read_rows(columns, options, notes)};
}

}  // namespace

Dataset read_midas(const Source& source, const Pkn& pkn, const MidasOptions& options, Notes& notes) {
  auto [columns, conditions] = read_conditions(source, pkn, options, notes);
  double start = earliest_time(conditions);
  if (const std::size_t shared = share_controls(conditions, start))
    notes.push_back(fmt::format("{} without a row at time {}: started from a control's",
                                counted(shared, "condition"), start));
  // Before any choice of times or experiments, so that a value does not depend on that choice.
  normalize(conditions, start, pkn, options, notes);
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

std::optional<Pkn> pkn_of_midas(const Source& source) {
  std::optional<Header> header = find_midas_header(source);
  if (!header) {
    std::optional<LabLayout> layout = find_lab_layout(source, nullptr);
    if (!layout) return std::nullopt;
    header = LabTable(source, std::move(*layout), nullptr).midas_header();
  }
  Pkn pkn;
  std::set<std::string> readouts;
  for (const std::string& column : header->names)
    if (const auto name = after_prefix(column, "dv"))
      readouts.insert(fold_case(pkn.name(pkn.add_node(std::string(without_bead(*name))))));
  for (const std::string& column : header->names) {
    const auto text = after_prefix(column, "tr");
    if (!text) continue;
    const TreatmentName treatment(*text);
    if (treatment.kind == TreatmentKind::cell_line || treatment.is_placeholder()) continue;
    const std::string name = fold_case(treatment.name);
    if (!readouts.contains(name) && !readouts.contains(fold_case(treatment.stem().value_or(name))))
      pkn.add_node(treatment.name);
  }
  return pkn;
}

std::string midas_text(const Dataset& data, const Pkn& pkn) {
  std::string text = "TR:boolfit:CellLine";
  const auto column = [&](const std::string& name) { text += "," + csv_cell(name); };
  // caspo's short spelling if it has one reading. Otherwise all get a suffix, since CellNOptR takes no
  // mixture.
  const auto ends_in_i = [&](Node node) { return pkn.name(node).ends_with('i'); };
  const auto has_colon = [&](Node node) { return pkn.name(node).contains(':'); };
  const auto has_twin = [&](Node node) { return pkn.find(pkn.name(node) + "i").has_value(); };
  const bool suffixed = std::ranges::any_of(data.stimuli, ends_in_i) ||
                        std::ranges::any_of(data.stimuli, has_colon) ||
                        std::ranges::any_of(data.inhibitors, has_twin);
  for (const Node node : data.stimuli) column("TR:" + pkn.name(node) + (suffixed ? ":Stimuli" : ""));
  // CellNOptR takes a last `i` off an inhibitor's name even before a suffix.
  for (const Node node : data.inhibitors)
    column("TR:" + pkn.name(node) +
           (!suffixed                            ? "i"
            : ends_in_i(node) && !has_twin(node) ? "i:Inhibitors"
                                                 : ":Inhibitors"));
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
