#pragma once

#include <map>

#include "boolfit/search/fit.hpp"

namespace boolfit {

/// Decides exactly whether a node can ever leave its starting value. Only the part of the network that can
/// move and leads to the node is searched, and answers are kept, since many networks and conditions share it.
class ChangeCheck {
 public:
  explicit ChangeCheck(const FitOptions& options);

  /// Nodes outside `movable` must be known to stay as in `start`. Empty if undecided.
  std::optional<bool> can_change(const Network& network, const State& start, const State& movable, Node node);

 private:
  /// Functions and starting values, with the node in question as node 0.
  using Cone = std::pair<std::vector<Function>, State>;

  std::optional<bool> search(const Cone& cone) const;

  FitOptions options_;
  std::map<Cone, std::optional<bool>> answers_;
};

}  // namespace boolfit
