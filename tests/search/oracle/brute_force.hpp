#pragma once

#include "boolfit/search/identify.hpp"

/// The definitions of docs/semantics.md, followed to the letter on every network and every state.
namespace boolfit::brute {

enum class Finding { matched, missed, unsettled };

/// Keeps only the fits that agree with one measurement, miss it, or meet it but would not stay there.
struct Demand {
  std::size_t experiment = 0, point = 0;
  Node node = 0;
  Finding finding = Finding::matched;
};

/// Empty if the network breaks a steady-state constraint, has no resting state, or no trace meets the demand.
std::optional<Weight> weight(const Problem& problem, const Network& network, Semantics semantics, int factor,
                             const std::optional<Demand>& demand = {});

/// The weight plus the price of the size.
std::optional<Weight> score(const Problem& problem, const Network& network, const FitOptions& options,
                            const std::optional<Demand>& demand = {});

std::vector<Suspect> suspects(const Problem& problem, const Family& networks, Weight most,
                              const FitOptions& options);

/// By node, the functions that it may have; empty if they combine to more than `most` networks.
std::vector<std::vector<Function>> function_choices(const Problem& problem, const IdentifyOptions& options,
                                                    std::size_t most);

struct Answer {
  std::optional<Weight> score;
  Family networks;
};

/// The whole family under `options.semantics`, whatever the limit, selection and shard.
Answer identify(const Problem& problem, const IdentifyOptions& options);

}  // namespace boolfit::brute
