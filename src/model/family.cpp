#include "boolfit/model/family.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace boolfit {

std::string term_name(const TargetTerm& term, const Pkn& pkn) {
  Term literals = term.term;
  std::sort(literals.begin(), literals.end(), [&](Literal a, Literal b) {
    return std::tie(pkn.name(a.node), a.value) < std::tie(pkn.name(b.node), b.value);
  });
  std::string name = pkn.name(term.target) + "<-";
  for (std::size_t i = 0; i < literals.size(); ++i)
    name.append(i ? "+" : "").append(literals[i].value ? "" : "!").append(pkn.name(literals[i].node));
  return name;
}

TermId Family::add_term(const TargetTerm& term) {
  const auto [entry, added] = ids_.try_emplace(term, static_cast<TermId>(terms_.size()));
  if (added) terms_.push_back(term);
  return entry->second;
}

void Family::add(std::span<const TermId> terms) {
  cells_.insert(cells_.end(), terms.begin(), terms.end());
  ends_.push_back(cells_.size());
}

void Family::add(const Network& network) {
  std::vector<TermId> ids;
  for (Node node = 0; node < network.functions.size(); ++node)
    for (const Term& term : network.functions[node]) ids.push_back(add_term({node, term}));
  std::sort(ids.begin(), ids.end());
  add(ids);
}

Network Family::network(std::size_t index) const {
  Network result{std::vector<Function>(node_count_)};
  for (const TermId id : row(index)) result.functions[terms_[id].target].push_back(terms_[id].term);
  for (Function& function : result.functions) std::sort(function.begin(), function.end());
  return result;
}

std::size_t Family::network_size(std::size_t index) const {
  std::size_t literals = 0;
  for (const TermId id : row(index)) literals += terms_[id].term.size();
  return literals;
}

Family Family::rearranged(std::span<const TermId> columns, std::span<const std::size_t> indices) const {
  std::vector<char> used(terms_.size());
  std::size_t cells = 0;
  for (const std::size_t index : indices) {
    for (const TermId id : row(index)) used[id] = 1;
    cells += row(index).size();
  }
  Family result(node_count_);
  std::vector<TermId> renamed(terms_.size());
  for (const TermId id : columns)
    if (used[id]) renamed[id] = result.add_term(terms_[id]);
  result.cells_.reserve(cells);
  for (const std::size_t index : indices) {
    for (const TermId id : row(index)) result.cells_.push_back(renamed[id]);
    const auto begin = result.cells_.begin() + result.ends_.back();
    if (!std::is_sorted(begin, result.cells_.end())) std::sort(begin, result.cells_.end());
    result.ends_.push_back(result.cells_.size());
  }
  return result;
}

Family Family::select(std::span<const std::size_t> indices) const {
  std::vector<TermId> columns(terms_.size());
  std::iota(columns.begin(), columns.end(), 0);
  return rearranged(columns, indices);
}

Family Family::canonical(const Pkn& pkn) const {
  std::vector<std::string> names;
  names.reserve(terms_.size());
  for (const TargetTerm& term : terms_) names.push_back(term_name(term, pkn));
  std::vector<TermId> columns(terms_.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::sort(columns.begin(), columns.end(), [&](TermId a, TermId b) { return names[a] < names[b]; });
  std::vector<std::size_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  const Family named = rearranged(columns, order);

  std::vector<std::size_t> sizes(size());
  for (const std::size_t index : order) sizes[index] = named.network_size(index);
  const auto precedes = [&](std::size_t a, std::size_t b) {
    if (sizes[a] != sizes[b]) return sizes[a] < sizes[b];
    const auto left = named.row(a), right = named.row(b);
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end());
  };
  std::sort(order.begin(), order.end(), precedes);
  const auto repeated = [&](std::size_t a, std::size_t b) { return !precedes(a, b); };
  order.erase(std::unique(order.begin(), order.end(), repeated), order.end());
  return named.select(order);
}

}  // namespace boolfit
