#include "boolfit/dynamics/reachability.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <unordered_map>

#include "boolfit/dynamics/outcome.hpp"

namespace boolfit {
namespace {

using Word = std::uint64_t;
using Verdict = Reachability::Verdict;

// States in the order found, each with its parent. A state's last word is its leg.
class StateSet {
 public:
  explicit StateSet(std::size_t width) : width_(width), table_(64) {}

  std::size_t size() const { return parents_.size(); }
  // Vectors double as they grow, and the old copy lives on meanwhile.
  std::size_t peak_bytes() const { return 3 * size() * (width_ * sizeof(Word) + 3 * sizeof(std::uint32_t)); }
  std::span<const Word> operator[](std::size_t index) const { return {&words_[index * width_], width_}; }
  std::size_t parent(std::size_t index) const { return parents_[index]; }

  void insert(std::span<const Word> state, std::size_t parent) {
    std::uint32_t& slot = find(state);
    if (slot) return;
    words_.insert(words_.end(), state.begin(), state.end());
    parents_.push_back(static_cast<std::uint32_t>(parent));
    slot = static_cast<std::uint32_t>(size());
    if (2 * size() < table_.size()) return;
    table_.assign(2 * table_.size(), 0);
    for (std::uint32_t index = 0; index < size(); ++index) find((*this)[index]) = index + 1;
  }

 private:
  std::uint32_t& find(std::span<const Word> state) {
    Word hash = 0;
    for (const Word word : state) hash = ((hash ^ word) * 0x9E3779B97F4A7C15) ^ (hash >> 29);
    for (std::size_t at = (hash * 0x9E3779B97F4A7C15) >> 32;; ++at) {
      std::uint32_t& slot = table_[at & (table_.size() - 1)];
      // With a predicate this is no call of memcmp, which costs more than comparing a word or two.
      if (!slot || std::equal(state.begin(), state.end(), (*this)[slot - 1].begin(), std::equal_to{}))
        return slot;
    }
  }

  std::size_t width_;
  std::vector<Word> words_;
  std::vector<std::uint32_t> parents_, table_;
};

class Explorer {
 public:
  Explorer(const Journey& journey, Semantics semantics, const ReachabilityLimits& limits)
      : journey_(journey),
        semantics_(semantics),
        limits_(limits),
        state_((journey.members.size() + 63) / 64 + 1),
        seen_(state_.size()) {
    for (const auto& member : journey.members) position_.emplace(member.node, position_.size());
    for (const auto& member : journey.members) {
      auto& cubes = functions_.emplace_back();
      for (const Term& term : member.function) cubes.push_back(compile(term));
    }
    for (const auto& leg : journey.legs) targets_.push_back(compile(leg.target));
    if (!journey.outcome) return;
    for (const auto& member : journey.members) {
      Function& function = renumbered_.functions.emplace_back(member.function);
      for (Term& term : function) {
        for (Literal& literal : term) literal = renumbered(literal);
        std::sort(term.begin(), term.end());
      }
    }
  }

  Reachability run() {
    std::vector<std::size_t> open(journey_.members.size());
    for (std::size_t i = 0; i < open.size(); ++i) open[i] = i;
    for (const auto& [node, value] : journey_.start) {
      if (!position_.contains(node)) continue;
      std::erase(open, position_[node]);
      if (value) flip(position_[node]);
    }
    bool within_limits = insert_all(open, root);
    Reachability result;
    for (std::size_t next = 0; within_limits && next < seen_.size(); ++next) {
      std::copy(seen_[next].begin(), seen_[next].end(), state_.begin());
      result.legs_made = std::max<std::size_t>(result.legs_made, state_.back());
      if (state_.back() == journey_.legs.size()) {
        result.verdict = Verdict::reachable;
        result.updates = path_to(next);
        break;
      }
      within_limits = expand(next);
    }
    if (within_limits && result.verdict != Verdict::reachable) result.verdict = Verdict::unreachable;
    result.states = seen_.size();
    return result;
  }

 private:
  static constexpr std::uint32_t root = ~0U;
  static constexpr std::uint64_t transitions_per_state = 16;

  struct Cube {
    struct Part {
      std::size_t word;
      Word ones, zeros;
    };
    std::vector<Part> parts;
    bool uncertain = false;  // It has a literal outside the members.
  };

  Cube compile(const std::vector<Literal>& literals) const {
    Cube cube;
    for (const auto& [node, value] : literals) {
      const auto found = position_.find(node);
      cube.uncertain |= found == position_.end();
      if (found == position_.end()) continue;
      if (cube.parts.empty() || cube.parts.back().word != found->second / 64)
        cube.parts.push_back({found->second / 64, 0, 0});
      (value ? cube.parts.back().ones : cube.parts.back().zeros) |= Word{1} << found->second % 64;
    }
    return cube;
  }

  bool matches(const Cube& cube) const {
    return std::none_of(cube.parts.begin(), cube.parts.end(), [&](const Cube::Part& part) {
      return (part.ones & ~state_[part.word]) | (part.zeros & state_[part.word]);
    });
  }

  Literal renumbered(Literal literal) const {
    return {static_cast<Node>(position_.at(literal.node)), literal.value};
  }

  bool arrived() const {
    if (!matches(targets_[state_.back()])) return false;
    if (!journey_.outcome || state_.back() + 1 < targets_.size()) return true;
    State state(state_.begin(), state_.end() - 1);
    state.resize(functions_.size());
    const TrapSpace space(renumbered_, state, State(state.size()));
    return space.leaving.empty() &&
           std::ranges::all_of(journey_.outcome->staying,
                               [&](Literal literal) { return space.fixes(renumbered(literal)); }) &&
           std::ranges::all_of(journey_.outcome->lasting,
                               [&](Literal literal) { return space.has(renumbered(literal)); });
  }

  void flip(std::size_t member) { state_[member / 64] ^= Word{1} << member % 64; }

  bool insert(std::size_t parent) {
    seen_.insert(state_, parent);
    return seen_.size() <= std::min<std::uint64_t>(limits_.states, root / 2) &&
           seen_.peak_bytes() <= limits_.bytes && ++transitions_ / transitions_per_state <= limits_.states &&
           !(limits_.cancel && *limits_.cancel);
  }

  // Every way to flip some of the members, in Gray code order.
  bool insert_all(const std::vector<std::size_t>& members, std::size_t parent) {
    for (Word count = 1; insert(parent); ++count) {
      const auto next = static_cast<std::size_t>(std::countr_zero(count));
      if (next == members.size()) return true;
      flip(members[next]);
    }
    return false;
  }

  bool insert_single(std::size_t member, std::size_t parent) {
    flip(member);
    const bool within_limits = insert(parent);
    flip(member);
    return within_limits;
  }

  bool expand(std::size_t index) {
    const std::vector<Node>& switching = journey_.legs[state_.back()].switching;
    if (arrived()) {
      ++state_.back();
      if (!insert(index)) return false;
      // Whatever could follow in this leg can follow in the next.
      if (switching.empty()) return true;
      --state_.back();
    }
    for (const Node node : switching)
      if (position_.contains(node) && !insert_single(position_[node], index)) return false;

    optional_.clear();
    forced_.clear();
    for (std::size_t member = 0; member < functions_.size(); ++member) {
      if (functions_[member].empty()) continue;
      bool may = false, must = false;
      for (const Cube& term : functions_[member])
        if (!must && matches(term)) may = true, must = !term.uncertain;
      const bool value = state_[member / 64] >> member % 64 & 1;
      if (value ? !must : may)
        (may == must && semantics_ == Semantics::synchronous ? forced_ : optional_).push_back(member);
    }
    if (semantics_ == Semantics::asynchronous)
      return std::all_of(optional_.begin(), optional_.end(),
                         [&](std::size_t m) { return insert_single(m, index); });
    for (const std::size_t member : forced_) flip(member);
    return insert_all(optional_, index);
  }

  std::vector<std::vector<std::vector<Node>>> path_to(std::size_t index) const {
    std::vector<std::vector<std::vector<Node>>> updates(journey_.legs.size());
    for (; seen_.parent(index) != root; index = seen_.parent(index)) {
      const auto after = seen_[index], before = seen_[seen_.parent(index)];
      if (after.back() != before.back()) continue;
      std::vector<Node>& changed = updates[after.back()].emplace_back();
      for (std::size_t member = 0; member < functions_.size(); ++member)
        if ((after[member / 64] ^ before[member / 64]) >> member % 64 & 1)
          changed.push_back(journey_.members[member].node);
    }
    for (auto& leg : updates) std::reverse(leg.begin(), leg.end());
    return updates;
  }

  const Journey& journey_;
  Semantics semantics_;
  ReachabilityLimits limits_;
  std::unordered_map<Node, std::size_t> position_;
  std::vector<std::vector<Cube>> functions_;
  std::vector<Cube> targets_;
  Network renumbered_;  // By position, for finding outcomes.
  std::vector<Word> state_;
  StateSet seen_;
  std::vector<std::size_t> optional_, forced_;
  std::uint64_t transitions_ = 0;
};

}  // namespace

Reachability reach(const Journey& journey, Semantics semantics, const ReachabilityLimits& limits) {
  return Explorer(journey, semantics, limits).run();
}

Journey narrow(Journey journey, Semantics semantics, const ReachabilityLimits& limits) {
  const auto drop_each = [&](auto& items) {
    for (std::size_t i = items.size(); i-- > 0;) {
      auto item = std::move(items[i]);
      items.erase(items.begin() + i);
      if (reach(journey, semantics, limits).verdict != Verdict::unreachable)
        items.insert(items.begin() + i, std::move(item));
    }
  };
  const auto outside = [&](Literal literal) {
    return std::none_of(journey.members.begin(), journey.members.end(),
                        [&](const Journey::Member& member) { return member.node == literal.node; });
  };
  if (auto& outcome = journey.outcome) {
    drop_each(outcome->staying);
    drop_each(outcome->lasting);
  } else {
    drop_each(journey.members);
  }
  std::erase_if(journey.start, outside);
  for (Journey::Leg& leg : journey.legs) {
    std::erase_if(leg.target, outside);
    drop_each(leg.target);
  }
  drop_each(journey.start);
  return journey;
}

}  // namespace boolfit
