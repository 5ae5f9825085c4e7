#include "boolfit/reconstruct/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "boolfit/io/table.hpp"
#include "io/names.hpp"
#include "reconstruct/samples.hpp"

namespace boolfit {
namespace {

/// Whether an input is at one end of its range throughout each series.
bool is_switch(const TimeCourses& data, Node input) {
  const auto range = reconstruct::value_range(data, input);
  return reconstruct::is_constant_in_each_series(data, input) &&
         std::ranges::all_of(data.series, [&](const Series& series) {
           return series.values[input].front() == range.first || series.values[input].front() == range.second;
         });
}

/// A screen whose readouts are shares already. Stretching each would make noise look like a response, and put
/// forecasts on another scale than the laboratory's further measurements.
bool is_normalised(const TimeCourses& data) {
  double top = 0;
  for (Node node = 0; node < data.variables.size(); ++node) {
    if (data.variables[node].is_input) continue;
    const auto [least, greatest] = reconstruct::value_range(data, node);
    if (least < 0 || greatest > 1) return false;
    top = std::max(top, greatest);
  }
  return top > 0.5 && is_screen(data);
}

void write_edge_rows(OutputFile& file, const Ranking& ranking, const TimeCourses& data,
                     std::string_view ending) {
  std::vector<std::string> cells;
  cells.reserve(data.variables.size());
  for (const Variable& variable : data.variables) cells.push_back(csv_cell(variable.name));
  for (const RankedEdge& edge : ranking)
    file.write(fmt::format("{}\t{}\t{}\t{}{}\n", cells[edge.source], cells[edge.target], edge.score,
                           edge.activates ? 1 : -1, ending));
}

}  // namespace

void sort_ranking(Ranking& ranking) {
  std::sort(ranking.begin(), ranking.end(), [](const RankedEdge& a, const RankedEdge& b) {
    return std::tie(b.score, a.source, a.target) < std::tie(a.score, b.source, b.target);
  });
}

void write_ranking(OutputFile& file, const Ranking& ranking, const TimeCourses& data) {
  file.write("source\ttarget\tscore\tsign\n");
  write_edge_rows(file, ranking, data, "");
}

void write_segments(OutputFile& file, const std::vector<Ranking>& segments, const TimeCourses& data) {
  file.write("source\ttarget\tscore\tsign\tsegment\n");
  for (std::size_t k = 0; k < segments.size(); ++k)
    write_edge_rows(file, segments[k], data, fmt::format("\t{}", k + 1));
}

Pkn selected_pkn(const Ranking& ranking, const TimeCourses& data) {
  Pkn pkn;
  for (const Variable& variable : data.variables) pkn.add_node(variable.name);
  for (const std::string& name : data.left_out) pkn.add_node(name);
  for (const RankedEdge& edge : ranking)
    if (edge.selected) pkn.add_edge({edge.source, edge.activates}, edge.target);
  return pkn;
}

ScaledData scale_for_identify(const TimeCourses& data) {
  ScaledData result;
  Dataset& scaled = result.data;
  const bool keeps_scale = is_normalised(data);
  std::vector<std::pair<double, double>> ranges;
  for (Node node = 0; node < data.variables.size(); ++node) {
    const auto& [name, is_input] = data.variables[node];
    const bool is_stimulus = is_input && is_switch(data, node);
    (is_stimulus ? scaled.stimuli : scaled.readouts).push_back(node);
    if (is_input && !is_stimulus) result.control_nodes.push_back(name);
    ranges.push_back(keeps_scale && !is_input ? std::pair(0.0, 1.0) : reconstruct::value_range(data, node));
  }
  std::set<std::vector<Literal>> conditions;
  for (const Series& series : data.series) {
    Experiment& experiment = scaled.experiments.emplace_back();
    experiment.name = fmt::format("series {}", scaled.experiments.size());
    for (const Node node : scaled.stimuli)
      experiment.clamps.push_back({node, series.values[node].front() == ranges[node].second});
    for (const Node node : series.inhibited) {
      experiment.clamps.push_back({node, false});
      scaled.inhibitors.push_back(node);
    }
    sort_unique(experiment.clamps);
    conditions.insert(experiment.clamps);
    for (std::size_t i = 0; i < series.times.size(); ++i) {
      experiment.points.push_back({series.times[i] - series.times.front(), {}});
      for (const Node node : scaled.readouts) {
        const auto [least, greatest] = ranges[node];
        if (const double value = series.values[node][i]; !std::isnan(value))
          experiment.points.back().measurements.push_back({node, (value - least) / (greatest - least)});
      }
    }
  }
  sort_unique(scaled.inhibitors);
  result.has_replicates = conditions.size() < data.series.size();
  return result;
}

}  // namespace boolfit
