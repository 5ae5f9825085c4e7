#include "reconstruct/series_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "boolfit/io/midas.hpp"
#include "boolfit/model/error.hpp"
#include "io/midas_names.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "reconstruct/samples.hpp"

namespace boolfit::reconstruct {
namespace {

std::vector<std::string> variable_names(const TimeCourses& data) {
  std::vector<std::string> names;
  names.reserve(data.variables.size());
  for (const Variable& variable : data.variables) names.push_back(variable.name);
  return names;
}

/// Adds the series of a further file, whose columns may come in another order.
void append_file(TimeCourses& data, TimeCourses more, const Source& source) {
  std::map<std::string, std::size_t> places;
  for (const Variable& variable : data.variables) places.emplace(variable.name, places.size());
  std::vector<std::size_t> place;
  std::vector<std::string> unshared;
  for (const Variable& variable : more.variables) {
    if (const auto entry = places.extract(variable.name))
      place.push_back(entry.mapped());
    else
      unshared.push_back(variable.name);
  }
  for (const auto& entry : places) unshared.push_back(entry.first);
  if (!unshared.empty())
    source.fail(
        0, "this file and the first do not both have " + listing(unshared) + "; name those with --ignore");
  for (Series& series : more.series) {
    std::vector<std::vector<double>> values(place.size());
    for (std::size_t i = 0; i < place.size(); ++i) values[place[i]] = std::move(series.values[i]);
    series.values = std::move(values);
    for (std::size_t& variable : series.inhibited) variable = place[variable];
    data.series.push_back(std::move(series));
  }
}

void erase_variable(TimeCourses& data, std::size_t variable) {
  data.variables.erase(data.variables.begin() + variable);
  for (Series& series : data.series) {
    series.values.erase(series.values.begin() + variable);
    std::erase(series.inhibited, variable);
    for (std::size_t& inhibited : series.inhibited) inhibited -= inhibited > variable;
  }
}

/// Replaces a drug's column by the inhibition of `targets`, which are written `a+b`.
void apply_drug(TimeCourses& data, const std::string& drug, const std::string& targets, Notes& notes) {
  std::vector<std::string> names = variable_names(data);
  auto column = find_name(names, drug_name(drug));
  if (!column) column = find_name(names, drug);
  if (!column || !is_constant_in_each_series(data, *column))
    throw InputError(fmt::format(
        "--rename takes a drug, a column that is constant in each series; {} is none", quote(drug)));
  const std::string whole = TreatmentName(targets).name;
  std::vector<std::string> blocked;
  for (const std::string_view name :
       find_name(names, whole) ? std::vector<std::string_view>{whole} : split(whole, '+')) {
    const auto target = find_name(names, std::string(name));
    if (!target || target == column || data.variables[*target].is_input)
      throw InputError(
          fmt::format("--rename gives {} the target {}, which is not measured. A drug without a "
                      "measured target needs no --rename",
                      drug, quote(name)));
    blocked.push_back(names[*target]);
    for (Series& series : data.series) {
      if (series.values[*column].front() > 0) series.inhibited.push_back(*target);
      sort_unique(series.inhibited);
    }
  }
  notes.push_back(fmt::format("{} inhibits {}", drug, listing(blocked)));
  erase_variable(data, *column);
}

/// A treatment that is the same throughout is a fact of the design, and no fault in the file.
void drop_constant_treatments(TimeCourses& data, Notes& notes) {
  std::vector<std::string> dropped;
  for (std::size_t variable = data.variables.size(); variable-- > 0;) {
    const auto level = [&](const Series& series) { return series.values[variable].front(); };
    if (!data.variables[variable].is_input ||
        std::ranges::count(data.series, level(data.series[0]), level) < std::ssize(data.series))
      continue;
    dropped.insert(dropped.begin(), data.variables[variable].name);
    erase_variable(data, variable);
  }
  data.left_out.insert(data.left_out.end(), dropped.begin(), dropped.end());
  if (!dropped.empty()) notes.push_back("The same in every experiment, and so left out: " + listing(dropped));
}

std::vector<double> measured_values(const Experiment& experiment, Node node) {
  std::vector<double> values;
  values.reserve(experiment.points.size());
  for (const TimePoint& point : experiment.points) {
    const auto found = std::ranges::lower_bound(point.measurements, node, {}, &Measurement::node);
    values.push_back(found != point.measurements.end() && found->node == node ? found->value : NAN);
  }
  return values;
}

void note_irregularities(const TimeCourses& data, Notes& notes) {
  std::size_t missing = 0;
  double shortest = INFINITY, longest = 0;
  for (const Series& series : data.series) {
    for (const std::vector<double>& values : series.values)
      missing += std::ranges::count_if(values, [](double value) { return std::isnan(value); });
    for (std::size_t i = 1; i < series.times.size(); ++i) {
      shortest = std::min(shortest, series.times[i] - series.times[i - 1]);
      longest = std::max(longest, series.times[i] - series.times[i - 1]);
    }
  }
  if (missing)
    notes.push_back(counted(missing, "missing value") + ": interpolated as a cause, left out as an effect");
  if (is_screen(data))
    notes.emplace_back(
        "Short series under treatments: the default method smooths and explains whole courses");
  else if (longest > 1.05 * shortest)
    notes.push_back(fmt::format("Steps last from {:g} to {:g}: each change is rescaled to the median step",
                                shortest, longest));
}

}  // namespace

std::optional<std::size_t> find_name(const std::vector<std::string>& names, const std::string& wanted) {
  if (const auto exact = std::ranges::find(names, wanted); exact != names.end()) return exact - names.begin();
  if (std::ranges::count(names, fold_case(wanted), fold_case) != 1) return std::nullopt;
  return std::ranges::find(names, fold_case(wanted), fold_case) - names.begin();
}

std::vector<std::optional<Node>> match_variables(const Pkn& graph, const Source& source,
                                                 std::string_view role, const TimeCourses& data,
                                                 Notes& notes) {
  NameIndex names(graph, source);
  std::vector<std::optional<Node>> variables(graph.size());
  std::vector<std::string> unnamed, hidden;
  for (Node variable = 0; variable < data.variables.size(); ++variable) {
    const std::string& name = data.variables[variable].name;
    const std::optional<Node> node = names.find(name, 0);
    if (node && (!variables[*node] || graph.name(*node) == name))
      variables[*node] = variable;
    else if (!data.variables[variable].is_input)
      unnamed.push_back(name);
  }
  for (Node node = 0; node < graph.size(); ++node)
    if (!variables[node]) hidden.push_back(graph.name(node));
  if (!hidden.empty())
    notes.push_back(fmt::format("Hidden states of the {}, bridged by edges: {}", role, listing(hidden)));
  if (!unnamed.empty())
    notes.push_back(fmt::format("Variables that the {} does not name: {}", role, listing(unnamed)));
  return variables;
}

std::vector<bool> find_ignored(const std::vector<std::string>& names, const SeriesOptions& options,
                               Notes& notes) {
  std::vector<bool> ignored(names.size());
  for (const std::string& name : options.ignored) {
    if (const auto place = find_name(names, name))
      ignored[*place] = true;
    else
      notes.push_back("Given to --ignore, but no column has that name: " + name);
  }
  return ignored;
}

TimeCourses read_midas_series(const Source& source, const Pkn& nodes, const SeriesOptions& options,
                              bool separate_replicates, Notes& notes) {
  if (options.series_length || !options.time_column.empty())
    source.fail(0, "this file states its own times and series; leave out --series-length and --time");
  MidasOptions reading;
  reading.normalization = Normalization::raw;
  reading.cell_line = options.cell_line;
  reading.separate_replicates = separate_replicates;
  const Dataset midas = read_midas(source, nodes, reading, notes);
  if (midas.experiments.size() * nodes.size() > max_series_values)
    source.fail(0, fmt::format("the limit is {} values", max_series_values));

  TimeCourses data;
  for (const Experiment& experiment : midas.experiments) {
    Series& series = data.series.emplace_back();
    for (const TimePoint& point : experiment.points) series.times.push_back(point.time);
  }
  const std::vector<bool> ignored = find_ignored(nodes.names(), options, notes);
  for (Node node = 0; node < nodes.size(); ++node) {
    const bool is_stimulus = std::ranges::binary_search(midas.stimuli, node);
    const bool is_treatment = is_stimulus || !std::ranges::binary_search(midas.readouts, node);
    const bool is_drug = is_treatment && !is_stimulus;  // Its input is 1 where it is applied.
    const std::string name = is_drug ? drug_name(nodes.name(node)) : nodes.name(node);
    if (ignored[node]) {
      if (is_treatment || std::ranges::binary_search(midas.inhibitors, node)) data.left_out.push_back(name);
      continue;
    }
    for (std::size_t i = 0; i < data.series.size(); ++i) {
      const std::optional<bool> clamp = midas.experiments[i].clamp(node);
      Series& series = data.series[i];
      series.values.push_back(is_treatment ? std::vector<double>(series.times.size(), clamp == is_stimulus)
                                           : measured_values(midas.experiments[i], node));
      if (!is_treatment && clamp) series.inhibited.push_back(data.variables.size());
    }
    data.variables.push_back({name, is_treatment});
  }
  return data;
}

namespace {

TimeCourses read_files(const std::vector<Source>& sources, const SeriesOptions& options,
                       bool separate_replicates, Notes& notes) {
  TimeCourses data;
  for (const Source& source : sources) {
    Notes own;
    const std::optional<Pkn> nodes = pkn_of_midas(source);
    TimeCourses part = nodes ? read_midas_series(source, *nodes, options, separate_replicates, own)
                             : read_series_table(source, options, own);
    for (std::string& note : own)
      if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
    if (data.series.empty())
      data = std::move(part);
    else
      append_file(data, std::move(part), source);
  }
  for (const auto& [drug, targets] : options.drug_targets) apply_drug(data, drug, targets, notes);
  drop_constant_treatments(data, notes);
  const std::vector<std::string> names = variable_names(data);
  for (const std::string& input : options.inputs) {
    const auto place = find_name(names, input);
    if (!place)
      throw InputError(
          fmt::format("--inputs names {}, but the variables are {}", quote(input), listing(names)));
    data.variables[*place].is_input = true;
  }
  data.perturbed_steps = options.perturbed_steps;
  return data;
}

}  // namespace
}  // namespace boolfit::reconstruct

boolfit::TimeCourses boolfit::read_time_courses(const std::vector<Source>& sources,
                                                const SeriesOptions& options, Notes& notes) {
  using namespace reconstruct;
  Notes own;
  TimeCourses data = read_files(sources, options, true, own);
  // In a screen each sample is a well of its own, so nothing ties the replicates of one time to those of the
  // next, and every control counts.
  if (Notes on_means; is_screen(data)) {
    if (TimeCourses means = read_files(sources, options, false, on_means); is_screen(means)) {
      data = std::move(means);
      own = std::move(on_means);
    }
  }
  notes.append_range(own);
  check_time_courses(data);
  note_irregularities(data, notes);
  return data;
}
