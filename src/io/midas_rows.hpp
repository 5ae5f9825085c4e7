#pragma once

#include "io/conditions.hpp"

namespace boolfit {

std::vector<Condition> read_midas_rows(const Source& source, const MidasColumns& columns,
                                       const MidasOptions& options, Notes& notes);

}  // namespace boolfit
