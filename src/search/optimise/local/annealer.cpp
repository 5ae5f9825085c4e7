#include "search/optimise/local/annealer.hpp"

#include <algorithm>
#include <cmath>

namespace boolfit::search {

Annealer::Annealer(const Instance& instance, Simulator& simulator, const Schedule& schedule,
                   std::uint64_t seed)
    : instance_(instance),
      space_(instance.space),
      simulator_(simulator),
      schedule_(schedule),
      random_(seed),
      visits_(space_.size()) {
  for (const Node node : space_.order)
    if (!schedule.readouts[node].measured.empty()) readouts_.push_back(node);
}

Mask Annealer::any_of(Mask bits) {
  for (std::size_t skipped = below(std::popcount(bits)); skipped--;) bits &= bits - 1;
  return bits & -bits;
}

// One small change.
void Annealer::mutate(Node node, Terms& terms) {
  const Mask fresh = any_literal(node);
  if (terms.empty()) return terms.push_back(below(4) ? fresh : fresh | any_literal(node));
  if (terms.size() == terms.capacity()) return terms.pop_back();
  const std::size_t index = below(terms.size());
  const Mask old = terms[index] ? any_of(terms[index]) : 0;
  switch (below(12)) {
    case 0:
      terms = {fresh};
      break;
    case 1:
    case 2:
      terms.push_back(fresh);
      break;
    case 3:
      terms.push_back(fresh | (below(2) ? terms[index] & ~old : any_literal(node)));
      break;
    case 4:
      terms[index] |= fresh;
      break;
    case 5:
      for (Mask& term : terms) term |= fresh;
      break;
    case 6:
      terms[index] &= ~old;
      break;
    case 7:
      terms[index] = 0;
      break;
    case 8:
    case 9:
      terms[index] = (terms[index] & ~old) | fresh;
      break;
    case 10:
      for (Mask& term : terms) term = term & old ? (term & ~old) | fresh : term;
      break;
    default:  // AND becomes OR, or the reverse.
      if (terms[index] != old) {
        terms[index] &= ~old;
        terms.push_back(old);
      } else {
        terms[index] = 0;
        terms[below(terms.size())] |= old;
      }
  }
}

// Makes the function admissible, and gives its new regulators a way from the stimuli.
bool Annealer::set_function(Node node, Terms terms, int depth) {
  std::ranges::sort(terms);
  Terms kept;
  Mask support = 0;
  for (const Mask term : terms) {
    if (!term || std::ranges::any_of(kept, [&](Mask shorter) { return within(shorter, term); })) continue;
    if (static_cast<std::size_t>(std::popcount(term)) > space_.longest_term) return false;
    kept.push_back(term);
    support |= term;
  }
  if ((support & space_.opposites(node, support)) || (depth == 0 && kept == simulator_.function(node)))
    return false;
  visits_[node] = visit_;
  bool supplied = true;
  for_each_bit(support & ~(simulator_.live(node) ? simulator_.support(node) : 0), [&](std::uint32_t i) {
    supplied = supplied && supply(space_.regulators[node][i].node, depth + 1);
  });
  if (!supplied) return false;
  simulator_.set_function(node, kept);
  rewired_.push_back(node);
  return true;
}

// For a node that is about to be used.
bool Annealer::supply(Node node, int depth) {
  constexpr int longest_path = 100;
  const bool has_function = !simulator_.function(node).empty(), live = simulator_.live(node);
  const bool needs_function = space_.controllable && !space_.source[node];
  if (space_.input[node] || visits_[node] == visit_ || (live && (has_function || !needs_function)))
    return true;
  if (depth > longest_path) return false;
  if (!live && below(needs_function ? 8 : 2) == 0) simulator_.flip_start(node, std::nullopt);
  if (space_.regulators[node].empty()) return true;
  Terms terms = simulator_.function(node);
  if (!has_function || below(2)) {
    if (below(3)) terms.clear();
    if (needs_function || below(2)) mutate(node, terms);
  }
  return set_function(node, std::move(terms), depth);
}

bool Annealer::edit_function(Node node) {
  if (space_.regulators[node].empty() || space_.input[node]) return false;
  Terms terms = simulator_.function(node);
  do mutate(node, terms);
  while (below(6) == 0);
  ++visit_;
  return set_function(node, std::move(terms), 0);
}

// The dearer of two.
Node Annealer::suspect_readout() {
  const Node one = readouts_[below(readouts_.size())], other = readouts_[below(readouts_.size())];
  return simulator_.payment(one) >= simulator_.payment(other) ? one : other;
}

Node Annealer::wander_upstream(Node node) {
  while (simulator_.support(node) && below(2))
    node = space_.regulators[node][std::countr_zero(any_of(simulator_.support(node)))].node;
  return node;
}

// Moves a change of some node near a contradicted measurement.
bool Annealer::edit_timing() {
  const Node readout = suspect_readout();
  const Node node = wander_upstream(readout);
  if (below(16) == 0) return simulator_.flip_start(node, std::nullopt), true;
  if (below(32) == 0) return simulator_.reset_plan(node), true;
  const std::size_t word = below(schedule_.words);
  std::size_t point = below(schedule_.points);
  Lanes wrong = 0;
  for (std::size_t tries = schedule_.points; tries-- && !wrong;)
    wrong = simulator_.contradicted(readout, point = (point + 1) % schedule_.points, word);
  if (!wrong) return false;
  const std::size_t experiment = 64 * word + std::countr_zero(any_of(wrong));
  const std::size_t last_point = schedule_.lengths[experiment] - 1;
  if (point == 0 || last_point == 0 || (!schedule_.time_zero && below(8) == 0))
    return simulator_.flip_start(node, experiment), true;
  std::size_t first = point, last = point;
  if (below(3) == 0) first = 1 + below(point);
  if (below(3) == 0) last = point + below(last_point - point + 1);
  if (below(4) == 0) first = last = std::clamp<std::size_t>(point + below(3) - 1, 1, last_point);
  const bool rise = below(2), fall = below(3) ? !rise : rise;
  simulator_.set_plan(node, experiment, first, last, rise, fall);
  return true;
}

bool Annealer::driven(Node node) {
  ++visit_;
  frontier_.assign(1, node);
  while (!frontier_.empty()) {
    const Node at = frontier_.back();
    frontier_.pop_back();
    if (space_.source[at]) return true;
    for_each_bit(simulator_.support(at), [&](std::uint32_t i) {
      const Node regulator = space_.regulators[at][i].node;
      if (std::exchange(visits_[regulator], visit_) != visit_) frontier_.push_back(regulator);
    });
  }
  return false;
}

// Admissibility rule 4. Only the nodes that were edited, and their regulators, can have come to break it.
bool Annealer::controllable() {
  if (!space_.controllable) return true;
  return std::ranges::all_of(rewired_, [&](Node node) {
    if (!simulator_.live(node)) return true;
    bool reached = !simulator_.regulates(node) || driven(node);
    for_each_bit(simulator_.support(node),
                 [&](std::uint32_t i) { reached = reached && driven(space_.regulators[node][i].node); });
    return reached;
  });
}

void Annealer::try_edit(bool edited, double temperature) {
  const double chance = (static_cast<double>(random_() >> 11) + 1) * 0x1p-53;
  const Weight most = simulator_.committed_score() - static_cast<Weight>(temperature * std::log(chance));
  if (edited && simulator_.update(most) && controllable())
    simulator_.commit();
  else
    simulator_.undo();
  rewired_.clear();
  ++edits_;
}

bool Annealer::admissible() {
  rewired_ = space_.order;
  const bool obeys = controllable();
  rewired_.clear();
  return obeys;
}

void Annealer::run(std::uint64_t edits, double temperature) {
  if (readouts_.empty()) edits_ += edits;
  for (; edits && !readouts_.empty(); --edits) {
    // Timing has many more ways to go wrong than the network has, and needs little heat to find the right
    // one.
    if (below(4) == 0)
      try_edit(edit_timing(), temperature / 8);
    else
      try_edit(
          edit_function(wander_upstream(below(2) ? suspect_readout() : readouts_[below(readouts_.size())])),
          temperature);
  }
}

bool Annealer::construct(std::size_t position) {
  constexpr int trials = 40;
  if (position >= readouts_.size()) return false;
  for (int trial = 0; trial < trials && simulator_.payment(readouts_[position]) > 0; ++trial)
    try_edit(edit_function(wander_upstream(readouts_[position])), 0);
  return true;
}

}  // namespace boolfit::search
