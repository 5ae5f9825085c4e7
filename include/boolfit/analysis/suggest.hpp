#pragma once

#include "boolfit/analysis/misfit.hpp"

namespace boolfit {

struct SuggestOptions : IdentifyOptions {
  std::optional<std::vector<Edge>> pool;  ///< By default, every edge.
  /// An edge must lower the weight by this much, and the score by half of it; see default_evidence().
  Weight evidence = 1;
  /// Told the phase, and how many of how many steps are done.
  std::function<void(const char*, std::size_t, std::size_t)> report;
};

/// An edge that the PKN lacks, and the best network found with it.
struct Suggestion {
  Edge edge;
  Fitted fitted;
  Weight gain = 0;       ///< In score.
  bool proved = false;   ///< Both scores are proved least, so that the gain is exact.
  std::size_t rank = 0;  ///< From 1. Edges that explain the same time courses share it.
  std::vector<Suspect> explains{};
};

struct Suggestions {
  Fitted base;           ///< The best network found with the PKN as it is.
  bool optimal = false;  ///< Its score is proved least.
  std::size_t tried = 0;
  /// By rank, then by gain. They come from a local search, which can miss an edge.
  std::vector<Suggestion> edges{};
};

inline constexpr std::size_t max_tried_edges = 200'000;

/// Throws InputError past `max_tried_edges` or if no network fits, and Cancelled.
Suggestions suggest_edges(const Problem& problem, const SuggestOptions& options);

}  // namespace boolfit
