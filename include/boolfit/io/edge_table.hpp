#pragma once

#include "boolfit/io/pkn.hpp"
#include "boolfit/model/compression.hpp"

namespace boolfit {

/// Whether a header names a source and a target column, so that `read_pkn` takes the file for a table.
bool is_edge_table(const Source& source);

struct WeightedGraph {
  float weight(Node source, Node target) const { return weights.empty() ? 1 : weights.at({source, target}); }

  Pkn graph;
  /// By source and target, as shares of the greatest. Empty if the file has none.
  std::map<std::pair<Node, Node>, float> weights;
};

/// Whatever `read_pkn` reads, or a table with a column such as `weight`, `score` or `confidence`, whose size
/// counts. That table's signs are not read.
WeightedGraph read_weighted_graph(const Source& source, const Relations& relations, Notes& notes);

/// A CSV table of the original PKN's edges, each with the number and share of the networks that may use it.
/// `family` is over the compressed PKN.
std::string original_edges_csv(const Compression& compression, const Family& family);

}  // namespace boolfit
