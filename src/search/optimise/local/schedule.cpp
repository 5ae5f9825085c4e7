#include "search/optimise/local/schedule.hpp"

#include <algorithm>
#include <array>

namespace boolfit::search {
namespace {

std::size_t most_points(const Problem& problem) {
  std::size_t most = 1;
  for (const Experiment& experiment : problem.data.experiments)
    most = std::max(most, experiment.points.size());
  return most;
}

// The values nearest to the readings when each change costs `penalty`. `leanings` are the payments for
// contradicting them, positive where they read as 1.
std::vector<bool> denoised(const std::vector<Weight>& leanings, Weight penalty) {
  std::vector<std::array<Weight, 2>> costs(leanings.size() + 1);
  const auto from = [&](std::size_t t, bool before, bool value) {
    return costs[t + 1][value] + std::max<Weight>(value ? -leanings[t] : leanings[t], 0) +
           (value != before && t > 0 ? penalty : 0);
  };
  for (std::size_t t = leanings.size(); t-- > 0;)
    for (const bool before : {false, true})
      costs[t][before] = std::min(from(t, before, false), from(t, before, true));
  std::vector<bool> values;
  values.reserve(leanings.size());
  bool value = false;
  // An early change is the safer one, since it lets the nodes downstream follow.
  for (std::size_t t = 0; t < leanings.size(); ++t)
    values.push_back(value ^= from(t, value, !value) < from(t, value, value) + (t > 0));
  return values;
}

}  // namespace

std::size_t Schedule::words_for(const Problem& problem, const Space& space) {
  return space.size() * (problem.data.experiments.size() / 64 + 1) *
         (resting_sweeps + step_sweeps * most_points(problem) + settling_sweeps);
}

Schedule::Schedule(const Instance& instance)
    : words((instance.problem.data.experiments.size() + 63) / 64),
      points(most_points(instance.problem)),
      time_zero(starts_at_rest(instance.timeline.rest) ? resting_sweeps + 1 : 0),
      sweeps(sweep_of(points - 1) + 1 + (ends_at_rest(instance.timeline.rest) ? settling_sweeps : 0)),
      readouts(instance.space.size()),
      forcings(instance.space.size()),
      plans(instance.space.size()),
      first_values(instance.space.size(), std::vector<Lanes>(words)),
      own_starts(first_values) {
  for (const Experiment& experiment : instance.problem.data.experiments)
    lengths.push_back(experiment.points.size());
  add_measurements(instance);
  for (Node node = 0; node < instance.space.size(); ++node) {
    add_forcing(instance, node);
    choose_start(instance, node);
    add_plan(instance, node);
  }
}

void Schedule::add_measurements(const Instance& instance) {
  for (const auto& [reads, point, payment, plateau] : instance.timeline.observations) {
    Readout& readout = readouts[reads.node];
    if (readout.measured.empty()) {
      readout.measured = readout.reads = readout.resting = std::vector<Lanes>(points * words);
      readout.rests_on.resize(words);
      readout.payments.resize(points * lengths.size());
    }
    const Timeline::Point& when = instance.timeline.points[point];
    const std::size_t word = when.experiment / 64, at = when.index * words + word;
    const Lanes lane = bit(when.experiment % 64);
    readout.measured[at] |= lane;
    readout.reads[at] |= reads.value ? lane : 0;
    readout.resting[at] |= plateau ? lane : 0;
    readout.rests_on[word] |= plateau && reads.value ? lane : 0;
    readout.payments[when.index * lengths.size() + when.experiment] = static_cast<std::int32_t>(payment);
  }
}

void Schedule::add_forcing(const Instance& instance, Node node) {
  const Timeline& timeline = instance.timeline;
  Forcing& forcing = forcings[node];
  const auto force = [&](bool value, std::size_t experiment, std::size_t from, std::size_t to) {
    if (forcing.on.empty()) forcing.on = forcing.off = std::vector<Lanes>(row());
    for (std::size_t sweep = from; sweep < to; ++sweep)
      (value ? forcing.on : forcing.off)[sweep * words + experiment / 64] |= bit(experiment % 64);
  };
  const auto input = std::ranges::lower_bound(timeline.resting_inputs, node, {}, &Literal::node);
  for (const auto& [first, last] : timeline.spans) {
    const std::size_t experiment = timeline.points[first].experiment, length = lengths[experiment];
    if (input != timeline.resting_inputs.end() && input->node == node)
      force(input->value, experiment, 0, time_zero);
    if (timeline.cell(node, first).role < Timeline::Role::clamped) continue;
    for (std::uint32_t t = 0; t < length; ++t)
      force(timeline.cell(node, first + t).value, experiment, t ? sweep_of(t - 1) + 1 : time_zero,
            t + 1 < length ? sweep_of(t) + 1 : sweeps);
  }
}

void Schedule::choose_start(const Instance& instance, Node node) {
  const Readout& readout = readouts[node];
  if (readout.measured.empty()) return;
  const bool from_rest = starts_at_rest(instance.timeline.rest);
  // Without a function, the node pays for every measurement that differs from its start.
  Weight lead = 0;
  for (std::size_t t = 0; t < points && lead == 0; ++t)
    for (std::size_t e = 0; e < lengths.size(); ++e)
      lead += readout.payments[t * lengths.size() + e] *
              (readout.reads[t * words + e / 64] >> e % 64 & 1 ? 1 : -1);
  for (std::size_t word = 0; word < words; ++word) {
    const Lanes own = own_starts[node][word] = from_rest ? 0 : readout.measured[word];
    first_values[node][word] = (readout.reads[word] & own) | (lead > 0 ? ~own : 0);
  }
}

void Schedule::add_plan(const Instance& instance, Node node) {
  Plan& plan = plans[node];
  plan.rise = plan.fall = std::vector<Lanes>(row());
  const Readout& readout = readouts[node];
  std::vector<Weight> leanings;
  for (std::size_t e = 0; e < lengths.size(); ++e) {
    const auto allow = [&](std::size_t from, std::size_t to, bool rise, bool fall) {
      for (std::size_t sweep = from; sweep < to; ++sweep) {
        plan.rise[sweep * words + e / 64] |= Lanes{rise} << e % 64;
        plan.fall[sweep * words + e / 64] |= Lanes{fall} << e % 64;
      }
    };
    allow(1, time_zero, true, true);
    allow(sweep_of(points - 1) + 1, sweeps, true, true);
    leanings.assign(lengths[e], 0);
    for (std::size_t t = 0; t < lengths[e] && !readout.measured.empty(); ++t)
      leanings[t] = readout.payments[t * lengths.size() + e] *
                    (readout.reads[t * words + e / 64] >> e % 64 & 1 ? 1 : -1);
    const bool hidden = std::ranges::all_of(leanings, [](Weight leaning) { return leaning == 0; });
    const std::vector<bool> values =
        hidden ? std::vector<bool>() : denoised(leanings, instance.options.factor / 10);
    // Hidden nodes wait for one sweep, so that a readout can still use their old values.
    for (std::size_t t = 1; t < lengths[e]; ++t)
      allow(sweep_of(t - 1) + 1 + hidden, sweep_of(t) + 1, hidden || values[t], hidden || !values[t]);
  }
}

}  // namespace boolfit::search
