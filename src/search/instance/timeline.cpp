#include "search/instance/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/model/error.hpp"
#include "boolfit/model/rest.hpp"

namespace boolfit::search {
namespace {

using Column = std::vector<Timeline::Cell>;
using Role = Timeline::Role;

constexpr std::size_t most_cells = 10'000'000;

std::vector<Column> columns_of(const Problem& problem, const Experiment& experiment, int factor) {
  Column blank(problem.pkn.size());
  std::vector<char> control(problem.pkn.size());
  for (const Node node : problem.constraints.control_nodes) control[node] = 1;
  for (auto point = experiment.points.rbegin(); point != experiment.points.rend(); ++point)
    for (const auto& [node, value] : point->measurements)
      if (control[node]) blank[node] = {Role::control, Reading(value, factor).value};
  for (const auto& [node, value] : experiment.clamps) blank[node] = {Role::clamped, value};

  std::vector<Column> columns;
  for (const TimePoint& point : experiment.points) {
    Column& column = columns.emplace_back(blank);
    for (const auto& [node, value] : point.measurements) {
      if (blank[node].role == Role::control)
        column[node].value = blank[node].value = Reading(value, factor).value;
      if (blank[node].role == Role::hidden) column[node] = {Role::measured, Reading(value, factor).value};
    }
  }
  if (ends_at_rest(problem.constraints.rest) && !columns.empty()) columns.push_back(blank);
  return columns;
}

bool adds_nothing(const Column& column, const Column& before) {
  return std::equal(
      column.begin(), column.end(), before.begin(),
      [](Timeline::Cell now, Timeline::Cell then) { return now.role == Role::hidden || now == then; });
}

Weight least_payment(const TimePoint& point, const Column& column, int factor) {
  Weight least = factor;
  for (const auto& [node, value] : point.measurements)
    if (column[node].role == Role::measured) least = std::min(least, Reading(value, factor).payment);
  return least;
}

MetaStates bound_moves(const Timeline& timeline, const Space& space, bool by_closure) {
  const std::size_t steps = timeline.points.size();
  const Steps all = Steps(steps).set();
  MetaStates starts(space.size(), {all, all}), ends = starts;
  std::vector<Steps> clamped(space.size(), Steps(steps));
  for (Node node = 0; node < space.size(); ++node) {
    for (std::uint32_t step = 0; step < steps; ++step) {
      if (timeline.points[step].last) continue;
      const Timeline::Cell from = timeline.cell(node, step), to = timeline.cell(node, step + 1);
      if (from.role == Role::clamped) clamped[node].set(step);
      if (!by_closure) continue;
      if (from.role >= Role::firm && (from.role != Role::control || from == to))
        starts[node][!from.value].reset(step);
      if (to.role >= Role::firm) ends[node][!to.value].reset(step);
    }
  }
  return possible_moves(space.regulators, starts, ends, clamped);
}

}  // namespace

Timeline::Timeline(const Problem& problem, const Space& space, const FitOptions& options, Leniency leniency)
    : rest(problem.constraints.rest) {
  const int factor = options.factor;
  const auto& experiments = problem.data.experiments;
  std::size_t total = 0;
  for (const Experiment& experiment : experiments) total += experiment.points.size();
  if (total * space.size() > most_cells)
    throw InputError(
        fmt::format("{} nodes by {} time points is past the limit of {} in all: choose fewer "
                    "experiments or a time window, or use --compress",
                    space.size(), total, most_cells));
  if (rest != Rest::none) leniency = Leniency::all;
  if (leniency == Leniency::none) firm_weight = 1;
  if (starts_at_rest(rest)) resting_inputs = boolfit::resting_inputs(problem, factor);

  std::vector<Column> kept;
  std::vector<std::vector<Observation>> by_rank(space.size());
  for (std::uint32_t e = 0; e < experiments.size(); ++e) {
    const std::vector<Column> columns = columns_of(problem, experiments[e], factor);
    const auto first = static_cast<std::uint32_t>(points.size());
    std::vector<std::vector<bool>> resting;
    if (ends_at_rest(rest)) resting = resting_measurements(experiments[e], factor);
    for (std::uint32_t t = 0, next = 1; t < columns.size(); t = next++) {
      const bool repeats = options.tuning.skip_repeats && t > 1 && columns[t] == columns[t - 1];
      bool firm = leniency == Leniency::none;
      while (firm && next < columns.size() && adds_nothing(columns[next], columns[t])) ++next;
      if (leniency == Leniency::outside_long_runs && t > 0 && (t == 1 || columns[t] != columns[t - 1])) {
        // A best trace matches a run of equal points throughout, or nowhere.
        Weight cost = 0;
        std::uint32_t end = t;
        for (; end < columns.size() && columns[end] == columns[t]; ++end)
          cost += least_payment(experiments[e].points[end], columns[end], factor);
        firm = end - t >= options.tuning.long_run;
        if (firm) next = end, firm_weight = std::min(firm_weight, cost);
      }
      Column& column = kept.emplace_back(columns[t]);
      for (std::size_t i = 0;
           t < experiments[e].points.size() && i < experiments[e].points[t].measurements.size(); ++i) {
        const auto [node, value] = experiments[e].points[t].measurements[i];
        if (column[node].role != Role::measured) continue;
        if (firm) column[node].role = Role::firm;
        if (firm) continue;
        Observation& observation = by_rank[space.rank[node]].emplace_back();
        observation = {{node, column[node].value},
                       static_cast<std::uint32_t>(points.size()),
                       Reading(value, factor).payment,
                       {}};
        if (!resting.empty() && resting[t][i]) observation.plateau = e;
      }
      points.push_back({e, t, t == 0, next == columns.size(), repeats && !firm});
    }
    if (!columns.empty()) spans.emplace_back(first, static_cast<std::uint32_t>(points.size() - 1));
  }
  cells.reserve(kept.size() * space.size());
  for (Node node = 0; node < space.size(); ++node)
    for (const Column& column : kept) cells.push_back(column[node]);
  for (const auto& some : by_rank) observations.insert(observations.end(), some.begin(), some.end());
  find_plateaus();
  moves = bound_moves(*this, space, options.tuning.move_closure);
}

void Timeline::find_plateaus() {
  for (Observation& observation : observations) {
    if (!observation.plateau) continue;
    std::uint32_t last = observation.point;
    while (!points[last].last) ++last;
    if (plateaus.empty() || plateaus.back().reads != observation.reads || plateaus.back().point != last)
      plateaus.push_back({observation.reads, last});
    observation.plateau = plateaus.size() - 1;
  }
}

}  // namespace boolfit::search
