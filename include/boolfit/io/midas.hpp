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
  int factor = 100;                 ///< Of the fit, whose rounding must not lift a value over the threshold.
  std::string cell_line;            ///< Empty: all, each with experiments of its own.
  std::map<std::string, std::string> renames;  ///< From the file's names to the PKN's.
  bool separate_replicates = false;
  bool clamp_unapplied_stimuli = false;  ///< Also those that have regulators.
  std::optional<double> time_from, time_to;
  std::vector<std::string> readouts;     ///< Empty: all.
  std::vector<std::string> experiments;  ///< By name, or by number from 1. Empty: all.
  /// Treatments to leave out, together with the conditions that apply them.
  std::vector<std::string> dropped_treatments;
  std::string drop_option = "--drop-treatments";  ///< What messages call that list.
  /// Stimuli of another data set, such as the training data. One without a column is not applied.
  std::vector<Node> other_stimuli;
};

/// Reads MIDAS, or a table with columns such as treatment, time, protein and value. Experiments come in order
/// of appearance.
Dataset read_midas(const Source& source, const Pkn& pkn, const MidasOptions& options, Notes& notes);

/// For reading without a PKN: no edges, and a node for each readout, in column order, then for each treatment
/// that does not act on one. Nothing for a plain table with a variable a column.
std::optional<Pkn> pkn_of_midas(const Source& source);

/// A stimulus is applied where it is clamped to 1, an inhibitor where its node is clamped to 0.
std::string midas_text(const Dataset& data, const Pkn& pkn);

}  // namespace boolfit
