#include "analysis/observations.hpp"

#include <algorithm>
#include <map>

#include "io/names.hpp"

namespace boolfit::kinetics {
namespace {

float quantile(std::vector<float> values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

/// `measured` has each value by its place in the course.
Observations::Readout lay_out(Node node, const std::multimap<std::int32_t, float>& measured) {
  Observations::Readout readout{node, {}, {}, {}};
  std::vector<float> values;
  for (const auto& [place, value] : measured) values.push_back(value);
  readout.count = static_cast<double>(values.size());
  readout.low = quantile(values, 0.1);
  readout.high = quantile(values, 0.95);

  // Each block mirrors one block of the course, so that it can be loaded whole. A measurement whose place is
  // taken, by another that falls on the same step, starts a new one.
  constexpr auto width = static_cast<std::int32_t>(block);
  for (const auto& [place, value] : measured) {
    const std::int32_t lane = place % width, first = place - lane;
    if (readout.places.empty() || readout.places.back() != first || readout.weights.end()[lane - width] > 0) {
      readout.places.push_back(first);
      readout.values.resize(readout.values.size() + block);
      readout.weights.resize(readout.weights.size() + block);
    }
    readout.values.end()[lane - width] = value;
    readout.weights.end()[lane - width] = 1;
    readout.sum += value;
  }
  return readout;
}

}  // namespace

Clock::Clock(const Dataset& data) {
  constexpr std::size_t enough_steps = 24, most_knots = 48;
  std::vector<double> times;
  for (const Experiment& experiment : data.experiments)
    for (std::size_t t = 1; t < experiment.points.size(); ++t) times.push_back(elapsed(experiment, t));
  sort_unique(times);
  if (times.empty()) times.push_back(1);
  const std::size_t knots = std::min(times.size(), most_knots);
  const std::size_t parts = std::min((enough_steps + knots - 1) / knots, enough_steps / 2);
  for (std::size_t knot = 1; knot <= knots; ++knot) {
    const double from = moments_.back(), to = times[knot * times.size() / knots - 1];
    for (std::size_t part = 1; part <= parts; ++part)
      moments_.push_back(std::lerp(from, to, static_cast<double>(part) / static_cast<double>(parts)));
  }
}

void Clock::extend(double time) {
  constexpr double growth = 1.125;
  while (moments_.back() < time) moments_.push_back(moments_.back() * growth);
}

std::vector<float> Clock::steps() const {
  std::vector<float> steps;
  for (std::size_t i = 1; i < moments_.size(); ++i)
    steps.push_back(static_cast<float>(std::min(moments_[i] - moments_[i - 1], 1e30)));
  return steps;
}

std::pair<std::size_t, float> Clock::locate(double time) const {
  const auto end = std::upper_bound(moments_.begin() + 1, moments_.end() - 1, time);
  const double passed = *end > end[-1] ? (time - end[-1]) / (*end - end[-1]) : 0;
  return {end - moments_.begin() - 1, static_cast<float>(std::clamp(passed, 0.0, 1.0))};
}

Observations::Observations(const Dataset& data, Node nodes, Clock pace, bool from_rest)
    : node_count(nodes),
      stimuli(data.stimuli),
      starts_at_rest(from_rest),
      clock(std::move(pace)),
      protocol(0, {}, {}, {}) {
  const std::size_t lanes = whole_blocks(data.experiments.size());
  std::map<Node, std::multimap<std::int32_t, float>> measured;
  for (std::size_t lane = 0; lane < data.experiments.size(); ++lane) {
    const Experiment& experiment = data.experiments[lane];
    for (std::size_t t = 0; t < experiment.points.size(); ++t) {
      const auto [step, passed] = clock.locate(elapsed(experiment, t));
      for (const auto& [node, value] : experiment.points[t].measurements)
        if (!experiment.clamp(node)) measured[node].emplace((step + (passed > 0.5)) * lanes + lane, value);
    }
  }
  std::vector<float> lows, highs;
  for (const auto& [node, values] : measured) {
    readouts.push_back(lay_out(node, values));
    lows.push_back(readouts.back().low);
    highs.push_back(readouts.back().high);
  }
  // Many readouts never show one end of their scale, so those that do speak for them.
  if (!readouts.empty()) usual = {quantile(lows, 0.3), quantile(highs, 0.8) - quantile(lows, 0.3)};
  protocol = protocol_for(data.experiments, clock);
}

Protocol Observations::protocol_for(std::span<const Experiment> conditions, const Clock& pace) const {
  Protocol result(node_count, conditions, stimuli, pace.steps());
  for (std::size_t lane = 0; lane < conditions.size() && !starts_at_rest; ++lane) {
    if (conditions[lane].points.empty()) continue;
    for (const auto& [node, value] : conditions[lane].points.front().measurements) {
      if (conditions[lane].clamp(node)) continue;
      auto level = static_cast<float>(value);
      const auto readout = std::ranges::lower_bound(readouts, node, {}, &Readout::node);
      if (readout != readouts.end() && readout->node == node && readout->high > readout->low)
        level = std::clamp((level - readout->low) / (readout->high - readout->low), 0.F, 1.F);
      result.start[node * result.lanes + lane] = level;
    }
  }
  return result;
}

}  // namespace boolfit::kinetics
