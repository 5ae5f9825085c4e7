#pragma once

#include <atomic>

#include "reconstruct/dictionary.hpp"
#include "reconstruct/response.hpp"

namespace boolfit::reconstruct {

/// What is believed about a target's model before its data are seen.
struct ModelPrior {
  std::vector<float> odds;   ///< By source: that it acts on the target.
  std::vector<float> forms;  ///< By factor: its probability among those of its source.
};

struct ChainOptions {
  std::size_t starts;      ///< From the empty model.
  std::size_t moves;       ///< After each start.
  std::size_t candidates;  ///< Factors that each move compares; an even number.
  std::uint64_t seed = 0;
  const std::atomic<bool>* cancel = nullptr;
};

/// Means over the sampled models.
struct ChainSummary {
  std::vector<float> sources;   ///< The share of models that use each source.
  std::vector<float> effects;   ///< By source: proportional to its mean effect on the target.
  std::vector<float> factors;   ///< How often a model uses each factor.
  std::vector<float> residual;  ///< Weighted.
};

/// Samples models of one target. A model predicts the level at a step's end from that at
/// its start, a constant and a sum of products of factors, with all coefficients integrated out. Candidates
/// are drawn in proportion to `proposal`, by factor, which affects only the speed of mixing.
ChainSummary run_chain(const Dictionary& dictionary, const Response& response, const ModelPrior& prior,
                       const std::vector<float>& proposal, const ChainOptions& options);

}  // namespace boolfit::reconstruct
