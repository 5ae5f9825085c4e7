#pragma once

#include <array>
#include <string>

#include "boolfit/search/fit.hpp"

namespace boolfit {

/// What the search that made a list found, under the options that the report uses.
struct Standing {
  std::optional<Weight> score{};  ///< The least found. No listed network need have it.
  bool optimal = false, complete = false;
};

/// What `assess` said of the same problem.
struct ReportedAssessment {
  std::optional<double> p_value;                       ///< Against shuffled data.
  std::optional<double> forecast, baseline;            ///< Errors on conditions that were left out.
  std::map<std::pair<Node, Literal>, double> support;  ///< By target and regulator.
};

/// What `control` said of the same networks.
struct ReportedControls {
  std::string question;                              ///< A sentence.
  std::vector<std::pair<std::string, double>> sets;  ///< What to do, and the share of networks.
  bool complete = false;
};

/// Where a list of networks came from. All of it is plain text.
struct Provenance {
  std::string title;
  std::string fingerprint;  ///< Tells reports of the same title apart.
  Standing standing;
  std::vector<std::string> claims;  ///< Sentences: what was proved, and whether the list is the whole family.
  std::vector<std::string> summary;  ///< What was read, left out or reinterpreted.
  std::vector<std::string> commands;
  std::string version;
  std::vector<std::array<std::string, 3>> digests;  ///< Role, path and SHA-256.
};

/// The `max_work` of the commands' reports: some ten seconds.
inline constexpr std::uint64_t report_work = 10 * short_work;

/// Each fitted network gets a tenth of `max_work`. If that decides no weight, the smallest gets all of it.
struct ReportOptions : FitOptions {
  std::size_t fitted_networks = 100;  ///< The most that are fitted to find the trace shown; 0: all.
  std::size_t max_edges = 0;          ///< In the drawing; 0 suits it to the networks' size.
  bool curves = true;                 ///< Fit kinetics too, and draw them over the data.
  std::optional<ReportedAssessment> assessment{};
  std::optional<ReportedControls> controls{};
};

struct Report {
  std::string page;  ///< Self-contained HTML.
  /// File names and contents: the figures as SVG, the tables as CSV.
  std::vector<std::pair<std::string, std::string>> parts;
  std::vector<std::string> warnings;  ///< What the page lacks, and why.
};

/// Runs Graphviz's `dot` for the layout, within `max_memory`. Once `cancel` is set, the page goes without
/// what is still missing.
Report make_report(const Problem& problem, const Family& networks, const Provenance& provenance,
                   const ReportOptions& options);

/// In plain words, how the best fits contradict the measurement.
const char* explanation(const Suspect& suspect);

/// Sentences on how the suspects fall among the readouts, and on a readout that has too many for noise to
/// explain. None for a few suspects.
std::vector<std::string> suspect_readouts(const Problem& problem, const std::vector<Suspect>& suspects);

/// A share as people read it. Only none is 0%, and only all is 100%.
std::string percent(double share);

}  // namespace boolfit
