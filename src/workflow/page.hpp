#pragma once

#include "boolfit/report/report.hpp"
#include "workflow/study.hpp"

namespace boolfit::workflow {

/// What a report says of where its networks came from. `command` is that of the run which makes the page.
Provenance provenance_of(const Inputs& inputs, std::vector<std::string> claims,
                         const std::vector<std::string>& command, const std::optional<Origin>& origin = {});

}  // namespace boolfit::workflow
