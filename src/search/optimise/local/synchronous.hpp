#pragma once

#include "search/instance/instance.hpp"

namespace boolfit::search {

/// Replaces each run of the witness by the synchronous one from the same start, with the time points where
/// they pay least. Returns false if the problem has control nodes, or a run does not soon repeat itself.
bool make_synchronous(Witness& witness, const Network& network, const Instance& instance);

}  // namespace boolfit::search
