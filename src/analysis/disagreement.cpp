#include "analysis/disagreement.hpp"

#include "io/names.hpp"

namespace boolfit {
namespace {

/// The variance with which an experiment shows whether a readout changed.
constexpr double reading_variance = 0.02;
constexpr std::size_t most_targets = 256;

}  // namespace

Disagreement::Disagreement(const Ensemble& listed, const Ensemble& rivals, const std::vector<Plate>& plates,
                           const std::vector<Node>& readouts, const FitOptions& options) {
  for (const Plate& plate : plates) conditions_ += plate.size();
  performed_.resize(conditions_);
  for (const Node node : readouts)
    readouts_.push_back({node, std::vector<std::bitset<seats>>(conditions_), {}, {}});
  const auto seat = [&](const Ensemble& ensemble, std::size_t member) {
    const Network network = ensemble.networks.network(member);
    const State& start = ensemble.starts[member];
    for (std::size_t p = 0; p < plates.size(); ++p) {
      throw_if_cancelled(options);
      const Outlook outlook(network, plates[p], start);
      for (Readout& readout : readouts_) {
        const Wells changed =
            outlook.may_end[!start[readout.node]][readout.node] & plates[p].unclamped(readout.node);
        for (std::size_t well = 0; well < plates[p].size(); ++well)
          readout.changed[p * Plate::capacity + well][members_] = (changed >> well) & 1;
      }
    }
    ++members_;
  };
  Random random(options.seed);
  for (const std::size_t member : random.choose(seats * 3 / 4, rivals.networks.size())) seat(rivals, member);
  for (const std::size_t member : random.choose(seats - members_, listed.networks.size()))
    seat(listed, member);

  targets_ = random.choose(most_targets, conditions_);
  for (Readout& readout : readouts_) {
    for (const auto& votes : readout.changed)
      readout.share.push_back(static_cast<float>(votes.count()) / static_cast<float>(members_));
    for (const std::size_t target : targets_) initial_ += covariance(readout, target, target);
  }
}

double Disagreement::covariance(const Readout& readout, std::size_t first, std::size_t second) const {
  const auto both = (readout.changed[first] & readout.changed[second]).count();
  double sum = static_cast<double>(both) / static_cast<double>(members_) -
               readout.share[first] * readout.share[second];
  for (const std::vector<float>& column : readout.explained) sum -= column[first] * column[second];
  return sum;
}

double Disagreement::gain(const Readout& readout, std::size_t condition) const {
  const double variance = covariance(readout, condition, condition);
  if (variance < 1e-6) return 0;
  double sum = 0;
  for (const std::size_t target : targets_) sum += std::pow(covariance(readout, condition, target), 2);
  return sum / (variance + reading_variance);
}

std::vector<double> Disagreement::remaining(const FitOptions& options) const {
  std::vector<double> shares(conditions_, 1);
  for (std::size_t condition = 0; condition < conditions_ && initial_ > 0; ++condition) {
    throw_if_cancelled(options);
    double settled = settled_;
    if (!performed_[condition])
      for (const Readout& readout : readouts_) settled += gain(readout, condition);
    shares[condition] = std::round(1e4 * (1 - settled / initial_)) / 1e4;
  }
  return shares;
}

void Disagreement::perform(std::size_t condition) {
  performed_[condition] = true;
  for (Readout& readout : readouts_) {
    const double settled = gain(readout, condition);
    if (settled == 0) continue;
    settled_ += settled;
    const double deviation = std::sqrt(covariance(readout, condition, condition) + reading_variance);
    std::vector<float> column(conditions_);
    for (std::size_t other = 0; other < conditions_; ++other)
      column[other] = static_cast<float>(covariance(readout, condition, other) / deviation);
    readout.explained.push_back(std::move(column));
  }
}

void Disagreement::add_disputed(std::size_t condition, std::vector<Node>& readouts) const {
  const auto minority = [&](const Readout& readout) {
    return std::min(readout.share[condition], 1 - readout.share[condition]);
  };
  float largest = 0;
  for (const Readout& readout : readouts_) largest = std::max(largest, minority(readout));
  for (const Readout& readout : readouts_)
    if (minority(readout) > largest / 2) readouts.push_back(readout.node);
  sort_unique(readouts);
}

}  // namespace boolfit
