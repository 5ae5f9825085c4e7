#pragma once

#include "boolfit/io/pkn.hpp"

namespace boolfit {

/// A SIF file as it stands, with gates for nodes like any other.
Pkn read_sif_lines(const Source& source, const Relations& relations, Notes& notes, bool allow_unknown_signs);

}  // namespace boolfit
