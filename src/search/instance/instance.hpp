#pragma once

#include "search/instance/timeline.hpp"

namespace boolfit::search {

/// All that the subtrees of one search share.
struct Instance {
  const Problem& problem;
  const Space& space;
  const Timeline& timeline;
  const FitOptions& options;
  Semantics semantics;
  bool observable = false;   ///< Enforce rule 3 of admissibility, which minimal networks meet by themselves.
  bool sized = false;        ///< Count the networks' literals.
  bool every_trace = false;  ///< Keep the traces that a trace of no more weight makes unnecessary.

  Weight size_price = 0;

  const Tuning& tuning() const { return options.tuning; }
  /// Whether starting the search afresh costs so much that it should be avoided.
  bool large() const { return exceeds(tuning().large_cells); }
  /// Under a rest rule the cores are hard, so that starting afresh is cheap beside them for longer.
  bool exceeds(std::uint64_t cells) const {
    return timeline.cells.size() > cells * (timeline.rest == Rest::none ? 1 : tuning().rest_scale);
  }
  bool has_events() const { return semantics == Semantics::general || semantics == Semantics::asynchronous; }
};

}  // namespace boolfit::search
