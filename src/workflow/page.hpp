#pragma once

#include "boolfit/report/report.hpp"
#include "workflow/study.hpp"

namespace boolfit::workflow {

class Record;

/// Each reads what a command printed under `--json`, and refuses that of other inputs.
ReportedAssessment read_assessment(const Input& file, Inputs& inputs);
ReportedControls read_controls(const Input& file, Inputs& inputs);

Standing recorded_standing(const Record& record);

/// What a report says of where its networks came from. `command` is that of the run which makes the page.
Provenance provenance_of(const Inputs& inputs, std::vector<std::string> claims, const Standing& standing,
                         const std::vector<std::string>& command, const std::optional<Origin>& origin = {});

}  // namespace boolfit::workflow
