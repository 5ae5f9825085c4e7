#include "search/box.hpp"

#include <algorithm>
#include <queue>

namespace boolfit::search {
namespace {

// A side's functions are listed, so it takes only so many terms.
constexpr std::size_t minimal_side = 32, whole_side = 16;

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
void number_reached(const Space& space, std::vector<Draft>& drafts, std::vector<Mask> Draft::*terms) {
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
  for (Node node = 0; node < space.size(); ++node)
    if ((drafts[node].inside = drafts[node].demand)) pending.push_back(node);
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const Node node = pending[next];
    Draft& draft = drafts[node];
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

// `usable` are the literals that terms may have, and each of `meets` must be in some term.
Side make_side(const Subtree& subtree, Node node, const Draft& draft, Mask usable,
               std::span<const Mask> meets, std::size_t most_terms, std::uint32_t most_literals) {
  Side side{node, draft.kept, {}, {}, most_literals};
  if (side.terms.size() > most_terms) return {node, {}, {}, draft.kept, most_literals};
  // Terms that the search is kept from for now come last.
  for (const bool excluded_ones : {false, true}) {
    for (const std::uint32_t index : subtree.choices_of(node)) {
      const Functions::Choice& choice = subtree.choices()[index];
      if (side.terms.size() < most_terms && choice.is_term() && within(choice.literals, usable) &&
          subtree.doubted(choice.used, excluded) == excluded_ones && !subtree.never(choice.used) &&
          static_cast<std::uint32_t>(std::popcount(choice.literals)) <= most_literals &&
          (!draft.demand || draft.demand->allows(choice.literals)) &&
          std::find(draft.kept.begin(), draft.kept.end(), choice.literals) == draft.kept.end())
        side.terms.push_back(choice.literals);
    }
  }
  std::sort(side.terms.begin(), side.terms.end());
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
  return side;
}

}  // namespace

bool has_boxes(const Setting& setting) {
  const Constraints& constraints = setting.problem.constraints;
  return setting.semantics != Semantics::synchronous && constraints.fixpoints.empty() &&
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
  const Setting& setting = subtree.setting();
  if (!has_boxes(setting)) return box_of(setting.space, subtree.network());
  const Space& space = setting.space;
  const Scenario scenario = subtree.scenario();
  const std::vector<Demand> asked = demands(setting, scenario);
  std::vector<Draft> drafts(space.size());
  for (const Demand& demand : asked) drafts[demand.node].demand = &demand;
  for (const auto [node, literals] : subtree.network()) drafts[node].function.push_back(literals);
  if (kind == BoxKind::whole) {
    for (Draft& draft : drafts) draft.kept = draft.function;
  } else {
    for (const auto [node, literals] : scenario.terms) drafts[node].kept.push_back(literals);
    keep_admissible(space, drafts);
  }

  Box box;
  std::vector<Mask> meets;
  for (const Node node : space.order) {
    const Draft& draft = drafts[node];
    if (draft.kept.empty() || (kind != BoxKind::whole && !draft.inside)) continue;
    meets.clear();
    if (kind == BoxKind::whole) {
      for_each_bit(union_of(draft.kept), [&](std::uint32_t i) { meets.push_back(bit(i)); });
      box.push_back(make_side(subtree, node, draft, union_of(draft.kept), meets, whole_side, ~0U));
      continue;
    }
    const Mask usable = regulators_where(space, node, [&](Node other) {
      return !space.controllable || space.source[other] || drafts[other].inside;
    });
    meets.push_back(space.controllable && !space.source[node] ? reached_before(space, drafts, node) : usable);
    std::uint32_t literals = 0;
    for (const Mask term : draft.kept) literals += std::popcount(term);
    box.push_back(make_side(subtree, node, draft, usable, meets, minimal_side,
                            kind == BoxKind::smallest ? literals : ~0U));
  }
  return box;
}

Lit BoxBlocker::covered(Subtree& subtree, const Side& side, std::uint64_t cover) {
  std::vector<Lit> terms;
  for_each_bit(cover, [&](std::uint32_t i) { terms.push_back(subtree.uses({side.node, side.terms[i]})); });
  if (terms.size() == 1) return terms[0];
  const auto [entry, added] = covers_.try_emplace(terms);
  if (!added) return entry->second;
  // All threads block the boxes in one order, so they number the covers alike.
  entry->second = subtree.new_literal({Meaning::Kind::cover, static_cast<std::uint32_t>(covers_.size())});
  for (const Lit term : terms) subtree.add_clause({~term, entry->second});
  terms.push_back(~entry->second);
  subtree.add_clause(terms);
  return entry->second;
}

void BoxBlocker::block(Subtree& subtree, std::span<const Side* const> box, BoxKind kind) {
  // A nogood on known literals can join a search that is under way, which then changes only what it must.
  if (kind == BoxKind::whole) subtree.reset();
  std::vector<Lit> clause;
  for (const Side* side : box) {
    const auto [entry, added] = escapes_.try_emplace(side);
    std::vector<Lit>& escapes = entry->second;
    if (added) {
      subtree.reset();
      for (const std::uint64_t cover : side->covers) escapes.push_back(~covered(subtree, *side, cover));
      for (const Mask term : side->fixed) escapes.push_back(~subtree.uses({side->node, term}));
      if (kind == BoxKind::whole)
        subtree.other_terms(side->node, side->fixed.empty() ? side->terms : side->fixed, escapes);
    }
    clause.insert(clause.end(), escapes.begin(), escapes.end());
  }
  if (kind != BoxKind::whole) return subtree.add_clause(clause);
  auto side = box.begin();
  for (const Node node : subtree.setting().space.order) {
    if (side != box.end() && (*side)->node == node)
      ++side;
    else
      clause.push_back(subtree.has_function(node));
  }
  subtree.add_lemma(clause);
}

}  // namespace boolfit::search
