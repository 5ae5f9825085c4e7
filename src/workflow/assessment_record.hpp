#pragma once

#include "boolfit/analysis/assessment.hpp"
#include "workflow/records.hpp"

/// An assessment in words and in files, for `assess` and for `merge`.
namespace boolfit::workflow {

std::string assessment_summary(const Assessment& assessment, const Pkn& pkn);

/// Puts the assessment into `record`, replaces the table of edges and the record together, and returns the
/// record's text.
std::string publish(ListFiles files, const Assessment& assessment, const Pkn& pkn, Json record);
/// Throws InputError.
Assessment read_assessment(const Field& record, const Pkn& pkn);

}  // namespace boolfit::workflow
