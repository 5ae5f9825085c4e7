#include "boolfit/dynamics/tabulation.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <numeric>
#include <string>
#include <unordered_map>

#include "dynamics/landscape.hpp"

namespace boolfit {
namespace {

using Packed = SmallNetwork::Packed;

// Beyond these the costs could overflow, or the tables outgrow their use.
constexpr std::int64_t most_cost = 1 << 29;
constexpr std::size_t most_points = 128, most_remembered = 1 << 24;

}  // namespace

struct Tabulator::Tables {
  std::mutex mutex;
  std::unordered_map<std::u32string, std::shared_ptr<std::vector<std::atomic<Costs>>>> by_view;
  std::size_t entries = 0;
};

// One experiment, and what it sees of the network in hand.
struct Tabulator::View {
  const Experiment* experiment = nullptr;
  std::vector<std::int8_t> clamps;  // By node; -1: free.
  std::vector<Node> measured;
  std::vector<char> measured_at_start;
  std::vector<Node> excused;  // Positions among its measurements.

  std::vector<Node> nodes;
  SmallNetwork network;
  std::vector<std::pair<Packed, std::size_t>> hidden;  // Its bit in a state, and its position in a start.
  Packed own = 0;                                      // The nodes that start as this experiment likes.
  std::shared_ptr<std::vector<std::atomic<Costs>>> table;
  Landscape landscape;
  bool landscape_ready = false;
  std::int32_t last_payment = 0;

  Packed shared_state(std::uint32_t start) const {
    Packed state = 0;
    for (const auto& [bit, position] : hidden) state |= start >> position & 1 ? bit : 0;
    return state;
  }
};

Tabulator::Tabulator(const Problem& problem, Semantics semantics, int factor,
                     const ReachabilityLimits& limits)
    : problem_(problem),
      semantics_(semantics),
      factor_(factor),
      most_nodes_(std::min<std::size_t>(SmallNetwork::most_nodes, std::bit_width(limits.states | 1) - 1)),
      least_rmse_(least_rmse(problem.data, factor)),
      views_(problem.data.experiments.size()),
      order_(views_.size()),
      tables_(std::make_shared<Tables>()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::size_t longest = 0;
  for (std::size_t e = 0; e < views_.size(); ++e) {
    View& view = views_[e];
    view.experiment = &problem.data.experiments[e];
    view.landscape.limits = {limits.states, limits.bytes / views_.size(), limits.cancel};
    view.clamps.assign(problem.pkn.size(), -1);
    view.measured_at_start.resize(problem.pkn.size());
    for (const auto& [node, value] : view.experiment->clamps)
      view.clamps[node] = static_cast<std::int8_t>(value);
    for (const TimePoint& point : view.experiment->points)
      for (const auto& [node, value] : point.measurements)
        if (view.clamps[node] < 0) view.measured.push_back(node);
    std::sort(view.measured.begin(), view.measured.end());
    view.measured.erase(std::unique(view.measured.begin(), view.measured.end()), view.measured.end());

    for (const TimePoint& point : view.experiment->points) measurement_count_ += point.measurements.size();
    longest = std::max(longest, view.experiment->points.size());
  }
  start_as(problem.data);
  scale_ = static_cast<std::int32_t>(std::min<std::size_t>(measurement_count_ + 1, most_cost));
  const double dearest =
      static_cast<double>(scale_) * (factor / 2.0 + 1) * static_cast<double>(longest * most_nodes_);
  if (longest > most_points || dearest > most_cost || !problem.constraints.control_nodes.empty() ||
      problem.constraints.rest != Rest::none)
    most_nodes_ = 0;
}

Tabulator::Tabulator(const Tabulator& other) = default;
Tabulator::~Tabulator() = default;

void Tabulator::start_as(const Dataset& data) {
  for (std::size_t e = 0; e < views_.size(); ++e)
    for (const Measurement& first : data.experiments[e].points.front().measurements)
      views_[e].measured_at_start[first.node] = 1;
}

bool Tabulator::look_at(const Network& network, std::size_t experiment) {
  View& view = views_[experiment];
  view.nodes = view.measured;
  view.network = {};
  view.landscape_ready = false;
  auto& terms = view.network.terms;
  for (std::size_t i = 0; i < view.nodes.size(); ++i) {
    const Function& function = network.functions[view.nodes[i]];
    if (view.nodes.size() > most_nodes_) return false;
    const Packed target = Packed{1} << i;
    if (function.empty()) continue;
    view.network.movable |= target;
    const auto clamped_to = [&](bool holds) {
      return [&, holds](Literal l) { return view.clamps[l.node] == (l.value == holds); };
    };
    const auto certain = [&](const Term& term) {
      return std::all_of(term.begin(), term.end(), clamped_to(true));
    };
    if (std::any_of(function.begin(), function.end(), certain)) {
      terms.push_back({target, 0, 0});
      continue;
    }
    for (const Term& term : function) {
      if (std::any_of(term.begin(), term.end(), clamped_to(false))) continue;
      Packed ones = 0, zeros = 0;
      for (const auto& [node, value] : term) {
        if (view.clamps[node] >= 0) continue;
        const auto position = static_cast<std::size_t>(std::find(view.nodes.begin(), view.nodes.end(), node) -
                                                       view.nodes.begin());
        if (position >= most_nodes_) return false;
        if (position == view.nodes.size()) view.nodes.push_back(node);
        (value ? ones : zeros) |= Packed{1} << position;
      }
      if (!(ones & zeros)) terms.push_back({target, ones | zeros, ones});
    }
  }
  view.network.size = view.nodes.size();
  view.hidden.clear();
  view.own = 0;
  for (std::size_t i = 0; i < view.nodes.size(); ++i) {
    if (view.measured_at_start[view.nodes[i]]) {
      view.own |= Packed{1} << i;
      continue;
    }
    const auto position =
        static_cast<std::size_t>(std::find(hidden_.begin(), hidden_.end(), view.nodes[i]) - hidden_.begin());
    if (position == hidden_.size()) hidden_.push_back(view.nodes[i]);
    view.hidden.emplace_back(Packed{1} << i, position);
  }
  if (hidden_.size() > most_nodes_) return false;

  std::sort(terms.begin(), terms.end());
  // Clamps can leave a term inside another. Sorted, the shorter comes first.
  for (auto term = terms.begin(); term != terms.end(); ++term) {
    const auto absorbed = [&](const SmallNetwork::Term& other) {
      return other.target == term->target && (other.tested & term->tested) == term->tested &&
             (other.values & term->tested) == term->values;
    };
    terms.erase(std::remove_if(term + 1, terms.end(), absorbed), terms.end());
  }
  std::u32string key{static_cast<char32_t>(experiment), view.network.movable,
                     static_cast<char32_t>(view.nodes.size()), static_cast<char32_t>(terms.size())};
  key.append(view.nodes.begin(), view.nodes.end());
  for (const auto& [target, tested, values] : terms) key.append({target, tested << 16 | values});
  key.append(view.excused.begin(), view.excused.end());

  const std::lock_guard lock(tables_->mutex);
  if (tables_->entries > most_remembered) tables_->by_view.clear(), tables_->entries = 0;
  auto& table = tables_->by_view[key];
  if (!table) {
    table = std::make_shared<std::vector<std::atomic<Costs>>>(std::size_t{1} << view.hidden.size());
    tables_->entries += table->size() + 64;
  }
  view.table = table;
  return true;
}

void Tabulator::excuse(const Trace& rival) {
  for (std::size_t e = 0; e < views_.size(); ++e) {
    View& view = views_[e];
    view.excused.clear();
    Node position = 0;
    for (std::size_t t = 0; t < view.experiment->points.size(); ++t) {
      for (const auto& [node, value] : view.experiment->points[t].measurements) {
        if (rival[e][t][node] != Reading(value, factor_).value) view.excused.push_back(position);
        ++position;
      }
    }
  }
}

Landscape& Tabulator::landscape(View& view) {
  if (std::exchange(view.landscape_ready, true)) return view.landscape;
  std::vector<Landscape::Charge> charges;
  const auto& points = view.experiment->points;
  Node position = 0;
  for (std::size_t t = 0; t < points.size(); ++t) {
    for (const auto& [node, value] : points[t].measurements) {
      const bool excused = std::binary_search(view.excused.begin(), view.excused.end(), position++);
      if (view.clamps[node] >= 0) continue;
      const Reading reading(value, factor_);
      charges.push_back({t,
                         static_cast<std::size_t>(std::find(view.nodes.begin(), view.nodes.end(), node) -
                                                  view.nodes.begin()),
                         reading.value, static_cast<std::int32_t>(reading.payment) * scale_ - reading.value,
                         excused});
    }
  }
  view.landscape.reset(view.network, semantics_, points.size(), charges);
  return view.landscape;
}

Tabulator::Costs Tabulator::costs(View& view, std::uint32_t start) {
  std::size_t index = 0;
  for (const auto& [bit, position] : view.hidden) index = 2 * index + (start >> position & 1);
  Costs known = (*view.table)[index].load(std::memory_order_relaxed);
  if (known.payment >= 0) return known;
  Landscape& states = landscape(view);
  const std::size_t points = view.experiment->points.size();
  const Packed shared = view.shared_state(start);
  // The start as measured comes first, so that its cost rules out most others.
  Packed measured = shared;
  for (Packed rest = view.own; rest; rest &= rest - 1)
    if (states.own_cost(measured | (rest & -rest), 0) < states.own_cost(measured, 0))
      measured |= rest & -rest;
  known = {states.payment_at(measured, 0), static_cast<std::int32_t>(points)};
  for (Packed flips = view.own;; flips = (flips - 1) & view.own) {
    const Packed state = measured ^ flips;
    if (states.own_cost(state, 0) < known.payment)
      known.payment = std::min(known.payment, states.payment_at(state, 0));
    if (states.own_cost(state, points) == 0)
      known.missed_points =
          std::min(known.missed_points, points > 1 ? states.cost_from(state, points + 1) : 0);
    if (flips == 0) break;
  }
  (*view.table)[index].store(known, std::memory_order_relaxed);
  return known;
}

std::pair<std::int64_t, std::uint32_t> Tabulator::best_start(std::int32_t Costs::* field) {
  // The experiments that were dear lately pick the few starts that the others are tried from.
  const auto cheap =
      std::find_if(order_.begin(), order_.end(), [&](std::size_t e) { return views_[e].last_payment == 0; });
  std::vector<std::pair<std::int64_t, std::uint32_t>> starts;
  for (std::uint32_t start = 0; start < 1U << hidden_.size(); ++start) {
    starts.emplace_back(0, start);
    for (auto e = order_.begin(); e != cheap; ++e) starts.back().first += costs(views_[*e], start).*field;
  }
  std::make_heap(starts.begin(), starts.end(), std::greater<>());
  std::pair<std::int64_t, std::uint32_t> best{std::numeric_limits<std::int64_t>::max(), 0};
  for (; !starts.empty() && starts[0].first < best.first; starts.pop_back()) {
    std::pop_heap(starts.begin(), starts.end(), std::greater<>());
    auto [sum, start] = starts.back();
    for (auto e = cheap; e != order_.end() && sum < best.first; ++e) sum += costs(views_[*e], start).*field;
    if (sum < best.first) best = {sum, start};
  }
  return best;
}

Witness Tabulator::witness(const Network& network, std::uint32_t start) {
  Witness result;
  for (View& view : views_) {
    Landscape& states = landscape(view);
    Packed packed = view.shared_state(start);
    const Landscape::Cost best = costs(view, start).payment;
    for (Packed own = view.own; states.payment_at(packed, 0) != best; own = (own - 1) & view.own)
      packed = view.shared_state(start) | own;

    State state(problem_.pkn.size());
    for (std::size_t position = 0; position < hidden_.size(); ++position)
      state[hidden_[position]] = start >> position & 1;
    for (std::size_t i = 0; i < view.nodes.size(); ++i) state[view.nodes[i]] = packed >> i & 1;
    for (const auto& [node, value] : view.experiment->clamps) state[node] = value;
    auto& trace = result.trace.emplace_back(1, state);
    auto& steps = result.updates.emplace_back();
    for (std::size_t point = 1; point < view.experiment->points.size(); ++point) {
      std::vector<Update>& updates = steps.emplace_back();
      for (const Packed next : states.best_way(packed, point)) {
        Update& update = updates.emplace_back();
        for (std::size_t i = 0; i < view.nodes.size() && semantics_ != Semantics::synchronous; ++i)
          if ((packed ^ next) >> i & 1) update.push_back(view.nodes[i]);
        for (Node node = 0; node < state.size() && semantics_ == Semantics::synchronous; ++node)
          if (view.clamps[node] < 0 && network.next(node, state) != state[node]) update.push_back(node);
        for (const Node node : update) state.flip(node);
        packed = next;
      }
      trace.push_back(state);
    }
  }
  return result;
}

std::optional<Tabulator::Result> Tabulator::weigh(const Network& network,
                                                  const std::shared_ptr<const Trace>& rival,
                                                  bool with_witness) {
  if (most_nodes_ == 0) return std::nullopt;
  if (std::exchange(rival_, rival) != rival) excuse(*rival);
  hidden_.clear();
  for (std::size_t e = 0; e < views_.size(); ++e)
    if (!look_at(network, e)) return std::nullopt;
  try {
    return tabulate(network, with_witness);
  } catch (const Landscape::Overrun&) {
    return std::nullopt;
  }
}

Tabulator::Result Tabulator::tabulate(const Network& network, bool with_witness) {
  Result result;
  const auto [cost, start] = best_start(&Costs::payment);
  result.weight = (cost + scale_ - 1) / scale_;
  // Contradicting a measurement adds 2 / factor to the squared error for each unit paid, but one if it
  // reads 1.
  const auto units = static_cast<double>(result.weight - (result.weight * scale_ - cost));
  result.rmse =
      std::sqrt(least_rmse_ * least_rmse_ +
                2 * units / factor_ / static_cast<double>(std::max<std::size_t>(measurement_count_, 1)));
  for (View& view : views_) view.last_payment = cost ? costs(view, start).payment : view.last_payment;
  std::sort(order_.begin(), order_.end(),
            [&](std::size_t a, std::size_t b) { return views_[a].last_payment > views_[b].last_payment; });
  if (with_witness) result.witness = witness(network, start);
  if (cost == 0) return result;

  const std::uint32_t furthest = best_start(&Costs::missed_points).second;
  for (std::size_t e = 0; e < views_.size() && !result.obstacle; ++e)
    if (const std::size_t missed = costs(views_[e], furthest).missed_points; missed > 0)
      result.obstacle = {e, std::max<std::size_t>(views_[e].experiment->points.size() - missed, 1) - 1};
  return result;
}

}  // namespace boolfit
