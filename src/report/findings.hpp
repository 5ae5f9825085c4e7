#pragma once

#include "boolfit/analysis/ensemble.hpp"
#include "boolfit/report/report.hpp"
#include "report/figures.hpp"

namespace boolfit {

/// Everything that a report shows.
struct Findings {
  const Problem& problem;
  const Family& family;
  int factor;
  Frequencies frequencies;
  std::optional<ClosestFit> best{};
  std::vector<Contradiction> contradictions{};
  /// The networks whose best fits were all examined for `contradictions`; 0 if that was left undecided.
  std::size_t examined = 0;
  Figure drawing{}, plots{};
};

std::string html_page(const Findings& findings, const Provenance& provenance);

/// File names and contents.
std::vector<std::pair<std::string, std::string>> csv_tables(const Findings& findings);

}  // namespace boolfit
