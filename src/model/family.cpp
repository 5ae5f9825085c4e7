#include "boolfit/model/family.hpp"

#include <algorithm>
#include <bit>
#include <functional>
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

Family Family::select(std::span<const std::size_t> indices) const {
  std::vector<char> used(terms_.size());
  for (const std::size_t index : indices)
    for (const TermId id : row(index)) used[id] = 1;
  Family result(node_count_);
  std::vector<TermId> renamed(terms_.size());
  for (TermId id = 0; id < terms_.size(); ++id)
    if (used[id]) renamed[id] = result.add_term(terms_[id]);
  for (const std::size_t index : indices) {
    for (const TermId id : row(index)) result.cells_.push_back(renamed[id]);
    result.ends_.push_back(result.cells_.size());
  }
  return result;
}

Family Family::canonical(const Pkn& pkn) const {
  std::vector<std::string> names;
  names.reserve(terms_.size());
  for (const TargetTerm& term : terms_) names.push_back(term_name(term, pkn));
  std::vector<TermId> columns(terms_.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::sort(columns.begin(), columns.end(), [&](TermId a, TermId b) { return names[a] < names[b]; });
  std::vector<TermId> place(columns.size());
  for (TermId position = 0; position < columns.size(); ++position) place[columns[position]] = position;

  // As a row of bits with the first column highest, the network that comes first is the greater number.
  const std::size_t width = columns.size() / 64 + 1;
  std::vector<std::uint64_t> bits(size() * width);
  struct Entry {
    std::uint64_t first_word;
    std::uint32_t literals, index;
  };
  std::vector<Entry> entries;
  entries.reserve(size());
  for (std::uint32_t index = 0; index < size(); ++index) {
    for (const TermId id : row(index))
      bits[index * width + place[id] / 64] |= std::uint64_t{1} << (63 - place[id] % 64);
    entries.push_back({bits[index * width], static_cast<std::uint32_t>(network_size(index)), index});
  }
  const auto words = [&](const Entry& entry) { return std::span(bits).subspan(entry.index * width, width); };
  const auto precedes = [&](const Entry& a, const Entry& b) {
    if (a.literals != b.literals) return a.literals < b.literals;
    if (a.first_word != b.first_word) return a.first_word > b.first_word;
    return std::ranges::lexicographical_compare(words(b), words(a));
  };
  std::sort(entries.begin(), entries.end(), precedes);
  entries.erase(std::unique(entries.begin(), entries.end(), std::not_fn(precedes)), entries.end());

  std::vector<char> used(terms_.size());
  for (const TermId id : cells_) used[id] = 1;
  Family result(node_count_);
  for (TermId& id : columns) id = used[id] ? result.add_term(terms_[id]) : 0;
  result.cells_.reserve(cells_.size());
  for (const Entry& entry : entries) {
    for (std::size_t word = 0; word < width; ++word)
      for (std::uint64_t rest = words(entry)[word]; rest; rest ^= std::bit_floor(rest))
        result.cells_.push_back(columns[64 * word + std::countl_zero(rest)]);
    result.ends_.push_back(result.cells_.size());
  }
  return result;
}

}  // namespace boolfit
