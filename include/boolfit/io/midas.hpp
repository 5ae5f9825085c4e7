#pragma once

#include <map>
#include <optional>

#include "boolfit/io/source.hpp"
#include "boolfit/model/problem.hpp"

namespace boolfit {

/// `raw` leaves values of any range as they are, for uses other than a Boolean fit.
enum class Normalization { none, max, fold, raw, log_ratio, range };

struct MidasOptions {
  Normalization normalization = Normalization::none;
  std::optional<double> threshold;  ///< The least value, after normalising, that reads as 1.
  std::string cell_line;
  std::map<std::string, std::string> renames;  ///< From the file's names to the PKN's.
  bool separate_replicates = false;
  bool clamp_unapplied_stimuli = false;  ///< Also those that have regulators.
  std::optional<double> time_from, time_to;
  std::vector<std::string> readouts;     ///< Empty: all.
  std::vector<std::string> experiments;  ///< By name, or by number from 1. Empty: all.
  /// Treatments to leave out, together with the conditions that apply them.
  std::vector<std::string> dropped_treatments;
  /// Stimuli of another data set, such as the training data. One without a column is not applied.
  std::vector<Node> other_stimuli;
};

/// Experiments come in order of appearance.
Dataset read_midas(const Source& source, const Pkn& pkn, const MidasOptions& options, Notes& notes);

/// For reading without a PKN: no edges, and a node for each readout, in column order, then for each treatment
/// that does not act on one. Nothing if the file is not MIDAS.
std::optional<Pkn> pkn_of_midas(const Source& source);

/// A stimulus is applied where it is clamped to 1, an inhibitor where its node is clamped to 0.
std::string midas_text(const Dataset& data, const Pkn& pkn);

}  // namespace boolfit
