#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "boolfit/report/report.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

constexpr std::size_t few_suspects = 5;

struct ReadoutTally {
  std::string name;
  std::size_t measured = 0, contradicted = 0;
  std::set<std::size_t> experiments;

  /// A rule of thumb: stray values are rare, and do not gather in one readout across conditions.
  bool systematic() const {
    return contradicted > few_suspects && experiments.size() > 1 && 10 * contradicted >= measured;
  }
};

/// The readouts that have suspects, those with the most first.
std::vector<ReadoutTally> tally_readouts(const Problem& problem, const std::vector<Suspect>& suspects) {
  std::vector<ReadoutTally> tallies(problem.pkn.size());
  for (const Experiment& experiment : problem.data.experiments)
    for (const TimePoint& point : experiment.points)
      for (const Measurement& measurement : point.measurements)
        tallies[measurement.node].measured += !experiment.clamp(measurement.node);
  for (const Suspect& suspect : suspects) {
    ReadoutTally& tally = tallies[suspect.measurement.node];
    tally.name = problem.pkn.name(suspect.measurement.node);
    ++tally.contradicted;
    tally.experiments.insert(suspect.experiment);
  }
  std::erase_if(tallies, [](const ReadoutTally& tally) { return tally.contradicted == 0; });
  std::ranges::stable_sort(tallies, std::greater(), &ReadoutTally::contradicted);
  return tallies;
}

}  // namespace

const char* explanation(const Suspect& suspect) {
  return suspect.unsettled ? "the network would not stay there" : "the trace misses it";
}

std::vector<std::string> suspect_readouts(const Problem& problem, const std::vector<Suspect>& suspects) {
  if (suspects.size() <= few_suspects) return {};
  std::vector<std::string> counts, systematic;
  for (const ReadoutTally& tally : tally_readouts(problem, suspects)) {
    counts.push_back(fmt::format("{} ({} of {})", tally.name, tally.contradicted, tally.measured));
    if (tally.systematic()) systematic.push_back(tally.name);
  }
  std::vector sentences{fmt::format("Contradicted measurements by readout: {}.", listing(counts))};
  if (!systematic.empty())
    sentences.push_back(
        fmt::format("The fit fails often, and in several experiments, for {}: the prior network may lack a "
                    "path that leads there.",
                    listing(systematic)));
  return sentences;
}

}  // namespace boolfit
