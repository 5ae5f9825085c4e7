#include "search/enumerate/box.hpp"

#include <algorithm>
#include <queue>

namespace boolfit::search {
namespace {

struct Draft {
  std::vector<Mask> function, kept;  // The solution's terms, and those that the box is built around.
  const Demand* demand = nullptr;
  std::uint32_t reached = 0;  // When the stimuli reach it, from 1.
  bool inside = false;
};

Mask union_of(std::span<const Mask> terms) {
  Mask all = 0;
  for (const Mask term : terms) all |= term;
  return all;
}

template <class Test>
Mask regulators_where(const Space& space, Node node, const Test& test) {
  Mask result = 0;
  for (std::size_t i = 0; i < space.regulators[node].size(); ++i)
    if (test(space.regulators[node][i].node)) result |= bit(i);
  return result;
}

// Numbers the nodes as the stimuli reach them along `terms`, upstream first where there is a choice.
void number_reached(const Space& space, std::vector<Draft>& drafts, std::vector<Mask> Draft::* terms) {
  std::vector<std::pair<Node, Node>> edges;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
  for (Node node = 0; node < space.size(); ++node) {
    drafts[node].reached = 0;
    for_each_bit(union_of(drafts[node].*terms),
                 [&](std::uint32_t i) { edges.emplace_back(space.regulators[node][i].node, node); });
  }
  std::sort(edges.begin(), edges.end());
  std::uint32_t count = 0;
  const auto reach = [&](Node node) {
    drafts[node].reached = ++count;
    for (auto edge = std::lower_bound(edges.begin(), edges.end(), std::pair(node, Node{0}));
         edge != edges.end() && edge->first == node; ++edge)
      if (!drafts[edge->second].reached) ready.push(space.rank[edge->second]);
  };
  for (Node node = 0; node < space.size(); ++node)
    if (space.source[node]) reach(node);
  while (!ready.empty()) {
    const Node node = space.order[ready.top()];
    ready.pop();
    if (!drafts[node].reached) reach(node);
  }
}

Mask reached_before(const Space& space, const std::vector<Draft>& drafts, Node node) {
  return regulators_where(space, node, [&](Node other) {
    return drafts[other].reached && drafts[other].reached < drafts[node].reached;
  });
}

// Keeps as few more of the solution's terms as give each node that moves a function and make it controllable.
void keep_admissible(const Space& space, std::vector<Draft>& drafts) {
  if (space.controllable) number_reached(space, drafts, &Draft::function);
  std::vector<Node> pending;
  for (Node node = 0; node < space.size(); ++node) {
    drafts[node].inside = drafts[node].demand && drafts[node].demand->moves;
    if (drafts[node].inside) pending.push_back(node);
  }
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const Node node = pending[next];
    Draft& draft = drafts[node];
    for (const Mask holding : draft.demand ? std::span(draft.demand->firings) : std::span<const Mask>()) {
      const auto fires = [&](Mask term) { return within(term, holding); };
      if (std::ranges::none_of(draft.kept, fires))
        draft.kept.push_back(*std::ranges::find_if(draft.function, fires));
    }
    const Mask drivers =
        space.controllable && !space.source[node] ? reached_before(space, drafts, node) : ~Mask{0};
    if (!(union_of(draft.kept) & drivers))
      draft.kept.push_back(*std::find_if(draft.function.begin(), draft.function.end(),
                                         [&](Mask term) { return term & drivers; }));
    if (!space.controllable) continue;
    for_each_bit(union_of(draft.kept), [&](std::uint32_t i) {
      const Node regulator = space.regulators[node][i].node;
      if (!space.source[regulator] && !std::exchange(drafts[regulator].inside, true))
        pending.push_back(regulator);
    });
  }
  if (space.controllable) number_reached(space, drafts, &Draft::kept);
}

std::uint32_t literals_in(std::span<const Mask> terms) {
  std::uint32_t literals = 0;
  for (const Mask term : terms) literals += std::popcount(term);
  return literals;
}

void find_covers(Side& side, const Draft& draft, std::span<const Mask> meets) {
  side.covers.clear();
  const auto add_cover = [&](const auto& helps) {
    std::uint64_t cover = 0;
    for (std::size_t i = 0; i < side.terms.size(); ++i)
      if (helps(side.terms[i])) cover |= bit(i);
    add_least(side.covers, cover);
  };
  for (const Mask literals : meets) add_cover([&](Mask term) { return term & literals; });
  if (draft.demand)
    for (const Mask holding : draft.demand->firings)
      add_cover([&](Mask term) { return within(term, holding); });
  std::sort(side.covers.begin(), side.covers.end());
}

// No fewer than the literals that a function of the side has beyond the terms `taken`, unless it is more than
// `most`. Only the terms that are `open` can join.
std::int64_t most_literals_in(const Side& side, bool minimal, std::uint64_t taken, std::uint64_t open,
                              std::int64_t most) {
  std::uint64_t next = open;
  if (minimal) {
    const auto missed =
        std::ranges::find_if(side.covers, [&](std::uint64_t cover) { return !(cover & taken); });
    next &= missed == side.covers.end() ? 0 : *missed;
  }
  std::int64_t found = 0;
  for (; next && found <= most; next &= next - 1) {
    const auto i = static_cast<std::size_t>(std::countr_zero(next));
    const Mask term = side.terms[i];
    std::uint64_t compatible = open &= ~bit(i);
    for_each_bit(open, [&](std::uint32_t j) {
      if (within(term, side.terms[j]) || within(side.terms[j], term)) compatible &= ~bit(j);
    });
    const int length = std::popcount(term);
    found =
        std::max(found, length + most_literals_in(side, minimal, taken | bit(i), compatible, most - length));
  }
  return found;
}

// Where size has a price, a side keeps only terms that give it no function that is larger than the solution's
// by more than `spare`, and takes from that what it uses.
void keep_affordable(Side& side, const Draft& draft, std::span<const Mask> meets, bool minimal,
                     std::int64_t& spare) {
  const std::int64_t own = literals_in(draft.kept), most = own + spare;
  std::int64_t largest = own;
  const std::vector<Mask> offered = std::exchange(side.terms, draft.kept);
  for (const Mask term : std::span(offered).subspan(draft.kept.size())) {
    side.terms.push_back(term);
    find_covers(side, draft, meets);
    const std::int64_t literals = most_literals_in(side, minimal, 0, bit(side.terms.size()) - 1, most);
    if (literals > most)
      side.terms.pop_back();
    else
      largest = std::max(largest, literals);
  }
  spare -= largest - own;
}

// `usable` are the literals that terms may have, and each of `meets` must be in some term.
Side make_side(const Subtree& subtree, Node node, const Draft& draft, Mask usable,
               std::span<const Mask> meets, BoxKind kind, std::int64_t& spare) {
  // A side's functions are listed, and there are more of them where they need not be minimal.
  const std::size_t most_terms = subtree.instance().tuning().box_terms / (kind == BoxKind::whole ? 2 : 1);
  const bool priced = subtree.instance().size_price && kind != BoxKind::smallest;
  const auto most_literals = static_cast<std::uint32_t>(
      kind == BoxKind::smallest || priced ? literals_in(draft.kept) + (priced ? spare : 0) : ~0U);
  Side side{node, draft.kept, {}, {}, priced ? ~0U : most_literals};
  if (side.terms.size() > most_terms) return {node, {}, {}, draft.kept, most_literals};
  // Terms that the search is kept from for now come last.
  for (const bool inactive : {false, true}) {
    for (const std::uint32_t index : subtree.functions().choices_of(node)) {
      const FunctionEncoder::Choice& choice = subtree.functions().choices()[index];
      if (side.terms.size() < most_terms && choice.is_term() && within(choice.literals, usable) &&
          subtree.solver().lazily_assumed(~choice.used, term_inactive) == inactive &&
          !subtree.solver().never(choice.used) &&
          static_cast<std::uint32_t>(std::popcount(choice.literals)) <= most_literals &&
          (!draft.demand || draft.demand->allows(choice.literals)) &&
          std::find(draft.kept.begin(), draft.kept.end(), choice.literals) == draft.kept.end())
        side.terms.push_back(choice.literals);
    }
  }
  if (priced) keep_affordable(side, draft, meets, kind == BoxKind::minimal, spare);
  std::sort(side.terms.begin(), side.terms.end());
  find_covers(side, draft, meets);
  return side;
}

}  // namespace

bool has_boxes(const Instance& instance) {
  const Constraints& constraints = instance.problem.constraints;
  return instance.semantics != Semantics::synchronous && constraints.fixpoints.empty() &&
         constraints.partial_functions.empty();
}

Box box_of(const Space& space, std::vector<NodeTerm> network) {
  std::ranges::sort(network, {},
                    [&](NodeTerm term) { return std::pair(space.rank[term.node], term.literals); });
  Box box;
  for (const auto [node, literals] : network) {
    if (box.empty() || box.back().node != node) box.push_back({node, {}, {}, {}});
    box.back().fixed.push_back(literals);
  }
  return box;
}

Box box_around(Subtree& subtree, BoxKind kind) {
  const Instance& instance = subtree.instance();
  if (!has_boxes(instance)) return box_of(instance.space, subtree.functions().network());
  const Space& space = instance.space;
  const Scenario scenario = scenario_of(subtree.encoding);
  const std::vector<Demand> asked = demands(instance, scenario);
  std::vector<Draft> drafts(space.size());
  for (const Demand& demand : asked) drafts[demand.node].demand = &demand;
  for (const auto [node, literals] : subtree.functions().network()) drafts[node].function.push_back(literals);
  if (kind == BoxKind::whole) {
    for (Draft& draft : drafts) draft.kept = draft.function;
  } else {
    for (const auto [node, literals] : scenario.terms) drafts[node].kept.push_back(literals);
    keep_admissible(space, drafts);
  }

  Box box;
  // A side has fewer literals than that in any case.
  constexpr Weight plenty = most_regulators * most_regulators;
  std::int64_t spare =
      instance.size_price ? std::min(subtree.score.room(subtree.solver()) / instance.size_price, plenty) : 0;
  std::vector<Mask> meets;
  for (const Node node : space.order) {
    const Draft& draft = drafts[node];
    if (draft.kept.empty() || (kind != BoxKind::whole && !draft.inside)) continue;
    meets.clear();
    if (kind == BoxKind::whole) {
      for_each_bit(union_of(draft.kept), [&](std::uint32_t i) { meets.push_back(bit(i)); });
      box.push_back(make_side(subtree, node, draft, union_of(draft.kept), meets, kind, spare));
      continue;
    }
    const Mask usable = regulators_where(space, node, [&](Node other) {
      return !space.controllable || space.source[other] || drafts[other].inside;
    });
    meets.push_back(space.controllable && !space.source[node] ? reached_before(space, drafts, node) : usable);
    box.push_back(make_side(subtree, node, draft, usable, meets, kind, spare));
  }
  return box;
}

Lit BoxBlocker::covered(Subtree& subtree, const Side& side, std::uint64_t cover) {
  std::vector<Lit> terms;
  for_each_bit(
      cover, [&](std::uint32_t i) { terms.push_back(subtree.functions().uses({side.node, side.terms[i]})); });
  if (terms.size() == 1) return terms[0];
  const auto [entry, added] = covers_.try_emplace(terms);
  if (!added) return entry->second;
  // All threads block the boxes in one order, so they number the covers alike.
  entry->second =
      subtree.encoding.new_literal({Meaning::Kind::cover, static_cast<std::uint32_t>(covers_.size())});
  for (const Lit term : terms) subtree.solver().add_clause({~term, entry->second});
  terms.push_back(~entry->second);
  subtree.solver().add_clause(terms);
  return entry->second;
}

void BoxBlocker::block(Subtree& subtree, std::span<const Side* const> box, BoxKind kind) {
  // A nogood on known literals can join a search that is under way, which then changes only what it must.
  if (kind == BoxKind::whole) subtree.solver().reset();
  std::vector<Lit> clause;
  for (const Side* side : box) {
    const auto [entry, added] = escapes_.try_emplace(side);
    std::vector<Lit>& escapes = entry->second;
    if (added) {
      subtree.solver().reset();
      for (const std::uint64_t cover : side->covers) escapes.push_back(~covered(subtree, *side, cover));
      for (const Mask term : side->fixed) escapes.push_back(~subtree.functions().uses({side->node, term}));
      if (kind == BoxKind::whole)
        subtree.functions().other_terms(side->node, side->fixed.empty() ? side->terms : side->fixed, escapes);
    }
    clause.insert(clause.end(), escapes.begin(), escapes.end());
  }
  if (kind != BoxKind::whole) return subtree.solver().add_clause(clause);
  auto side = box.begin();
  for (const Node node : subtree.instance().space.order) {
    if (side != box.end() && (*side)->node == node)
      ++side;
    else
      clause.push_back(subtree.functions().has_function(node));
  }
  subtree.solver().add_lemma(clause);
}

}  // namespace boolfit::search
