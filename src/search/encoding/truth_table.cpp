// The function of a node with few regulators, as a monotone truth table.

#include <boost/container/small_vector.hpp>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {

bool FunctionEncoder::has_table(Node node) const {
  const std::size_t count = space_.regulators[node].size();
  // Where staying still and size are free, the first short term that is tried mostly does.
  const bool hard = timeline_.rest != Rest::none || instance_.size_price > 0;
  return hard && space_.admissible && count > 1 && count <= instance_.tuning().tabled_regulators &&
         space_.listed[node].empty();
}

// An entry is true if the function gives 1 where just its regulators hold. The terms are the least such sets.
void FunctionEncoder::tabulate(Node node) {
  std::vector<Lit> terms(bit(space_.regulators[node].size()), Lit::no);
  for (const std::uint32_t index : choices_of(node))
    if (choices_[index].is_term()) terms[choices_[index].literals] = choices_[index].used;
  std::vector<Lit>& table = nodes_[node].table = terms;
  std::vector<Lit> reasons;
  for (Mask holding = 1; holding < table.size(); ++holding) {
    if (std::has_single_bit(holding)) continue;
    const Lit entry = table[holding] = encoding_->new_literal();
    reasons.clear();
    for_each_bit(holding, [&](std::uint32_t i) {
      const Lit fewer = reasons.emplace_back(table[holding ^ bit(i)]);
      solver_->add_clause({~terms[holding], ~fewer});
      const Lit matters[] = {~entry, fewer, edge(node, i)};
      solver_->add_nogood(matters, 0);
    });
    reasons.push_back(terms[holding]);
    for (const Lit reason : reasons) solver_->add_clause({~reason, entry});
    solver_->require(entry, reasons);
  }
  solver_->add_clause({~has_function(node), table.back()});
}

// Each entry with the other value must be ruled out by some regulator. That takes no variable for each term.
void FunctionEncoder::require_entry(Lit goal, Node node, Moment moment, bool value) {
  boost::container::small_vector<Lit, 12> helps, options;
  Mask open = 0, holding = 0;
  for (const auto [regulator, sign] : space_.regulators[node]) {
    const Mask own = bit(helps.size());
    const Lit help = solver_->never(edge(node, helps.size()))
                         ? Lit::no
                         : encoding_->sees(moment, node, {regulator, sign == value});
    helps.push_back(help);
    if (help != Lit::yes && !solver_->never(help))
      open |= own;
    else if ((help == Lit::yes) == value)
      holding |= own;
  }
  Mask rescuers = 0;
  do {
    const Lit entry = with_value(nodes_[node].table[holding | (value ? open & ~rescuers : rescuers)], value);
    options.assign(1, entry);
    for_each_bit(rescuers, [&](std::uint32_t i) { options.push_back(helps[i]); });
    solver_->require(goal, Lits(options.data(), options.size()));
    rescuers = (rescuers - open) & open;
  } while (rescuers);
}

}  // namespace boolfit::search
