#include "analysis/measurements.hpp"

#include "io/names.hpp"

namespace boolfit {
namespace {

template <class LeftOut>
Fold split(const Dataset& data, LeftOut left_out) {
  const Dataset bare{data.stimuli, data.inhibitors, data.readouts, {}};
  Fold fold{bare, bare};
  for (const Experiment& experiment : data.experiments)
    (left_out(experiment) ? fold.left_out : fold.kept).experiments.push_back(experiment);
  return fold;
}

}  // namespace

std::vector<Literal> treatments_of(std::span<const Experiment> experiments,
                                   const std::vector<Node>& stimuli) {
  std::vector<Literal> treatments;
  for (const Experiment& experiment : experiments)
    for (const Literal clamp : experiment.clamps)
      if (clamp.value || !std::ranges::binary_search(stimuli, clamp.node)) treatments.push_back(clamp);
  sort_unique(treatments);
  return treatments;
}

std::optional<Literal> untried(const Experiment& condition, const std::vector<Literal>& tried,
                               const std::vector<Node>& stimuli) {
  for (const Literal treatment : treatments_of({&condition, 1}, stimuli))
    if (!std::ranges::binary_search(tried, treatment)) return treatment;
  return std::nullopt;
}

bool has_later_measurement(const Dataset& data) {
  bool found = false;
  later_measurements(data, [&](auto...) { found = true; });
  return found;
}

std::vector<Fold> make_folds(const Dataset& data, std::size_t most, Random& random) {
  std::vector<std::vector<Literal>> conditions;
  for (const Experiment& experiment : data.experiments) conditions.push_back(experiment.clamps);
  sort_unique(conditions);
  if (conditions.size() < 2) return {};
  std::vector<std::size_t> turns = random.choose(conditions.size(), conditions.size());
  random.shuffle(turns);

  const std::size_t count = std::min(most, conditions.size());
  std::vector<Fold> folds;
  while (folds.size() < count) {
    folds.push_back(split(data, [&](const Experiment& experiment) {
      return turns[std::ranges::lower_bound(conditions, experiment.clamps) - conditions.begin()] % count ==
             folds.size();
    }));
  }
  return folds;
}

std::vector<Fold> make_treatment_folds(const Dataset& data, bool stimuli, std::size_t most, Random& random) {
  std::vector<Literal> treatments = treatments_of(data.experiments, data.stimuli);
  random.shuffle(treatments);
  std::vector<Fold> folds;
  for (const Literal treatment : treatments) {
    if (treatment.value != stimuli || folds.size() == most) continue;
    Fold fold = split(data, [&](const Experiment& experiment) {
      return experiment.clamp(treatment.node) == treatment.value;
    });
    if (fold.kept.experiments.size() >= 2) folds.push_back(std::move(fold));
  }
  return folds;
}

}  // namespace boolfit
