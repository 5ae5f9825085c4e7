#include "analysis/integrator.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cassert>

#include "analysis/kernels.hpp"

namespace boolfit::kinetics {
namespace {

/// Exact if the goal changes linearly during the step. `length` is the rate times the step's duration.
Pace pace_of(double length) {
  if (length < 1e-9) return {};
  const double moved = -std::expm1(-length), after = 1 - moved / length;
  return {static_cast<float>(moved - after), static_cast<float>(after)};
}

bool reads(const Law& law, Node node) {
  return std::ranges::any_of(law.factors, [&](const Factor& factor) { return factor.literal.node == node; });
}

}  // namespace

float Law::power(float level) const {
  if (exponent > 0) return std::pow(std::clamp(level, 0.F, 1.F), exponent);
  const float bent = slack + (1 - slack) * level;
  return level * bent * bent * bent;
}

Protocol::Protocol(Node nodes, std::span<const Experiment> conditions, const std::vector<Node>& stimuli,
                   std::vector<float> durations)
    : lanes(whole_blocks(std::max<std::size_t>(conditions.size(), 1))),
      steps(std::move(durations)),
      stimulus(nodes),
      free(nodes * lanes, 1),
      start(nodes * lanes, -1) {
  for (const Node node : stimuli) stimulus[node] = true;
  for (std::size_t lane = 0; lane < conditions.size(); ++lane) {
    for (const auto [node, value] : conditions[lane].clamps) {
      free[node * lanes + lane] = 0;
      start[node * lanes + lane] = value;
    }
  }
}

Integrator::Integrator(const Protocol& protocol)
    : protocol_(protocol),
      stride_(block + (protocol.steps.size() + 1) * protocol.lanes),
      laws_(protocol.stimulus.size()),
      paces_(laws_.size() * protocol.steps.size()),
      levels_(laws_.size() * stride_),
      goals_(std::max(stride_, laws_.size() * protocol.lanes)) {}

void Integrator::set(Node node, const Law& law) {
  const auto source = [](const Factor& factor) { return factor.literal.node; };
  const bool rewired = !std::ranges::equal(law.factors, laws_[node].factors, {}, source, source);
  if (rewired) order_.clear();
  if (rewired || law.rate != laws_[node].rate) {
    const std::vector<float>& steps = protocol_.steps;
    Pace* paces = paces_.data() + node * steps.size();
    for (std::size_t i = 0; i < steps.size(); ++i)
      paces[i] = i && steps[i] == steps[i - 1] ? paces[i - 1] : pace_of(law.rate * steps[i]);
  }
  laws_[node] = law;
}

/// Tarjan's algorithm, along the edges from a node to its regulators.
void Integrator::sort_nodes() {
  constexpr Node unseen = 0, placed = ~Node{0};
  struct Visit {
    Node node, number, next_factor;
  };
  std::vector<Node> lowest(laws_.size(), unseen), open;
  std::vector<Visit> path;
  open.reserve(laws_.size());
  path.reserve(laws_.size());
  ends_.clear();
  Node seen = 0;
  const auto enter = [&](Node node) {
    path.push_back({node, lowest[node] = ++seen, 0});
    open.push_back(node);
  };
  for (Node root = 0; root < laws_.size(); ++root) {
    if (lowest[root] == unseen) enter(root);
    while (!path.empty()) {
      const auto [node, number, next_factor] = path.back();
      if (next_factor < laws_[node].factors.size()) {
        const Node regulator = laws_[node].factors[next_factor].literal.node;
        if (lowest[regulator] == unseen) {
          enter(regulator);
        } else {
          lowest[node] = std::min(lowest[node], lowest[regulator]);
          ++path.back().next_factor;
        }
        continue;
      }
      path.pop_back();
      if (lowest[node] != number) continue;
      const auto first = static_cast<std::ptrdiff_t>(order_.size());
      for (; lowest[node] != placed; open.pop_back()) {
        order_.push_back(open.back());
        lowest[open.back()] = placed;
      }
      // A loop's course must not depend on where the search came into it.
      std::sort(order_.begin() + first, order_.end());
      ends_.push_back(order_.size());
    }
  }
  assert(order_.size() == laws_.size());
}

std::vector<bool> Integrator::downstream(const std::vector<Node>& nodes) const {
  assert(order_.size() == laws_.size());
  std::vector<bool> reached(laws_.size());
  for (const Node node : nodes) reached[node] = true;
  const auto touched = [&](Node node) {
    return reached[node] || std::ranges::any_of(laws_[node].factors, [&](const Factor& factor) {
             return reached[factor.literal.node];
           });
  };
  for (Node first = 0; const Node end : ends_) {
    const std::span component(&order_[first], end - first);
    if (std::ranges::any_of(component, touched))
      for (const Node node : component) reached[node] = true;
    first = end;
  }
  return reached;
}

void Integrator::start(Node node) {
  float* rest = levels(node);
  if (protocol_.stimulus[node]) std::fill_n(rest, block, 0.F);
  const float *given = &protocol_.start[node * protocol_.lanes], resting = *rest;
  for (std::size_t lane = 0; lane < protocol_.lanes; ++lane)
    rest[block + lane] = given[lane] < 0 ? resting : given[lane];
}

void Integrator::run_alone(Node node) {
  const Law& law = laws_[node];
  const std::size_t lanes = protocol_.lanes, steps = protocol_.steps.size();
  float* course = levels(node) + block;
  if (law.factors.empty()) {
    std::fill_n(levels(node), block, law.basal);
    start(node);
    for (std::size_t step = 1; step <= steps; ++step) std::copy_n(course, lanes, course + step * lanes);
    return;
  }
  drive(law, levels_.data(), stride_, stride_, goals_.data());
  std::copy_n(goals_.data(), block, levels(node));
  start(node);
  relax(course, goals_.data() + block, &protocol_.free[node * lanes], {paces_.data() + node * steps, steps},
        lanes);
}

void Integrator::run_loop(std::span<const Node> loop) {
  // Long steps would make a loop swing that really settles, so its clock slows instead.
  constexpr float longest = 1.2;
  static const Pace fastest = pace_of(longest);
  const std::size_t lanes = protocol_.lanes, steps = protocol_.steps.size();
  boost::container::small_vector<Pace, 512> paces(loop.size() * steps, boost::container::default_init);
  boost::container::small_vector<LoopNode, 16> members;
  for (const Node node : loop) {
    std::fill_n(levels(node), block, laws_[node].seed);
    Pace* own = paces.data() + members.size() * steps;
    for (std::size_t i = 0; i < steps; ++i)
      own[i] = laws_[node].rate * protocol_.steps[i] > longest ? fastest : paces_[node * steps + i];
    members.push_back(
        {&laws_[node], levels(node) + block, &protocol_.free[node * lanes], own, protocol_.stimulus[node]});
  }
  // Half steps let negative feedback settle. Their number is fixed, so that levels vary smoothly with the
  // laws.
  constexpr int resting_passes = 10;
  rest_loop({members.data(), members.size()}, levels_.data(), stride_, resting_passes);
  for (const Node node : loop) start(node);
  step_loop({members.data(), members.size()}, levels_.data() + block, stride_, steps, lanes, goals_.data());
}

void Integrator::run(const std::vector<bool>& stale) {
  if (order_.empty()) sort_nodes();
  for (Node first = 0; const Node end : ends_) {
    const std::span component(&order_[first], end - first);
    first = end;
    const Node node = component.front();
    if (!stale[node]) continue;
    const bool loop = component.size() > 1 || reads(laws_[node], node);
    loop ? run_loop(component) : run_alone(node);
    work_ += (loop ? 2 : 1) * component.size() * stride_ / block;
  }
}

}  // namespace boolfit::kinetics
