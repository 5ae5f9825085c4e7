#include "boolfit/analysis/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <numeric>
#include <unordered_map>

#include "analysis/committee.hpp"
#include "analysis/disagreement.hpp"
#include "analysis/plate.hpp"
#include "boolfit/model/error.hpp"

namespace boolfit {
namespace {

/// A partition: each item's block, numbered from 0 in order of appearance.
using Labels = std::vector<std::uint32_t>;

/// Numbers distinct keys in order of appearance.
template <class Key>
class Numbering {
 public:
  std::uint32_t operator()(const Key& key) {
    return numbers_.try_emplace(key, numbers_.size()).first->second;
  }

 private:
  std::unordered_map<Key, std::uint32_t, boost::hash<Key>> numbers_;
};

Labels refined(const Labels& first, const Labels& second) {
  Numbering<std::uint64_t> number;
  Labels labels(first.size());
  for (std::size_t i = 0; i < first.size(); ++i)
    labels[i] = number(std::uint64_t{first[i]} << 32 | second[i]);
  return labels;
}

std::vector<std::size_t> block_sizes(const Labels& labels, const std::vector<std::size_t>& item_sizes) {
  std::vector<std::size_t> sizes(*std::max_element(labels.begin(), labels.end()) + 1);
  for (std::size_t i = 0; i < labels.size(); ++i) sizes[labels[i]] += item_sizes[i];
  return sizes;
}

Split split_of(const Labels& labels, const std::vector<std::size_t>& item_sizes) {
  std::vector<std::size_t> sizes = block_sizes(labels, item_sizes);
  std::sort(sizes.begin(), sizes.end());  // Equal splits then round alike, and tie.
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  Split split{sizes.size(), 0};
  for (const std::size_t size : sizes) {
    const double share = static_cast<double>(size) / total;
    split.bits -= share * std::log2(share);
  }
  return split;
}

constexpr std::size_t words_per_readout = 3;

std::vector<Wells> predictions(const Ensemble& ensemble, std::size_t member, const Plate& plate,
                               const std::vector<Node>& readouts) {
  const Outlook outlook(ensemble.networks.network(member), plate, ensemble.starts[member]);
  std::vector<Wells> words;
  words.reserve(readouts.size() * words_per_readout);
  for (const Node node : readouts)
    words.insert(words.end(), {outlook.may_change[node], outlook.may_end[0][node], outlook.may_end[1][node]});
  return words;
}

/// The groups' predictions on one plate become, for each well, a partition of the groups.
void compare_wells(const std::vector<std::vector<Wells>>& groups, std::size_t wells,
                   const std::vector<Node>& readouts, std::vector<Labels>& outcomes,
                   std::vector<Proposal>& proposals) {
  std::vector<Wells> disputed(groups.front().size());
  for (const auto& words : groups)
    for (std::size_t i = 0; i < words.size(); ++i) disputed[i] |= words[i] ^ groups.front()[i];
  for (std::size_t well = 0; well < wells; ++well) {
    Proposal proposal{proposals.size(), {}, 1, 1, {}};
    std::vector<std::size_t> telling;
    for (std::size_t i = 0; i < disputed.size(); ++i) {
      if (!((disputed[i] >> well) & 1)) continue;
      telling.push_back(i);
      const Node readout = readouts[i / words_per_readout];
      if (proposal.readouts.empty() || proposal.readouts.back() != readout)
        proposal.readouts.push_back(readout);
    }
    Numbering<std::vector<std::uint64_t>> number;
    std::vector<std::uint64_t> key;
    Labels& labels = outcomes.emplace_back();
    for (const auto& words : groups) {
      key.assign(telling.size() / 64 + 1, 0);
      for (std::size_t k = 0; k < telling.size(); ++k)
        key[k / 64] |= ((words[telling[k]] >> well) & 1) << (k % 64);
      labels.push_back(number(key));
    }
    proposals.push_back(std::move(proposal));
  }
}

/// Pairs of a network taken to be true and a rival. A rival is ruled out by a change that it cannot make, and
/// under the end rule by a readout that settles where it cannot. Without that rule a change that fails to
/// come may only be slow, so an even split alone promises little.
class Duels {
 public:
  /// All pairs if they are few, and otherwise a sample.
  Duels(const Labels& groups, bool settling, std::uint64_t seed) : settling_(settling) {
    constexpr std::size_t side = 200;
    const std::size_t networks = groups.size();
    Random random(seed);
    for (std::size_t i = 0; i < std::min(networks, side) * std::min(networks, side); ++i) {
      const std::size_t truth = networks <= side ? i / networks : random.below(networks);
      pairs_.emplace_back(groups[truth], groups[networks <= side ? i % networks : random.below(networks)]);
    }
    open_.resize(pairs_.size(), true);
  }

  void add_plate(const std::vector<std::vector<Wells>>& predicted) {
    std::vector<Wells>& lost = lost_.emplace_back();
    lost.reserve(pairs_.size());
    for (const auto& pair : pairs_) {
      const std::vector<Wells>&truth = predicted[pair.first], &rival = predicted[pair.second];
      Wells wells = 0;
      for (std::size_t i = 0; i < truth.size(); i += words_per_readout) {
        const Wells foreign = (truth[i + 1] & ~rival[i + 1]) | (truth[i + 2] & ~rival[i + 2]);
        const Wells settled = settling_ ? truth[i + 1] ^ truth[i + 2] : 0;
        wells |= foreign & (~rival[i] | settled);
      }
      lost.push_back(wells);
    }
  }

  /// By condition, the share of pairs whose rival survives it and the conditions performed so far.
  std::vector<double> left() const {
    std::vector<double> shares(lost_.size() * Plate::capacity, static_cast<double>(open_.count()));
    for (std::size_t plate = 0; plate < lost_.size(); ++plate)
      for (auto pair = open_.find_first(); pair != State::npos; pair = open_.find_next(pair))
        for (Wells wells = lost_[plate][pair]; wells; wells &= wells - 1)
          --shares[plate * Plate::capacity + std::countr_zero(wells)];
    for (double& share : shares) share /= static_cast<double>(pairs_.size());
    return shares;
  }

  void perform(std::size_t condition) {
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair)
      if ((lost_[condition / Plate::capacity][pair] >> (condition % Plate::capacity)) & 1) open_.reset(pair);
  }

 private:
  bool settling_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;
  std::vector<std::vector<Wells>> lost_;  ///< By plate and pair.
  boost::dynamic_bitset<std::uint64_t> open_;
};

bool tells_more(const Proposal& a, const Proposal& b) {
  if (a.doubt != b.doubt) return a.doubt < b.doubt;
  return a.left != b.left ? a.left < b.left : a.split.bits > b.split.bits;
}

std::vector<Proposal> greedy_set(const std::vector<Proposal>& ranking, const std::vector<Labels>& outcomes,
                                 const std::vector<std::size_t>& sizes, Duels& duels,
                                 Disagreement& disagreement, std::size_t set_size,
                                 const FitOptions& options) {
  std::vector<Proposal> set;
  Labels chosen(sizes.size());
  for (Proposal so_far; set.size() < set_size; set.push_back(so_far)) {
    const std::vector<double> left = duels.left(), doubt = disagreement.remaining(options);
    std::pair least{1.0, 1.0};
    for (std::size_t c = 0; c < doubt.size(); ++c) least = std::min(least, {doubt[c], left[c]});
    Proposal best = so_far;
    for (Proposal proposal : ranking) {
      throw_if_cancelled(options);
      proposal.left = left[proposal.condition];
      proposal.doubt = doubt[proposal.condition];
      if (std::pair{proposal.doubt, proposal.left} > least) continue;
      proposal.split = split_of(refined(chosen, outcomes[proposal.condition]), sizes);
      if (tells_more(proposal, best)) best = std::move(proposal);
    }
    if (!tells_more(best, so_far)) break;
    chosen = refined(chosen, outcomes[best.condition]);
    duels.perform(best.condition);
    disagreement.perform(best.condition);
    so_far = std::move(best);
  }
  return set;
}

}  // namespace

Ensemble plausible_rivals(const Problem& problem, const Ensemble& ensemble, const ForecastOptions& options) {
  Ensemble rivals;
  rivals.networks = Family(problem.pkn.size());
  rivals.rest = ensemble.rest;
  if (!has_later_measurement(problem.data)) return rivals;
  const auto enlist = [&](const kinetics::Committee& committee) {
    for (const kinetics::Draw& draw : committee.draws) {
      rivals.networks.add(draw.network());
      rivals.starts.push_back(draw.rest);
    }
  };
  const kinetics::Training training = kinetics::train(problem, ensemble, options);
  enlist(training.committee);
  for (const kinetics::Rehearsal& rehearsal : training.rehearsals) enlist(rehearsal.committee);
  return rivals;
}

Design design(const Ensemble& ensemble, const Ensemble& rivals, const Dataset& plan, std::size_t set_size,
              const FitOptions& options) {
  const auto plates = fill_plates(plan.experiments, ensemble.networks.node_count(), options.factor);
  Labels groups(ensemble.networks.size());
  for (const Plate& plate : plates) {
    Numbering<std::vector<Wells>> number;
    Labels here(groups.size());
    for (std::size_t member = 0; member < groups.size(); ++member) {
      throw_if_cancelled(options);
      here[member] = number(predictions(ensemble, member, plate, plan.readouts));
    }
    groups = refined(groups, here);
  }
  const std::vector<std::size_t> ones(groups.size(), 1), sizes = block_sizes(groups, ones);
  if (sizes.size() * plan.experiments.size() > max_design_cells)
    throw InputError(
        fmt::format("{} groups of networks under {} conditions are too many to compare; lower --sample "
                    "or the budget",
                    sizes.size(), plan.experiments.size()));

  // From here on one network stands for each group.
  Design result;
  std::vector<Labels> outcomes;
  Duels duels(groups, ends_at_rest(ensemble.rest), options.seed);
  for (const Plate& plate : plates) {
    throw_if_cancelled(options);
    std::vector<std::vector<Wells>> predicted;
    for (std::size_t member = 0; member < groups.size(); ++member)
      if (groups[member] == predicted.size())
        predicted.push_back(predictions(ensemble, member, plate, plan.readouts));
    duels.add_plate(predicted);
    compare_wells(predicted, plate.size(), plan.readouts, outcomes, result.ranking);
  }
  Disagreement disagreement(ensemble, rivals, plates, plan.readouts, options);
  const std::vector<double> left = duels.left(), doubt = disagreement.remaining(options);
  for (Proposal& proposal : result.ranking) {
    proposal.doubt = doubt[proposal.condition];
    disagreement.add_disputed(proposal.condition, proposal.readouts);
    proposal.split = split_of(outcomes[proposal.condition], sizes);
    proposal.left = left[proposal.condition];
  }
  std::stable_sort(result.ranking.begin(), result.ranking.end(), tells_more);
  if (!plates.empty())
    result.set = greedy_set(result.ranking, outcomes, sizes, duels, disagreement, set_size, options);
  result.finest = split_of(groups, ones);

  std::vector<std::size_t> by_size(sizes.size()), numbers(sizes.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::stable_sort(by_size.begin(), by_size.end(),
                   [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
  for (std::size_t place = 0; place < by_size.size(); ++place) numbers[by_size[place]] = place;
  for (const std::uint32_t group : groups) result.groups.push_back(numbers[group]);
  return result;
}

}  // namespace boolfit
