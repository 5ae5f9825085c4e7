#pragma once

#include "io/midas_columns.hpp"

namespace boolfit {

/// The rows that share their treatments, with values as the file has them.
struct Condition {
  std::vector<Literal> treatments;  ///< Sorted: stimuli at 1, inhibitors at 0.
  std::size_t replicate = 0;        ///< From 0; always 0 if repeats are averaged.
  std::vector<TimePoint> points;    ///< Ascending; never empty.
};

/// In order of appearance.
std::vector<Condition> read_conditions(const Source& source, const MidasColumns& columns,
                                       const MidasOptions& options, Notes& notes);

}  // namespace boolfit
