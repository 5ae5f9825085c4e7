#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "boolfit/io/midas.hpp"
#include "boolfit/model/semantics.hpp"

namespace boolfit {
enum class FamilyKind;
enum class LassoSolver;
enum class Selection;
}  // namespace boolfit

/// How options and records spell the values of enumerations.
namespace boolfit::workflow {

enum class NetworkFormat;
enum class ReconstructionMethod;
enum class Replicates;
enum class SimulationMethod;
enum class StartingState;
enum class UnappliedStimuli;
enum class Verdict;

template <class Enum>
using Spellings = std::vector<std::pair<Enum, const char*>>;

// The argument only chooses the enumeration.
Spellings<Semantics> spellings(Semantics);
Spellings<Rest> spellings(Rest);
Spellings<Normalization> spellings(Normalization);
Spellings<Replicates> spellings(Replicates);
Spellings<UnappliedStimuli> spellings(UnappliedStimuli);
Spellings<FamilyKind> spellings(FamilyKind);
Spellings<Selection> spellings(Selection);
Spellings<Verdict> spellings(Verdict);
Spellings<NetworkFormat> spellings(NetworkFormat);
Spellings<StartingState> spellings(StartingState);
Spellings<SimulationMethod> spellings(SimulationMethod);
Spellings<ReconstructionMethod> spellings(ReconstructionMethod);
Spellings<LassoSolver> spellings(LassoSolver);

/// Empty for a value that no option accepts.
template <class Enum>
const char* spelling(Enum value) {
  static const auto all = spellings(value);
  for (const auto& [known, name] : all)
    if (known == value) return name;
  return "";
}

template <class Enum>
std::optional<Enum> spelt(std::string_view word) {
  static const auto all = spellings(Enum{});
  for (const auto& [value, name] : all)
    if (word == name) return value;
  return std::nullopt;
}

}  // namespace boolfit::workflow
