#include "boolfit/model/pkn.hpp"

#include <algorithm>

namespace boolfit {

Node Pkn::add_node(const std::string& name) {
  const auto [entry, added] = by_name_.try_emplace(name, size());
  if (added) {
    names_.push_back(name);
    regulators_.emplace_back();
  }
  return entry->second;
}

void Pkn::add_edge(Literal regulator, Node target) {
  auto& known = regulators_[target];
  const auto place = std::lower_bound(known.begin(), known.end(), regulator);
  if (place == known.end() || *place != regulator) known.insert(place, regulator);
}

std::optional<Node> Pkn::find(const std::string& name) const {
  const auto entry = by_name_.find(name);
  if (entry == by_name_.end()) return std::nullopt;
  return entry->second;
}

std::size_t Pkn::edge_count() const {
  std::size_t count = 0;
  for (const auto& known : regulators_) count += known.size();
  return count;
}

}  // namespace boolfit
