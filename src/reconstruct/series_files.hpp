#pragma once

#include "boolfit/model/pkn.hpp"
#include "boolfit/reconstruct/series.hpp"

namespace boolfit::reconstruct {

/// One table with a variable a column. Leaves out the ignored columns, and marks no inputs.
TimeCourses read_series_table(const Source& source, const SeriesOptions& options, Notes& notes);

/// One MIDAS file, long table or table with a variable a row, whose names are `nodes`. Treatments are inputs,
/// but for inhibitors of measured variables.
TimeCourses read_midas_series(const Source& source, const Pkn& nodes, const SeriesOptions& options,
                              bool separate_replicates, Notes& notes);

/// The position of `wanted` among `names`: an exact match, or else the only one in another letter case.
std::optional<std::size_t> find_name(const std::vector<std::string>& names, const std::string& wanted);

/// For each node of `graph`, its variable, or nothing for a hidden state. `role` is what notes call the
/// graph.
std::vector<std::optional<Node>> match_variables(const Pkn& graph, const Source& source,
                                                 std::string_view role, const TimeCourses& data,
                                                 Notes& notes);

/// Which of `names` the option `--ignore` names.
std::vector<bool> find_ignored(const std::vector<std::string>& names, const SeriesOptions& options,
                               Notes& notes);

}  // namespace boolfit::reconstruct
