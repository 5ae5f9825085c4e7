#pragma once

#include "boolfit/io/source.hpp"
#include "boolfit/model/problem.hpp"

namespace boolfit {

/// caspots' `--partial-bn`: lines such as `node = a+!b | c..`.
std::vector<PartialFunction> read_partial_functions(const Source& source, const Pkn& pkn);

/// caspots' `--fixpoints`: a node a row, a steady state a column, cells 0, 1 or -1 for unknown. A title
/// or a header is skipped, and `notes` says so.
std::vector<std::vector<Literal>> read_fixpoints(const Source& source, const Pkn& pkn,
                                                 Notes* notes = nullptr);

}  // namespace boolfit
