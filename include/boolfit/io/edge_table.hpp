#pragma once

#include "boolfit/io/source.hpp"
#include "boolfit/model/compression.hpp"

namespace boolfit {

/// Whether a header names a source and a target column, so that `read_pkn` takes the file for a table.
bool is_edge_table(const Source& source);

/// A CSV table of the original PKN's edges, each with the number and share of the networks that may use it.
/// `family` is over the compressed PKN.
std::string original_edges_csv(const Compression& compression, const Family& family);

}  // namespace boolfit
