#pragma once

#include "boolfit/reconstruct/ranking.hpp"

namespace boolfit {

/// The known answer for pairs of variables.
struct Truth {
  enum Pair : std::uint8_t { unscored, absent, present };
  std::vector<std::vector<Pair>> pairs;  ///< By source, then target.
};

/// Reads rows `source, target[, 0 or 1]`, a SIF file or a model. If some row says 0, only the listed pairs
/// are scored. Names that are no variables are hidden states: a path through these alone counts as an edge
/// (Definition 6 of Yue et al.). Edges from inputs are not scored.
Truth read_truth(const Source& source, const TimeCourses& data, Notes& notes);

struct Accuracy {
  struct Point {
    double false_positive_rate, recall, precision;
  };
  std::vector<Point> curve;  ///< One for each distinct score, from the best.
  double auroc = 0, average_precision = 0;
  std::size_t positives = 0, negatives = 0;
};

/// Equal scores are ties. `truth` needs a present and an absent pair.
Accuracy measure_accuracy(const Ranking& ranking, const Truth& truth);

/// The ROC and precision-recall curves, side by side.
std::string curves_svg(const Accuracy& accuracy);

}  // namespace boolfit
