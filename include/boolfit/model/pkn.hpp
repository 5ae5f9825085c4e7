#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace boolfit {

/// A node's position in its PKN.
using Node = std::uint32_t;

/// A node at one value: `a` or `!a` in a term, a signed regulator, or a clamp.
struct Literal {
  Node node = 0;
  bool value = true;

  friend auto operator<=>(const Literal&, const Literal&) = default;
};

/// A prior-knowledge network: named nodes, each with its signed regulators.
class Pkn {
 public:
  /// Returns the node of that name, adding it if it is new.
  Node add_node(const std::string& name);
  /// A repeated edge counts once.
  void add_edge(Literal regulator, Node target);

  std::optional<Node> find(const std::string& name) const;
  Node size() const { return static_cast<Node>(names_.size()); }
  std::size_t edge_count() const;
  const std::string& name(Node node) const { return names_[node]; }
  const std::vector<std::string>& names() const { return names_; }
  /// Sorted.
  const std::vector<Literal>& regulators(Node node) const { return regulators_[node]; }

 private:
  std::vector<std::string> names_;
  std::vector<std::vector<Literal>> regulators_;
  std::unordered_map<std::string, Node> by_name_;
};

}  // namespace boolfit
