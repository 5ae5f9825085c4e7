#pragma once

#include "boolfit/analysis/suggest.hpp"
#include "boolfit/workflow/variants.hpp"

namespace boolfit::workflow {

struct SuggestRequest : VariantRequest {
  Input pool;  ///< If given, only its edges are tried. It is read as a PKN is.
};

struct SuggestResult : VariantResult {
  Suggestions found;
};

/// Ranks the edges that the PKN lacks by how much they lower the score.
SuggestResult suggest(const SuggestRequest& request, const Monitor& monitor = {});

std::string summary(const SuggestResult& result);
std::string json(const SuggestResult& result);

}  // namespace boolfit::workflow
