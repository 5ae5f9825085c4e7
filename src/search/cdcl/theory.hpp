#pragma once

#include "search/cdcl/literal.hpp"

namespace boolfit::cdcl {

/// What gives the solver's literals their meaning, and supplies clauses as the search comes to need them.
/// Each call may add literals, clauses and requirements.
class Theory {
 public:
  /// A goal has become true for the first time. Adds its requirements, or returns false to leave it
  /// unexplained for now.
  virtual bool unfold(Lit goal) = 0;
  /// A watched literal has become true.
  virtual void notify(Lit lit) = 0;
  /// Called now and then by a solver that retracts, and once it is `solved` but for the verification. Returns
  /// true if it has added clauses or lazy assumptions.
  virtual bool refine(bool solved) = 0;

 protected:
  ~Theory() = default;
};

}  // namespace boolfit::cdcl
