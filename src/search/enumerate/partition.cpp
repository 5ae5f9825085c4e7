#include "search/enumerate/partition.hpp"

#include <algorithm>

namespace boolfit::search {

Partition::Partition(const Space& space, Shard shard) : shard_(shard) {
  if (shard.count == 1) return;
  // Terms of the best connected nodes, where boxes differ most.
  std::vector<std::size_t> targets(space.size());
  for (const auto& regulators : space.regulators)
    for (const Literal regulator : regulators) ++targets[regulator.node];
  std::vector<Node> hubs = space.order;
  const auto paths = [&](Node node) { return space.regulators[node].size() * targets[node]; };
  std::stable_sort(hubs.begin(), hubs.end(), [&](Node a, Node b) { return paths(a) > paths(b); });
  const std::size_t digits = std::bit_width(shard.count);
  for (const Node node : hubs) {
    for (std::size_t i = 0; i < space.regulators[node].size() && pivots_.size() < digits + 4; ++i) {
      std::mt19937 fixed(pivots_.size());  // NOLINT(cert-msc51-cpp): every shard must draw the same.
      shares_.push_back((pivots_.size() < digits ? bit(pivots_.size()) : fixed()) % shard.count);
      pivots_.push_back({node, bit(i)});
    }
  }
}

std::vector<Cube> Partition::cubes(bool subsets) const {
  std::vector<Cube> result;
  std::vector<Mask> taken;
  for (Mask pattern = bit(pivots_.size()); pattern-- > 0;) {
    unsigned sum = 0;
    for_each_bit(pattern, [&](std::uint32_t i) { sum += shares_[i]; });
    if (sum % shard_.count != shard_.index) continue;
    if (subsets && std::any_of(taken.begin(), taken.end(), [&](Mask more) { return within(pattern, more); }))
      continue;
    taken.push_back(pattern);
    Cube& cube = result.emplace_back();
    for (std::size_t i = 0; i < pivots_.size(); ++i)
      if (!subsets || !(pattern & bit(i))) cube.emplace_back(Branch{pivots_[i]}, pattern & bit(i));
  }
  return result;
}

Zdd Partition::own(const Zdd& networks) const {
  if (shard_.count == 1) return networks;
  std::vector<unsigned> shares;
  for (const NodeTerm term : networks.terms) {
    const auto pivot = std::find(pivots_.begin(), pivots_.end(), term);
    shares.push_back(pivot == pivots_.end() ? 0 : shares_[pivot - pivots_.begin()]);
  }
  return networks.part(shares, shard_.count, shard_.index);
}

}  // namespace boolfit::search
