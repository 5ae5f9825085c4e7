#pragma once

#include "boolfit/analysis/frequencies.hpp"
#include "boolfit/report/report.hpp"

namespace boolfit {

struct Figure {
  std::string svg;
  std::string omitted;  ///< A sentence, in plain text, if the figure leaves something out.
  double width = 0;
};

/// The family's commonest terms, as far as `max_edges` goes (0: enough for the largest network). Throws
/// LayoutError.
Figure family_figure(const Problem& problem, const Family& family, const Frequencies& frequencies,
                     const ReportOptions& options);

/// A measurement that the trace shown contradicts, or that another best fit does.
struct Contradiction {
  Suspect suspect;
  bool shown = false;
};

/// Experiments by readouts. `trace` may be null.
Figure data_figure(const Problem& problem, const Trace* trace,
                   const std::vector<Contradiction>& contradictions);

}  // namespace boolfit
