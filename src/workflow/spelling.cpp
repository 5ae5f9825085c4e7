#include "boolfit/workflow/spelling.hpp"

#include "boolfit/model/rest.hpp"
#include "boolfit/search/identify.hpp"
#include "boolfit/workflow/convert.hpp"
#include "boolfit/workflow/inputs.hpp"
#include "boolfit/workflow/reconstruct.hpp"
#include "boolfit/workflow/simulate.hpp"
#include "boolfit/workflow/verdicts.hpp"

namespace boolfit::workflow {

Spellings<Semantics> spellings(Semantics) {
  using enum Semantics;
  return {{general, "general"},
          {asynchronous, "asynchronous"},
          {synchronous, "synchronous"},
          {permissive, "permissive"}};
}

Spellings<Rest> spellings(Rest) {
  Spellings<Rest> all;
  for (const Rest rest : {Rest::both, Rest::start, Rest::end, Rest::none})
    all.emplace_back(rest, rest_name(rest));
  return all;
}

Spellings<Normalization> spellings(Normalization) {
  using enum Normalization;
  return {{none, "none"}, {max, "max"}, {fold, "fold"}, {log_ratio, "log-ratio"}, {range, "range"}};
}

Spellings<Replicates> spellings(Replicates) {
  return {{Replicates::average, "average"}, {Replicates::separate, "separate"}};
}

Spellings<UnappliedStimuli> spellings(UnappliedStimuli) {
  return {{UnappliedStimuli::free, "free"}, {UnappliedStimuli::off, "off"}};
}

Spellings<FamilyKind> spellings(FamilyKind) {
  return {{FamilyKind::subset, "subset"}, {FamilyKind::mincard, "mincard"}, {FamilyKind::all, "all"}};
}

Spellings<Selection> spellings(Selection) {
  return {{Selection::first, "first"}, {Selection::sample, "sample"}, {Selection::diverse, "diverse"}};
}

Spellings<Verdict> spellings(Verdict) {
  using enum Verdict;
  return {{true_positive, "true positive"},
          {false_positive, "false positive"},
          {undecided, "undecided"},
          {no_steady_state, "no steady state"},
          {not_optimal, "not optimal"}};
}

Spellings<NetworkFormat> spellings(NetworkFormat) {
  using enum NetworkFormat;
  return {{bnet, "bnet"}, {sbml, "sbml"}, {sif, "sif"}, {dot, "dot"}, {json, "json"}, {csv, "csv"}};
}

Spellings<StartingState> spellings(StartingState) {
  using enum StartingState;
  return {{rest, "rest"}, {off, "off"}, {random, "random"}};
}

Spellings<SimulationMethod> spellings(SimulationMethod) {
  using enum SimulationMethod;
  return {{asynchronous, "asynchronous"}, {synchronous, "synchronous"}, {general, "general"}, {ode, "ode"}};
}

Spellings<ReconstructionMethod> spellings(ReconstructionMethod) {
  using enum ReconstructionMethod;
  return {{averaging, "averaging"}, {lasso, "lasso"}};
}

Spellings<LassoSolver> spellings(LassoSolver) {
  using enum LassoSolver;
  return {{coordinate_descent, "cd"}, {admm, "admm"}, {proximal_gradient, "apg"}};
}

}  // namespace boolfit::workflow
