#pragma once

#include "boolfit/analysis/curves.hpp"
#include "boolfit/analysis/ensemble.hpp"
#include "boolfit/analysis/frequencies.hpp"
#include "boolfit/report/report.hpp"

namespace boolfit {

/// A signed regulator of a node, and the networks that use it in any term.
struct Link {
  Literal regulator;
  Node target = 0;
  std::size_t networks = 0;
};

/// The support from which links were nearly always true in simulations.
inline constexpr double high_support = 0.9;

/// A measurement that the trace shown contradicts, or that another fit as good does.
struct Contradiction {
  Suspect suspect;
  bool shown = false;
};

struct Figure {
  std::string svg;
  std::string omitted;  ///< A sentence, in plain text, if the figure leaves something out.
};

/// The page reuses the parts of `svg`: each plot as `p<experiment>-<readout>`, and `times` and `levels`.
struct Plots : Figure {
  struct Symbol {
    std::string svg, meaning;
  };
  std::vector<Symbol> legend;
  std::vector<std::size_t> experiments;
  std::vector<Node> readouts;
  double plot_width = 0, plot_height = 0;
};

/// Everything that a report shows.
struct Findings {
  const Problem& problem;
  const Family& family;
  const Provenance& provenance;
  const ReportOptions& options;
  Frequencies frequencies;
  std::vector<Node> by_name{};
  std::vector<std::vector<Link>> links{};  ///< By target, the commonest first.
  State linked{};                          ///< The nodes at either end of a link.
  std::optional<ClosestFit> best{};
  bool undecided = false;  ///< There is no `best` because the limits left the weights open.
  std::vector<Contradiction> contradictions{};
  /// The networks whose best fits were all examined for `contradictions`; 0 if that was left undecided.
  std::size_t examined = 0;
  Curves curves{};  ///< Of the fitted kinetics, for the data's own experiments. May be empty.
  Figure drawing{};
  Plots plots{};

  bool certain(const Link& link) const { return link.networks == family.size(); }
  /// Whether a network is known that fits better than any that was fitted.
  bool short_of_best() const { return best && provenance.standing.score.value_or(best->bound) < best->bound; }
  /// The nodes that the graph and the table of regulators both have.
  bool listed(Node node) const {
    return linked[node] || std::ranges::binary_search(problem.data.readouts, node) ||
           std::ranges::binary_search(problem.data.stimuli, node);
  }
  /// Empty without an assessment.
  std::optional<double> support(const Link& link) const {
    if (!options.assessment) return std::nullopt;
    const auto found = options.assessment->support.find({link.target, link.regulator});
    return found == options.assessment->support.end() ? 0 : found->second;
  }
  /// Whether every network has the link, but resampling does not confirm it.
  bool unconfirmed(const Link& link) const {
    return certain(link) && support(link).value_or(1) < high_support;
  }
};

/// The commonest links, as far as `max_edges` goes. Throws LayoutError.
Figure family_figure(const Findings& findings);
/// Experiments by readouts.
Plots data_figure(const Findings& findings);

/// A node's name as HTML, which leads to its place in the graph if it has one.
std::string node_link(const Findings& findings, Node node);
/// Each appends its sections of the page.
void put_overview(std::string& html, const Findings& findings);
void put_network(std::string& html, const Findings& findings);
void put_fit(std::string& html, const Findings& findings);
std::string html_page(const Findings& findings);

/// File names and contents.
std::vector<std::pair<std::string, std::string>> csv_tables(const Findings& findings);

}  // namespace boolfit
