#pragma once

#include "boolfit/io/output.hpp"
#include "boolfit/io/source.hpp"
#include "boolfit/model/family.hpp"

namespace boolfit {

struct RowRange {
  std::size_t from = 0;    ///< Rows count from 0.
  std::size_t length = 0;  ///< 0: to the end.
};

/// caspo's CSV, in the file's order. Terms may use any of the PKN's nodes, along its edges or not.
Family read_networks(const Source& source, const Pkn& pkn, RowRange range = {});

/// The nodes and edges that a networks file names, for when there is no PKN. Every `+` is taken for an AND.
Pkn pkn_of_networks(const Source& source);

/// A column for each term that some network uses, in the order of the family's table, then `size`.
/// If none uses any, one column of zeros stands in.
void write_networks(OutputFile& file, const Family& family, const Pkn& pkn);

}  // namespace boolfit
