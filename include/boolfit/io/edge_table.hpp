#pragma once

#include "boolfit/model/compression.hpp"

namespace boolfit {

/// A CSV table of the original PKN's edges, each with the number and share of the networks that may use it.
/// `family` is over the compressed PKN.
std::string original_edges_csv(const Compression& compression, const Family& family);

}  // namespace boolfit
