#include <algorithm>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {
namespace {

bool in_class(Mask term, const FunctionEncoder::Choice& choice) {
  return choice.is_term() ? term == choice.literals
                          : term != choice.literals && within(choice.literals, term) &&
                                within(term, choice.literals | choice.extensions);
}

}  // namespace

FunctionEncoder::FunctionEncoder(Encoding& encoding) : Encoder(encoding), nodes_(space_.size()) {
  for (const Node node : space_.order) {
    const std::size_t count = space_.regulators[node].size();
    if (count == 0) continue;
    const std::uint32_t all = add_choice(node, 0, ~Mask{0} >> (most_regulators - count));
    nodes_[node].first_edge = static_cast<std::uint32_t>(edges_.size());
    for (std::uint32_t i = 0; i < count && space_.admissible; ++i) edges_.push_back(encoding_->new_literal());
    children(all);
    for (std::uint32_t i = 0; i < count && space_.admissible; ++i) require_containing(edge(node, i), all, i);
    if (has_table(node)) tabulate(node);
  }
  if (!space_.admissible) return;
  add_admissibility();
  for (const PartialFunction& partial : instance_.problem.constraints.partial_functions)
    add_partial_function(partial);
}

void FunctionEncoder::add_admissibility() {
  std::vector<Lit> driven(space_.size(), Lit::yes), observed = driven;
  for (Node node = 0; node < space_.size(); ++node) {
    if (space_.controllable && !space_.source[node]) driven[node] = encoding_->new_literal();
    if (instance_.observable && !space_.readout[node]) observed[node] = encoding_->new_literal();
  }
  std::vector<std::vector<Lit>> inflows(space_.size()), outflows(space_.size());
  for (Node node = 0; node < space_.size(); ++node) {
    for (std::uint32_t i = 0; i < space_.regulators[node].size(); ++i) {
      const Node regulator = space_.regulators[node][i].node;
      if (space_.twins[node] & bit(i)) solver_->add_clause({~edge(node, i), ~edge(node, i + 1)});
      solver_->add_clause({~edge(node, i), driven[regulator]});
      if (regulator == node) continue;
      if (driven[node] != Lit::yes)
        inflows[node].push_back(encoding_->through_edge(edge(node, i), driven[regulator]));
      if (observed[regulator] != Lit::yes)
        outflows[regulator].push_back(encoding_->through_edge(edge(node, i), observed[node]));
    }
  }
  for (Node node = 0; node < space_.size(); ++node) {
    if (driven[node] != Lit::yes) solver_->require(driven[node], inflows[node]);
    if (observed[node] != Lit::yes) solver_->require(observed[node], outflows[node]);
    solver_->add_clause({~has_function(node), observed[node]});
  }
}

void FunctionEncoder::add_partial_function(const PartialFunction& partial) {
  const auto need = [&](const Term& term, bool or_longer) {
    const Mask literals = space_.mask(partial.node, term);
    std::vector<Lit> options;
    for (const Mask listed : space_.listed[partial.node])
      if ((literals || term.empty()) && (or_longer ? within(literals, listed) : literals == listed))
        options.push_back(uses({partial.node, listed}));
    solver_->add_lemma(options);
  };
  for (const Term& term : partial.terms) need(term, false);
  for (const Term& stem : partial.stems) need(stem, true);
}

std::uint32_t FunctionEncoder::add_choice(Node node, Mask literals, Mask extensions) {
  const auto index = static_cast<std::uint32_t>(choices_.size());
  const Lit used = encoding_->new_literal({Kind::choice, index});
  if (extensions) solver_->make_goal(used);
  if (!extensions && instance_.sized) solver_->watch(used);
  choices_.push_back({node, literals, extensions, used});
  nodes_[node].choices.push_back(index);
  return index;
}

void FunctionEncoder::add_child(std::uint32_t parent_index, Mask literals, Mask extensions) {
  const Choice parent = choices_[parent_index];
  const Choice child = choices_[add_choice(parent.node, literals, extensions)];
  ++choices_[parent_index].child_count;
  solver_->add_clause({~child.used, parent.used});
  if (!space_.admissible) return;
  for_each_bit(literals & ~parent.literals,
               [&](std::uint32_t i) { solver_->add_clause({~child.used, edge(child.node, i)}); });
  if (has_table(child.node)) return;
  const auto absorbs = [](const Choice& shorter, const Choice& longer) {
    return shorter.is_term() && within(shorter.literals, longer.literals) && shorter.used != longer.used;
  };
  for (const std::uint32_t index : choices_of(child.node)) {
    const Choice& other = choices_[index];
    if ((absorbs(other, child) && !absorbs(other, parent)) || absorbs(child, other))
      solver_->add_clause({~child.used, ~other.used});
  }
}

std::pair<std::uint32_t, std::uint32_t> FunctionEncoder::children(std::uint32_t index) {
  if (choices_[index].first_child == 0) {
    choices_[index].first_child = static_cast<std::uint32_t>(choices_.size());
    const Choice choice = choices_[index];
    const Node node = choice.node;
    const auto length = [](Mask term) { return static_cast<std::size_t>(std::popcount(term)); };
    std::vector<Mask> terms = space_.listed[node];
    const bool flat = length(choice.extensions) <= (choice.literals ? instance_.tuning().listed_extensions
                                                                    : instance_.tuning().listed_regulators);
    const bool split = terms.empty() && !flat && !has_table(node);
    if (split) {
      for_each_bit(choice.extensions, [&](std::uint32_t i) { terms.push_back(choice.literals | bit(i)); });
    } else if (terms.empty()) {
      for (Mask extra = choice.extensions; extra; extra = (extra - 1) & choice.extensions)
        if (const Mask term = choice.literals | extra;
            length(term) <= space_.longest_term && !(term & space_.opposites(node, term)))
          terms.push_back(term);
    }
    // Short terms are tried first; the seed orders those of one length.
    const Mask salt = instance_.options.seed * 0x9E3779B97F4A7C15;
    const auto place = [&](Mask term) { return std::pair(length(term), (term + node) * (salt | 1)); };
    std::sort(terms.begin(), terms.end(), [&](Mask a, Mask b) { return place(a) < place(b); });
    for (const Mask term : terms) add_child(index, term, 0);
    for (const Mask term : terms) {
      const Mask later =
          choice.extensions & ~(2 * (term & ~choice.literals) - 1) & ~space_.opposites(node, term);
      if (split && later && length(term) < space_.longest_term) add_child(index, term, later);
    }
  }
  return {choices_[index].first_child, choices_[index].first_child + choices_[index].child_count};
}

void FunctionEncoder::require_containing(Lit goal, std::uint32_t choice, std::uint32_t regulator) {
  std::vector<Lit> options;
  for (auto [child, end] = children(choice); child != end; ++child) {
    if (choices_[child].literals & bit(regulator)) {
      options.push_back(choices_[child].used);
    } else if (choices_[child].extensions & bit(regulator)) {
      options.push_back(encoding_->new_goal({Kind::contains, child, regulator}));
      solver_->add_clause({~options.back(), choices_[child].used});
    }
  }
  solver_->entail(goal, options);
}

Lit FunctionEncoder::has_edge(Node node, std::uint32_t regulator) {
  return space_.admissible ? edge(node, regulator)
                           : encoding_->new_goal({Kind::contains, choices_of(node)[0], regulator});
}

Lit FunctionEncoder::uses(NodeTerm term) {
  if (choices_of(term.node).empty()) return Lit::no;
  std::uint32_t at = choices_of(term.node)[0];
  while (!choices_[at].is_term()) {
    auto [child, end] = children(at);
    while (child != end && !in_class(term.literals, choices_[child])) ++child;
    if (child == end) return Lit::no;
    at = child;
  }
  return choices_[at].used;
}

std::vector<Mask> FunctionEncoder::function(Node node) const {
  std::vector<Mask> terms;
  if (!solver_->is_true(has_function(node))) return terms;
  for (const std::uint32_t index : choices_of(node))
    if (choices_[index].is_term() && solver_->is_true(choices_[index].used))
      terms.push_back(choices_[index].literals);
  return terms;
}

std::vector<NodeTerm> FunctionEncoder::network() const {
  std::vector<NodeTerm> terms;
  for (const Choice& choice : choices_)
    if (choice.is_term() && solver_->is_true(choice.used)) terms.push_back({choice.node, choice.literals});
  return terms;
}

void FunctionEncoder::other_terms_within(std::uint32_t choice, std::span<const Mask> terms,
                                         std::vector<Lit>& result) {
  if (std::none_of(terms.begin(), terms.end(), [&](Mask term) { return in_class(term, choices_[choice]); }))
    result.push_back(choices_[choice].used);
  else if (!choices_[choice].is_term())
    for (auto [child, end] = children(choice); child != end; ++child)
      other_terms_within(child, terms, result);
}

void FunctionEncoder::other_terms(Node node, std::span<const Mask> terms, std::vector<Lit>& result) {
  if (!choices_of(node).empty()) other_terms_within(choices_of(node)[0], terms, result);
}

void FunctionEncoder::other_function(Node node, std::span<const Mask> terms, std::vector<Lit>& result) {
  for (const Mask term : terms) result.push_back(~uses({node, term}));
  other_terms(node, terms, result);
}

std::vector<Lit> FunctionEncoder::assume_only(std::vector<NodeTerm> terms) {
  std::sort(terms.begin(), terms.end());
  std::vector<Lit> assumptions;
  std::vector<Mask> own;
  auto term = terms.begin();
  for (Node node = 0; node < space_.size(); ++node, own.clear()) {
    for (; term != terms.end() && term->node == node; ++term) own.push_back(term->literals);
    other_terms(node, own, assumptions);
  }
  for (Lit& lit : assumptions) lit = ~lit;
  return assumptions;
}

std::vector<Lit> FunctionEncoder::assume_network(std::span<const std::vector<Mask>> functions) {
  solver_->reset();
  std::vector<Lit> assumptions;
  for (Node node = 0; node < space_.size(); ++node) other_function(node, functions[node], assumptions);
  for (Lit& lit : assumptions) lit = ~lit;
  return assumptions;
}

std::vector<Lit> FunctionEncoder::phases(std::span<const NodeTerm> terms) const {
  std::vector<std::vector<Mask>> functions(space_.size());
  for (const auto [node, literals] : terms) functions[node].push_back(literals);
  std::vector<Lit> result;
  result.reserve(choices_.size() + edges_.size());
  for (const Choice& choice : choices_) {
    const auto inside = [&](Mask term) { return in_class(term, choice); };
    result.push_back(with_value(choice.used, std::ranges::any_of(functions[choice.node], inside)));
  }
  for (Node node = 0; node < space_.size() && space_.admissible; ++node) {
    const Mask support = std::ranges::fold_left(functions[node], Mask{0}, std::bit_or());
    for (std::uint32_t i = 0; i < space_.regulators[node].size(); ++i)
      result.push_back(with_value(edge(node, i), support & bit(i)));
    for (Mask holding = 1; holding < nodes_[node].table.size(); ++holding) {
      const auto fires = [&](Mask term) { return within(term, holding); };
      result.push_back(with_value(nodes_[node].table[holding], std::ranges::any_of(functions[node], fires)));
    }
  }
  return result;
}

void FunctionEncoder::unfold(Lit goal) {
  const Meaning what = encoding_->meaning(goal);
  if (what.kind == Kind::contains) {
    require_containing(goal, what.a, what.b);
  } else if (what.kind == Kind::choice) {
    std::vector<Lit> options;
    for (auto [child, end] = children(what.a); child != end; ++child) options.push_back(choices_[child].used);
    solver_->entail(goal, options);
  } else {
    unfold_evaluation(goal);
  }
}

// Size is counted by edge, so that its lower bounds hold for terms that have not been made yet.
void FunctionEncoder::notify(Lit lit, const SizeLiteralSink& add_size_literal) {
  if (!instance_.sized || !choices_[encoding_->meaning(lit).a].is_term()) return;
  const Choice term = choices_[encoding_->meaning(lit).a];
  Mask shared = 0;
  for (const std::uint32_t index : choices_of(term.node))
    if (const Choice& other = choices_[index];
        solver_->is_true(other.used) && other.is_term() && other.used != lit)
      shared |= other.literals & term.literals;
  for_each_bit(shared, [&](std::uint32_t i) {
    std::vector<Lit> clause;
    for (const std::uint32_t index : choices_of(term.node))
      if (const Choice& other = choices_[index];
          solver_->is_true(other.used) && other.is_term() && (other.literals & bit(i)))
        clause.push_back(~other.used);
    Lit repeated = edge(term.node, i);
    for (std::size_t times = 2; times <= clause.size(); ++times) {
      const auto [entry, added] = repeats_.try_emplace({edge(term.node, i), times});
      if (added) {
        entry->second = encoding_->new_literal();
        solver_->add_clause({~entry->second, repeated});
        add_size_literal(entry->second);
      }
      repeated = entry->second;
    }
    clause.push_back(repeated);
    if (!solver_->is_true(repeated)) solver_->add_clause(clause);
  });
}

}  // namespace boolfit::search
