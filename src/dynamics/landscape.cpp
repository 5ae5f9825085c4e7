#include "dynamics/landscape.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <unordered_map>

// The sanitizers start too late for a choice that is made while the program loads.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif

namespace boolfit {
namespace {

constexpr Landscape::Cost impassable = 1 << 20, boundless = 1 << 30;
constexpr std::size_t block_lanes = 8;
using Block = Landscape::Cost __attribute__((vector_size(block_lanes * sizeof(Landscape::Cost))));

}  // namespace

WIDE_VECTORS void Landscape::tabulate_images() {
  images_.assign(marks_.size(), 0);
  std::uint16_t* __restrict const images = images_.data();
  const std::size_t count = images_.size();
  for (const SmallNetwork::Term& term : network_.terms) {
    const auto target = static_cast<std::uint16_t>(term.target),
               tested = static_cast<std::uint16_t>(term.tested),
               values = static_cast<std::uint16_t>(term.values);
    std::uint16_t state = 0;
    for (std::size_t i = 0; i < count; ++i, ++state) images[i] |= (state & tested) == values ? target : 0;
  }
}

void Landscape::reset(const SmallNetwork& network, Semantics semantics, std::size_t points,
                      const std::vector<Charge>& charges) {
  network_ = network;
  semantics_ = semantics;
  points_ = points;
  lanes_ = (2 * points + block_lanes - 1) / block_lanes * block_lanes;
  least_.resize(lanes_);
  marks_.assign(std::size_t{1} << network.size, 0);
  row_count_ = 0;
  tabulate_images();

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

WIDE_VECTORS void Landscape::close_component(std::size_t first) {
  const std::size_t lanes = lanes_, at = row_count_++ * lanes;
  if (rows_.size() < at + lanes) rows_.resize(2 * (at + lanes));
  Cost* __restrict const row = &rows_[at];
  Cost* __restrict const least = least_.data();
  for (std::size_t block = 0; block < lanes; block += block_lanes) {
    Block ahead = Block{} + boundless, here = ahead;
    const auto lower = [](Block& bound, const Cost* some, const Cost* others = nullptr) {
      Block costs, more{};
      std::memcpy(&costs, some, sizeof costs);
      if (others) std::memcpy(&more, others, sizeof more);
      costs += more;
      bound = costs < bound ? costs : bound;
    };
    for (std::size_t i = open_[first].first_successor; i < successors_.size(); ++i)
      if (const std::int32_t mark = marks_[successors_[i]]; mark < 0) lower(ahead, &rows_[~mark + block]);
    for (std::size_t i = first; i < open_.size(); ++i)
      lower(here, &low_[(open_[i].state & 255) * lanes + block],
            &high_[(open_[i].state >> 8) * lanes + block]);
    std::memcpy(row + block, &ahead, sizeof ahead);
    std::memcpy(least + block, &here, sizeof here);
  }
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
