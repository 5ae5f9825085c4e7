#pragma once

#include <string>
#include <vector>

namespace boolfit {

struct SbmlSpecies {
  std::string id, name;
  /// Its function in .bnet's syntax, over ids. Empty if it keeps its value.
  std::string rule;
  std::size_t line = 0;  ///< Of the rule, when read.
};

struct SbmlRegulator {
  std::size_t species;
  bool value;
};

/// A disjunction of conjunctions. No term is false, and an empty term is true.
struct SbmlTransition {
  std::size_t target;
  std::vector<std::vector<SbmlRegulator>> terms;
};

/// Exceptions do not cross into a program that has its own copy of the C++ runtime.
struct SbmlFault {
  std::size_t line = 0;
  std::string message;
};

}  // namespace boolfit

extern "C" {
bool boolfit_read_sbml(const std::string& xml, std::vector<boolfit::SbmlSpecies>& species,
                       boolfit::SbmlFault& fault);
/// Fails if libSBML's validator finds an error.
bool boolfit_write_sbml(const std::vector<boolfit::SbmlSpecies>& species,
                        const std::vector<boolfit::SbmlTransition>& transitions, std::string& xml,
                        boolfit::SbmlFault& fault);
}
