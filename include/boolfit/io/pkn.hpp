#pragma once

#include <map>

#include "boolfit/io/source.hpp"
#include "boolfit/model/network.hpp"

namespace boolfit {

/// What a SIF file's own relation words mean: 1, -1, or 0 for either sign.
using Relations = std::map<std::string, int>;

/// A SIF file, or a table whose header names a source and a target column. Nodes are numbered in order of
/// appearance.
Pkn read_sif(const Source& source, const Relations& relations, Notes& notes);

/// One of those, or the signed interaction graph of a model.
Pkn read_pkn(const Source& source, const Relations& relations, Notes& notes);

std::string sif_text(const Pkn& pkn);

}  // namespace boolfit
