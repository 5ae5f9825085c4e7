#pragma once

#include "boolfit/search/identify.hpp"
#include "boolfit/workflow/variants.hpp"
#include "workflow/job.hpp"
#include "workflow/json.hpp"

namespace boolfit::workflow {

void check_variants(const VariantRequest& request);

/// The options of the searches, noted in `result`, whose inputs are loaded. Throws InputError without data.
IdentifyOptions variant_options(const VariantRequest& request, VariantResult& result, Job& job);

/// Passes phases and counts on to the job.
std::function<void(const char*, std::size_t, std::size_t)> step_reporter(Job& job);

/// `12 measurements of erk and akt, in egf, tnf and 2 more`.
std::string describe_measurements(const std::vector<Suspect>& suspects, const Problem& problem);
Json measurements_json(const std::vector<Suspect>& suspects, const Problem& problem);

}  // namespace boolfit::workflow
