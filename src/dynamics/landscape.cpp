#include "dynamics/landscape.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "dynamics/landscape_kernels.hpp"

namespace boolfit {
namespace {

constexpr Landscape::Cost impassable = 1 << 20;

}  // namespace

void Landscape::reset(const SmallNetwork& network, Semantics semantics, std::size_t points,
                      const std::vector<Charge>& charges) {
  network_ = network;
  semantics_ = semantics;
  points_ = points;
  lanes_ = (2 * points + landscape::block_lanes - 1) / landscape::block_lanes * landscape::block_lanes;
  least_.resize(lanes_);
  marks_.assign(std::size_t{1} << network.size, 0);
  row_count_ = transitions_ = 0;
  open_.clear();
  frames_.clear();
  successors_.clear();
  images_.assign(std::max<std::size_t>(marks_.size(), 16), 0);
  landscape::tabulate_images(network.terms, images_);

  // Each row of a table is an earlier one with one more node at 1.
  std::vector<Cost> raising((SmallNetwork::most_nodes + 1) * lanes_);
  Cost* const all_zero = &raising[SmallNetwork::most_nodes * lanes_];
  for (const auto& [point, node, value, payment, excused] : charges) {
    for (const auto& [lane, cost] :
         {std::pair(point, payment), std::pair(points + point, excused ? 0 : impassable)}) {
      raising[node * lanes_ + lane] = value ? -cost : cost;
      all_zero[lane] += value ? cost : 0;
    }
  }
  const auto tabulate = [&](std::vector<Cost>& table, std::size_t first, std::size_t last) {
    table.resize(lanes_ << (last - first));
    for (std::size_t row = 1; row < std::size_t{1} << (last - first); ++row)
      for (std::size_t lane = 0; lane < lanes_; ++lane)
        table[row * lanes_ + lane] = table[(row & (row - 1)) * lanes_ + lane] +
                                     raising[(first + std::countr_zero(row)) * lanes_ + lane];
  };
  low_.assign(all_zero, all_zero + lanes_);
  high_.assign(lanes_, 0);
  tabulate(low_, 0, std::min<std::size_t>(network.size, 8));
  tabulate(high_, 8, std::max<std::size_t>(network.size, 8));

  std::vector<Packed> upstream(network.size);
  for (const SmallNetwork::Term& term : network.terms) upstream[std::countr_zero(term.target)] |= term.tested;
  for (std::size_t via = 0; via < network.size; ++via)
    for (Packed& own : upstream)
      if (own >> via & 1) own |= upstream[via];
  loops_.clear();
  for (std::size_t node = 0; node < network.size; ++node) {
    Packed loop = 0;
    for (std::size_t other = 0; other < network.size; ++other)
      loop |= (upstream[node] >> other & upstream[other] >> node & 1) << other;
    if (std::popcount(loop) > 1 && std::countr_zero(loop) == static_cast<int>(node)) loops_.push_back(loop);
  }
}

// Nodes that share no loop can as well change one after the other, the downstream one first.
template <class Visit>
inline void Landscape::for_each_successor(Packed state, const Visit& visit) const {
  const Packed unstable = (state ^ images_[state]) & network_.movable;
  if (semantics_ == Semantics::synchronous) return visit(state ^ unstable);
  Packed single = unstable;
  if (semantics_ == Semantics::general) {
    for (const Packed loop : loops_) {
      single &= ~loop;
      for (Packed some = unstable & loop; some; some = (some - 1) & unstable & loop) visit(state ^ some);
    }
  }
  for (; single; single &= single - 1) visit(state ^ (single & -single));
}

void Landscape::close_component(std::size_t first) {
  const std::size_t lanes = lanes_, at = row_count_++ * lanes;
  if (rows_.size() < at + lanes) rows_.resize(2 * (at + lanes));
  Cost* const row = &rows_[at];
  Cost* const least = least_.data();
  landscape::least_costs(
      {std::span(open_).subspan(first), std::span(successors_).subspan(open_[first].first_successor),
       marks_.data(), rows_.data(), low_.data(), high_.data(), lanes},
      row, least);
  for (std::size_t i = first; i < open_.size(); ++i) marks_[open_[i].state] = ~static_cast<std::int32_t>(at);
  Cost payment = 0, missed = 0;
  for (std::size_t point = points_; point-- > 0;) {
    row[point] = payment = std::min(row[point], least[point] + payment);
    row[points_ + point] = missed =
        std::min({row[points_ + point], least[points_ + point] + missed, static_cast<Cost>(points_ - point)});
  }
  successors_.resize(open_[first].first_successor);
  open_.resize(first);
}

// Tarjan's algorithm, without recursion.
void Landscape::explore(Packed origin) {
  const auto enter = [&](Packed state) {
    const auto begin = static_cast<std::uint32_t>(successors_.size());
    open_.push_back({state, begin});
    marks_[state] = static_cast<std::int32_t>(open_.size());
    for_each_successor(state, [&](Packed next) { successors_.push_back(next); });
    // A large loop has far more transitions than states, and the search then does better.
    constexpr std::size_t most_transitions = 1 << 22;
    transitions_ += successors_.size() - begin;
    if (transitions_ > most_transitions ||
        2 * sizeof(Cost) * (successors_.size() + row_count_ * lanes_) > limits.bytes ||
        (limits.cancel && limits.cancel->load(std::memory_order_relaxed)))
      throw Overrun();
    frames_.push_back({static_cast<std::uint32_t>(open_.size()), begin,
                       static_cast<std::uint32_t>(successors_.size()), marks_[state]});
  };
  for (enter(origin); !frames_.empty();) {
    Frame& frame = frames_.back();
    for (; frame.next < frame.end && marks_[successors_[frame.next]] != 0; ++frame.next)
      if (const std::int32_t mark = marks_[successors_[frame.next]]; mark > 0)
        frame.lowest = std::min(frame.lowest, mark);
    if (frame.next < frame.end) {
      enter(successors_[frame.next]);
      continue;
    }
    const Frame done = frame;
    frames_.pop_back();
    if (done.lowest == static_cast<std::int32_t>(done.height))
      close_component(done.height - 1);
    else
      frames_.back().lowest = std::min(frames_.back().lowest, done.lowest);
  }
}

Landscape::Cost Landscape::cost_from(Packed state, std::size_t lane) {
  if (marks_[state] == 0) explore(state);
  return rows_[~marks_[state] + lane];
}

Landscape::Cost Landscape::payment_at(Packed state, std::size_t point) {
  return own_cost(state, point) + (point + 1 < points_ ? cost_from(state, point + 1) : 0);
}

std::vector<Landscape::Packed> Landscape::best_way(Packed state, std::size_t point) {
  const Cost best = cost_from(state, point);
  std::unordered_map<Packed, Packed> parent{{state, state}};
  std::vector<Packed> queue{state}, way;
  std::size_t at = 0;
  for (; payment_at(queue[at], point) != best; ++at)
    for_each_successor(queue[at], [&](Packed next) {
      if (cost_from(next, point) == best && parent.emplace(next, queue[at]).second) queue.push_back(next);
    });
  for (Packed back = queue[at]; back != state; back = parent[back]) way.push_back(back);
  std::reverse(way.begin(), way.end());
  return way;
}

}  // namespace boolfit
