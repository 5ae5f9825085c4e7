#include "boolfit/analysis/frequencies.hpp"

#include <algorithm>
#include <tuple>

namespace boolfit {
namespace {

std::vector<std::vector<Alternative>> count_functions(const Family& family) {
  std::vector<std::map<std::vector<TermId>, std::size_t>> counts(family.node_count());
  std::vector<std::vector<TermId>> held(family.node_count());
  for (std::size_t row = 0; row < family.size(); ++row) {
    for (const TermId id : family.row(row)) held[family.terms()[id].target].push_back(id);
    for (Node node = 0; node < held.size(); ++node) {
      ++counts[node][held[node]];
      held[node].clear();
    }
  }
  std::vector<std::vector<Alternative>> functions(counts.size());
  for (Node node = 0; node < counts.size(); ++node) {
    for (const auto& [ids, networks] : counts[node]) {
      Function function;
      for (const TermId id : ids) function.push_back(family.terms()[id].term);
      std::sort(function.begin(), function.end());
      functions[node].push_back({std::move(function), networks});
    }
    std::stable_sort(functions[node].begin(), functions[node].end(),
                     [](const Alternative& a, const Alternative& b) { return a.networks > b.networks; });
  }
  return functions;
}

void find_exclusions(const Family& family, Frequencies& found) {
  const std::vector<std::size_t>& counts = found.terms;
  std::vector<TermId> compared;
  for (TermId id = 0; id < counts.size(); ++id)
    if (counts[id] > 0 && counts[id] < family.size()) compared.push_back(id);
  std::stable_sort(compared.begin(), compared.end(),
                   [&](TermId a, TermId b) { return counts[a] > counts[b]; });
  found.all_exclusions = compared.size() <= max_compared_terms;
  compared.resize(std::min(compared.size(), max_compared_terms));

  std::vector<boost::dynamic_bitset<>> holders(counts.size());
  for (const TermId id : compared) holders[id].resize(family.size());
  for (std::size_t row = 0; row < family.size(); ++row)
    for (const TermId id : family.row(row))
      if (!holders[id].empty()) holders[id].set(row);
  std::vector<Exclusion>& pairs = found.exclusions;
  for (auto a = compared.begin(); a != compared.end(); ++a)
    for (auto b = a + 1; b != compared.end(); ++b)
      if (counts[*a] + counts[*b] <= family.size() && !holders[*a].intersects(holders[*b]))
        pairs.push_back({*a, *b});

  // The product says how often the two would meet by chance.
  const auto rank = [&](Exclusion pair) {
    return std::tuple(counts[pair.first] * counts[pair.second], ~pair.first, ~pair.second);
  };
  const std::size_t kept = std::min(pairs.size(), max_exclusions);
  found.all_exclusions &= kept == pairs.size();
  std::partial_sort(pairs.begin(), pairs.begin() + kept, pairs.end(),
                    [&](Exclusion a, Exclusion b) { return rank(a) > rank(b); });
  pairs.resize(kept);
}

}  // namespace

Frequencies frequencies(const Family& family) {
  Frequencies found;
  found.networks = family.size();
  found.terms.resize(family.terms().size());
  for (std::size_t row = 0; row < family.size(); ++row)
    for (const TermId id : family.row(row)) ++found.terms[id];
  found.functions = count_functions(family);
  find_exclusions(family, found);
  return found;
}

}  // namespace boolfit
