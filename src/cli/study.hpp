#pragma once

#include <functional>

#include "boolfit/analysis/conditions.hpp"
#include "boolfit/analysis/ensemble.hpp"
#include "cli/inputs.hpp"
#include "cli/search_arguments.hpp"

/// What report, predict and design have in common.
namespace boolfit::cli {

/// A problem and the networks that were learned from it.
struct Study {
  Inputs inputs;
  Family networks;
  FitOptions fitting;
  bool clamp_unapplied_stimuli = false;
  std::string record;               ///< The text of the record beside the networks file, if it is theirs.
  std::vector<std::string> claims;  ///< What was proved about the networks, as far as is known.
};

struct StudyOptions {
  /// Declares PKN, DATA and NETWORKS.
  void declare(Parser& parser);
  /// Loads the study, with the options of the networks' record where none are given, and runs `work` on it.
  /// Turns Ctrl-C and the time limit into `stopped`.
  ExitStatus run(const std::function<void(Study&)>& work);
  bool talk() const { return !fit.json && !fit.quiet; }

  ProblemOptions problem;
  NetworksOptions networks;
  FitArguments fit;
};

/// Sentences on what a run proved, from the text of its record.
std::vector<std::string> recorded_claims(std::string_view record);

/// The conditions to consider, and the networks to run under them.
struct PlanningOptions {
  /// Returns `--conditions`.
  Option declare(Parser& parser);
  Dataset plan(const Study& study) const;
  /// Adds lines to the study's summary on what was sampled or left out.
  Ensemble ensemble(Study& study) const;

  std::vector<std::string> conditions, stimuli, inhibitors, measured;
  std::uint64_t max_stimuli = Budget().stimuli, max_inhibitors = Budget().inhibitors, sample = 100'000;
};

/// The input summary and the claims, a line each.
std::string study_summary(const Study& study);

}  // namespace boolfit::cli
