#include "search/optimise/local/simulator.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "boolfit/model/rest.hpp"

namespace boolfit::search {
namespace {

Weight length_of(const Terms& terms) {
  Weight literals = 0;
  for (const Mask term : terms) literals += std::popcount(term);
  return literals;
}

}  // namespace

Simulator::Simulator(const Instance& instance, const Schedule& schedule)
    : instance_(instance),
      schedule_(schedule),
      row_(schedule.row() + (ends_at_rest(instance.timeline.rest) ? opening_sweeps * schedule.words : 0)),
      targets_(instance.space.size()),
      order_(instance.space.order),
      rank_(instance.space.rank),
      nodes_(instance.space.size()),
      values_(row_ * nodes_.size()),
      images_(row_),
      product_(row_),
      emphasis_(nodes_.size() * schedule.lengths.size(), 1),
      price_(instance.size_price),
      stale_(nodes_.size() / 64 + 1),
      is_saved_(nodes_.size()) {
  for (Node node = 0; node < nodes_.size(); ++node)
    for (std::size_t i = 0; i < instance.space.regulators[node].size(); ++i)
      targets_[instance.space.regulators[node][i].node].push_back({node, bit(i)});
  load({});
}

void Simulator::load(std::span<const NodeTerm> terms, const State& start) {
  plans_ = schedule_.plans;
  std::ranges::fill(emphasis_, 1);
  for (Node node = 0; node < nodes_.size(); ++node) {
    nodes_[node] = {};
    for (std::size_t word = 0; word < schedule_.words; ++word) {
      const Lanes measured = schedule_.first_values[node][word], own = schedule_.own_starts[node][word];
      values(node)[word] = start.empty() ? measured : (measured & own) | (start[node] ? ~own : 0);
    }
  }
  for (const auto [node, literals] : terms) {
    if (function(node).size() == Terms::static_capacity) continue;
    nodes_[node].function.push_back(literals);
    nodes_[node].support |= literals;
  }
  choose_order();
  run_all();
  start_at_rest();
}

// The order decides races, and so may matter a great deal.
void Simulator::reorder() {
  start_at_rest();
  const Weight before = score();
  std::vector<Node> order = order_;
  std::vector<std::uint32_t> rank = rank_;
  choose_order();
  run_all();
  if (score() <= before) return;
  order_ = std::move(order);
  rank_ = std::move(rank);
  run_all();
}

// Depth first against the edges, so that only those that close a loop lead back.
void Simulator::choose_order() {
  const Space& space = instance_.space;
  order_.clear();
  std::vector<std::pair<Node, Mask>> path;
  std::vector<bool> seen(nodes_.size());
  for (const Node root : space.order) {
    if (!seen[root]) path.emplace_back(root, support(root));
    seen[root] = true;
    while (!path.empty()) {
      auto& [node, left] = path.back();
      if (!left) {
        rank_[node] = static_cast<std::uint32_t>(order_.size());
        order_.push_back(node);
        path.pop_back();
        continue;
      }
      const Node next = space.regulators[node][std::countr_zero(left)].node;
      left &= left - 1;
      if (!seen[next]) path.emplace_back(next, support(next));
      seen[next] = true;
    }
  }
}

void Simulator::run_all() {
  const Space& space = instance_.space;
  weight_ = size_ = 0;
  for (NodeState& state : nodes_) state.users = 0, state.payment = 0;
  for (Node node = 0; node < nodes_.size(); ++node) {
    if (!space.readout[node] || nodes_[node].users++) continue;
    size_ += length_of(function(node));
    mark(node);
    use(node, support(node), 1);
  }
  update(std::numeric_limits<Weight>::max() / 2);
  commit();
}

// The next edit starts from the present resting state, and so has the most sweeps to find its own.
void Simulator::start_at_rest() {
  if (!schedule_.time_zero || !rests()) return;
  for (Node node = 0; node < nodes_.size(); ++node)
    if (live(node))
      std::fill_n(values(node), schedule_.time_zero * schedule_.words,
                  values(node)[Schedule::resting_sweeps * schedule_.words] & 1 ? ~Lanes{0} : 0);
}

void Simulator::save(Node node) {
  if (std::exchange(is_saved_[node], 1)) return;
  saved_.emplace_back(node, nodes_[node]);
  saved_values_.insert(saved_values_.end(), values(node), values(node) + row_);
}

void Simulator::save_plan(Node node) {
  if (saved_plan_count_ == saved_plans_.size()) saved_plans_.emplace_back();
  SavedPlan& saved = saved_plans_[saved_plan_count_++];
  saved.node = node;
  saved.plan = plans_[node];
  mark(node);
}

void Simulator::mark(Node node) {
  std::uint64_t& word = stale_[rank_[node] / 64];
  stale_count_ += !(word & bit(rank_[node] % 64));
  word |= bit(rank_[node] % 64);
}

// A live node takes up (1) or gives up (-1) these regulators.
void Simulator::use(Node node, Mask regulators, int change) {
  pending_.assign(1, {node, regulators});
  while (!pending_.empty()) {
    const auto [user, edges] = pending_.back();
    pending_.pop_back();
    for_each_bit(edges, [&](std::uint32_t i) {
      const Node regulator = instance_.space.regulators[user][i].node;
      save(regulator);
      NodeState& state = nodes_[regulator];
      state.users += change;
      if (state.users != (change > 0)) return;
      size_ += change * length_of(state.function);
      weight_ -= std::exchange(state.payment, 0);
      if (change > 0) mark(regulator);
      pending_.emplace_back(regulator, state.support);
    });
  }
}

void Simulator::set_function(Node node, const Terms& terms) {
  save(node);
  NodeState& state = nodes_[node];
  const Weight growth = length_of(terms) - length_of(state.function);
  const Mask before = std::exchange(state.support, 0);
  state.function = terms;
  for (const Mask term : terms) state.support |= term;
  if (!live(node)) return;
  size_ += growth;
  mark(node);
  // It holds itself, in case it is live only through a loop that it is leaving.
  ++state.users;
  use(node, state.support & ~before, 1);
  use(node, before & ~state.support, -1);
  if (--state.users) return;
  size_ -= length_of(terms);
  weight_ -= std::exchange(state.payment, 0);
  use(node, state.support, -1);
}

void Simulator::flip_start(Node node, std::optional<std::size_t> experiment) {
  save(node);
  mark(node);
  for (std::size_t word = 0; word < schedule_.words; ++word) {
    const Lanes own = schedule_.own_starts[node][word];
    values(node)[word] ^= !experiment ? ~own : word == *experiment / 64 ? own & bit(*experiment % 64) : 0;
  }
  for (const Target& target : targets_[node]) mark(target.node);
}

void Simulator::set_plan(Node node, std::size_t experiment, std::size_t first, std::size_t last, bool rise,
                         bool fall) {
  assert(first > 0 && last < schedule_.lengths[experiment]);
  save_plan(node);
  Schedule::Plan& plan = plans_[node];
  const Lanes lane = bit(experiment % 64);
  for (std::size_t sweep = schedule_.sweep_of(first - 1) + 1; sweep <= schedule_.sweep_of(last); ++sweep) {
    const std::size_t at = sweep * schedule_.words + experiment / 64;
    plan.rise[at] = rise ? plan.rise[at] | lane : plan.rise[at] & ~lane;
    plan.fall[at] = fall ? plan.fall[at] | lane : plan.fall[at] & ~lane;
  }
}

void Simulator::reset_plan(Node node, std::optional<std::size_t> experiment) {
  save_plan(node);
  Schedule::Plan& plan = plans_[node];
  const Schedule::Plan& usual = schedule_.plans[node];
  if (!experiment) {
    plan = usual;
    return;
  }
  const Lanes lane = bit(*experiment % 64);
  for (std::size_t at = *experiment / 64; at < schedule_.row(); at += schedule_.words) {
    plan.rise[at] ^= (plan.rise[at] ^ usual.rise[at]) & lane;
    plan.fall[at] ^= (plan.fall[at] ^ usual.fall[at]) & lane;
  }
}

// What the function gives in each sweep. A regulator that is updated later has the last sweep's value.
void Simulator::evaluate_function(Node node) {
  const std::size_t words = schedule_.words, count = schedule_.row() - words;
  Lanes* __restrict const images = images_.data();
  Lanes* __restrict const product = product_.data();
  std::fill_n(images, count, 0);
  for (const Mask term : function(node)) {
    std::fill_n(product, count, ~Lanes{0});
    for_each_bit(term, [&](std::uint32_t i) {
      const auto [regulator, sign] = instance_.space.regulators[node][i];
      const Lanes* const seen = values(regulator) + (rank_[regulator] < rank_[node] ? words : 0);
      const Lanes flip = sign ? 0 : ~Lanes{0};
      for (std::size_t at = 0; at < count; ++at) product[at] &= seen[at] ^ flip;
    });
    for (std::size_t at = 0; at < count; ++at) images[at] |= product[at];
  }
}

// Returns true if its values have changed.
bool Simulator::run(Node node) {
  save(node);
  evaluate_function(node);
  work_ += row_ + 16;
  const std::size_t words = schedule_.words, end = schedule_.row();
  const Lanes moves = function(node).empty() ? 0 : ~Lanes{0};
  const Lanes *const rise = plans_[node].rise.data(), *const fall = plans_[node].fall.data();
  const auto& [on, off] = schedule_.forcings[node];
  Lanes* const own = values(node);
  Lanes changes = 0;
  for (std::size_t word = 0; word < words; ++word) {
    Lanes value = own[word];
    if (!on.empty()) value = (value | on[word]) & ~off[word];
    changes |= std::exchange(own[word], value) ^ value;
    for (std::size_t at = words + word; at < end; at += words) {
      const Lanes image = images_[at - words];
      value = (value & ~(fall[at] & ~image & moves)) | (rise[at] & image);
      if (!on.empty()) value = (value | on[at]) & ~off[at];
      changes |= std::exchange(own[at], value) ^ value;
    }
  }
  const bool opened = row_ > end && open_up(node);
  const Weight payment = weigh(node);
  weight_ += payment - std::exchange(nodes_[node].payment, payment);
  return changes || opened;
}

// Grows the outcome from the last sweep's state. Returns true if the node's part in it has changed.
bool Simulator::open_up(Node node) {
  const std::size_t words = schedule_.words, last = schedule_.row() - words;
  const auto& [on, off] = schedule_.forcings[node];
  Lanes changes = 0;
  for (std::size_t at = last; at < last + words; ++at) {
    std::array<Lanes, opening_sweeps> may_fire{}, must_fire{};
    for (const Mask term : function(node)) {
      std::array<Lanes, opening_sweeps> may, must;
      may.fill(~Lanes{0});
      must.fill(~Lanes{0});
      for_each_bit(term, [&](std::uint32_t i) {
        const auto [regulator, sign] = instance_.space.regulators[node][i];
        const Lanes* const seen = values(regulator) + at;
        const Lanes holds = sign ? *seen : ~*seen;
        for (std::size_t sweep = 0; sweep < opening_sweeps; ++sweep) {
          const std::size_t known = sweep + (rank_[regulator] < rank_[node]);
          const Lanes open = known ? seen[known * words] : 0;
          may[sweep] &= holds | open;
          must[sweep] &= holds & ~open;
        }
      });
      for (std::size_t sweep = 0; sweep < opening_sweeps; ++sweep)
        may_fire[sweep] |= may[sweep], must_fire[sweep] |= must[sweep];
    }
    Lanes* const own = values(node) + at;
    const Lanes movable = function(node).empty() ? 0 : on.empty() ? ~Lanes{0} : ~(on[at] | off[at]);
    for (std::size_t sweep = 0; sweep < opening_sweeps; ++sweep) {
      const Lanes open = movable & ((*own & ~must_fire[sweep]) | (~*own & may_fire[sweep]));
      changes |= std::exchange(own[(sweep + 1) * words], open) ^ open;
    }
  }
  return changes;
}

// The experiments in which the readout ends at the wrong value, and those in which it is open.
std::pair<Lanes, Lanes> Simulator::unsettled(Node node, std::size_t word) const {
  if (row_ == schedule_.row()) return {};
  const Lanes last = values(node)[schedule_.row() - schedule_.words + word],
              open = values(node)[row_ - schedule_.words + word];
  return {(last ^ schedule_.readouts[node].rests_on[word]) & ~open, open};
}

Lanes Simulator::contradicted(Node node, std::size_t point, std::size_t word) const {
  const Schedule::Readout& readout = schedule_.readouts[node];
  if (readout.measured.empty()) return 0;
  const auto [leaves, wavers] = unsettled(node, word);
  const std::size_t at = point * schedule_.words + word;
  const Lanes value = values(node)[schedule_.sweep_of(point) * schedule_.words + word];
  return ((value ^ readout.reads[at]) & readout.measured[at]) | ((leaves | wavers) & readout.resting[at]);
}

void Simulator::emphasise(Weight least) {
  const std::size_t experiments = schedule_.lengths.size();
  std::vector<Weight> paid;
  for (Node node = 0; node < nodes_.size(); ++node) {
    if (payment(node) <= least) continue;
    paid.assign(experiments, 0);
    for (std::size_t point = 0; point < schedule_.points; ++point)
      for (std::size_t word = 0; word < schedule_.words; ++word)
        for_each_bit(contradicted(node, point, word), [&](std::uint32_t lane) {
          paid[64 * word + lane] += schedule_.readouts[node].payments[point * experiments + 64 * word + lane];
        });
    for (std::size_t e = 0; e < experiments; ++e) emphasis_[node * experiments + e] += paid[e] > least;
  }
  weigh_all();
}

void Simulator::drop_emphasis() {
  std::ranges::fill(emphasis_, 1);
  weigh_all();
}

void Simulator::weigh_all() {
  weight_ = 0;
  for (Node node = 0; node < nodes_.size(); ++node)
    weight_ += nodes_[node].payment = live(node) ? weigh(node) : 0;
  commit();
}

Weight Simulator::weigh(Node node) const {
  const std::size_t words = schedule_.words;
  const Lanes* const own = values(node);
  constexpr std::size_t rested = Schedule::resting_sweeps;
  Weight sum = schedule_.time_zero && (own[rested * words] ^ own[(rested - 1) * words]) & 1 ? restless : 0;
  const Schedule::Readout& readout = schedule_.readouts[node];
  if (readout.measured.empty()) return sum;
  for (std::size_t word = 0; word < words; ++word) {
    const auto [leaves, wavers] = unsettled(node, word);
    const std::int32_t* const emphasis = &emphasis_[node * schedule_.lengths.size() + 64 * word];
    for (std::size_t point = 0, at = word; point < schedule_.points; ++point, at += words) {
      const std::int32_t* const payments = &readout.payments[point * schedule_.lengths.size() + 64 * word];
      const Lanes wrong =
          ((own[schedule_.sweep_of(point) * words + word] ^ readout.reads[at]) & readout.measured[at]) |
          (leaves & readout.resting[at]);
      for_each_bit(wrong, [&](std::uint32_t lane) { sum += Weight{payments[lane]} * emphasis[lane]; });
      for_each_bit(wavers & readout.resting[at] & ~wrong, [&](std::uint32_t lane) {
        sum += open_payment(payments[lane], instance_.options.factor) * emphasis[lane];
      });
    }
  }
  return sum;
}

// Each round goes through the stale nodes in order. Around a loop, it makes at least one more sweep right.
bool Simulator::update(Weight most) {
  constexpr std::size_t hopeful_runs = 6;
  const Weight hopeless = most + 4 * Weight{instance_.options.factor};
  std::size_t runs = 0;
  while (stale_count_) {
    for (std::size_t word = 0; word < stale_.size() && stale_count_; ++word) {
      for (std::uint64_t ahead = ~Lanes{0}; stale_[word] & ahead;) {
        const int position = std::countr_zero(stale_[word] & ahead);
        ahead = ~Lanes{1} << position;
        stale_[word] &= ~bit(position);
        --stale_count_;
        const Node node = order_[64 * word + position];
        if (!live(node) || !run(node)) continue;
        for (const auto [target, edges] : targets_[node])
          if ((support(target) & edges) && live(target)) mark(target);
        if (++runs > hopeful_runs && score() > hopeless) return false;
      }
    }
  }
  return score() <= most;
}

void Simulator::commit() {
  assert(stale_count_ == 0);
  for (const auto& [node, state] : saved_) is_saved_[node] = 0;
  saved_.clear();
  saved_values_.clear();
  saved_plan_count_ = 0;
  saved_weight_ = weight_;
  saved_size_ = size_;
}

void Simulator::undo() {
  for (std::size_t i = 0; i < saved_.size(); ++i) {
    nodes_[saved_[i].first] = std::move(saved_[i].second);
    std::copy_n(&saved_values_[i * row_], row_, values(saved_[i].first));
  }
  for (std::size_t i = saved_plan_count_; i-- > 0;)
    std::swap(plans_[saved_plans_[i].node], saved_plans_[i].plan);
  if (std::exchange(stale_count_, 0)) std::ranges::fill(stale_, 0);
  weight_ = saved_weight_;
  size_ = saved_size_;
  commit();
}

std::vector<NodeTerm> Simulator::network() const {
  std::vector<NodeTerm> terms;
  for (Node node = 0; node < nodes_.size(); ++node)
    if (live(node))
      for (const Mask term : function(node)) terms.push_back({node, term});
  return terms;
}

}  // namespace boolfit::search
