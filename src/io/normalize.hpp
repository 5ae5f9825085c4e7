#pragma once

#include "io/conditions.hpp"

namespace boolfit {

/// Brings every value into [0, 1], then applies the threshold. `start` is the time that folds are taken
/// against.
void normalize(std::vector<Condition>& conditions, double start, const Pkn& pkn, const MidasOptions& options,
               Notes& notes);

}  // namespace boolfit
