#pragma once

#include <set>

#include "boolfit/io/pkn.hpp"

namespace boolfit {

/// A file's graph as it stands, with gates for nodes like any other.
struct GatedGraph {
  Pkn graph;
  std::vector<bool> is_gate;       ///< By node.
  std::size_t first_unsigned = 0;  ///< The line of the first edge of unknown sign, or 0.
};

/// `and1`, `AND23` and the like.
bool is_gate_name(std::string_view name);
/// Whether a name has the look of `a+!b`.
bool may_be_conjunction(std::string_view name);

/// Gathers the edges of a SIF file or an edge table.
class EdgeList {
 public:
  EdgeList(const Source& source, const Relations& relations);

  /// 1, -1, 0 for either, or nothing for an unknown word.
  std::optional<int> sign_of(std::string_view word) const;
  /// The refusal of an unknown word.
  static std::string unknown_sign(std::string_view word);

  void add_edge(std::string_view source, int sign, std::string_view target, std::size_t line);
  /// A node that is named without an edge is never read as a gate.
  void add_node(std::string_view name);
  const Pkn& pkn() const { return pkn_; }

  GatedGraph finish(Notes& notes);

 private:
  bool expand_conjunction(Node node, const std::vector<bool>& is_plain);

  const Source& source_;
  Relations relations_;
  Pkn pkn_;
  std::map<Node, std::size_t> conjunctions_;  // Sources that may be some, each with its first line.
  std::set<Node> declared_;
  std::size_t unsigned_ = 0, first_unsigned_ = 0;
};

GatedGraph read_sif_lines(const Source& source, const Relations& relations, Notes& notes);
/// Nothing if no header names a source and a target column.
std::optional<GatedGraph> read_edge_table(const Source& source, const Relations& relations, Notes& notes);

}  // namespace boolfit
