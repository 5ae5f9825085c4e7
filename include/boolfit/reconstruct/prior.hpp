#pragma once

#include "boolfit/io/pkn.hpp"
#include "boolfit/reconstruct/series.hpp"

namespace boolfit {

/// What is known about the edges before the data are seen.
struct EdgePrior {
  /// By source, then target; empty without a prior. From 0, for no support, to 1, for the most. NaN where the
  /// prior says nothing, since it does not name both variables.
  std::vector<std::vector<float>> weights;
};

/// Reads a SIF file, a model, or an edge table with or without weights; signs are not used. Names that are no
/// variables are hidden states: a short path through these counts as a weaker edge.
EdgePrior read_prior(const Source& source, const Relations& relations, const TimeCourses& data, Notes& notes);

/// How far the data bear a prior out.
struct PriorTrust {
  /// Between the prior and the edges that are found without it, in standard deviations above chance.
  double agreement = 0;
  /// The logarithm of the odds that an edge of weight 1 was given over one of weight 0.
  double log_odds = 0;
};

}  // namespace boolfit
