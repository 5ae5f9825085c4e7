#pragma once

#include <string_view>

#include "boolfit/io/output.hpp"
#include "boolfit/search/fit.hpp"
#include "cli/inputs.hpp"

namespace boolfit::cli {

/// Writes and commits the report of a run that has just ended. `record` is the text of its JSON record.
/// Once `options.cancel` is set, the page goes without the fits that are still missing.
void write_report(OutputFile& page, const Inputs& inputs, const Family& networks, std::string_view record,
                  const FitOptions& options);

}  // namespace boolfit::cli
