#include "describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "boolfit/model/rest.hpp"

namespace boolfit::brute {
namespace {

std::string names(const std::vector<Node>& nodes, const Pkn& pkn) {
  std::string text;
  for (const Node node : nodes) text += " " + pkn.name(node);
  return text;
}

std::string names(const std::vector<Literal>& literals, const Pkn& pkn) {
  std::string text;
  for (const auto [node, value] : literals) text += (value ? " " : " !") + pkn.name(node);
  return text;
}

std::string describe_options(const IdentifyOptions& options) {
  constexpr std::array semantics{"general", "asynchronous", "synchronous", "permissive"};
  constexpr std::array families{"subset", "mincard", "all"};
  constexpr std::array selections{"limit", "sample", "diverse"};
  std::string text =
      fmt::format("--semantics {} --family {} --factor {} --threads {} --seed {} --{} {}",
                  semantics[static_cast<int>(options.semantics)], families[static_cast<int>(options.family)],
                  options.factor, options.threads, options.seed,
                  selections[static_cast<int>(options.selection)], options.limit);
  if (options.weight_tolerance) text += fmt::format(" --weight-tolerance {}", options.weight_tolerance);
  if (options.mincard_tolerance) text += fmt::format(" --mincard-tolerance {}", options.mincard_tolerance);
  if (options.max_clause_length) text += fmt::format(" --max-clause-length {}", options.max_clause_length);
  if (!options.fully_controllable) text += " --no-fully-controllable";
  if (options.force_weight) text += fmt::format(" --force-weight {}", *options.force_weight);
  if (options.force_size) text += fmt::format(" --force-size {}", *options.force_size);
  if (options.size_price) text += fmt::format(" --size-price {}", options.size_price);
  for (const auto& [name, field, least, most, meaning] : tuning_parameters)
    if (options.tuning.*field != Tuning().*field) text += fmt::format(" {}={}", name, options.tuning.*field);
  if (options.count) text += " --count";
  if (options.true_positives) text += " --true-positives";
  if (options.max_states != FitOptions().max_states)
    text += fmt::format(" --max-states {}", options.max_states);
  if (options.max_work != FitOptions().max_work) text += fmt::format(" --max-work {}", options.max_work);
  return text;
}

}  // namespace

std::string describe(const Problem& problem, const IdentifyOptions& options) {
  const auto& [pkn, data, constraints] = problem;
  std::string text = describe_options(options) + " --rest " + rest_name(constraints.rest) + "\nPKN:";
  for (Node node = 0; node < pkn.size(); ++node)
    text += fmt::format(" {} <-{};", pkn.name(node), names(pkn.regulators(node), pkn));
  text += fmt::format("\nstimuli:{}; readouts:{}; control nodes:{}", names(data.stimuli, pkn),
                      names(data.readouts, pkn), names(constraints.control_nodes, pkn));
  for (const Experiment& experiment : data.experiments) {
    text += fmt::format("\nexperiment {}, clamps{}:", experiment.name, names(experiment.clamps, pkn));
    for (const TimePoint& point : experiment.points) {
      text += " |";
      for (const auto& [node, value] : point.measurements)
        text += fmt::format(" {}={:.4g}", pkn.name(node), value);
    }
  }
  for (const auto& [node, terms, stems] : constraints.partial_functions)
    text += fmt::format("\npartial {}: terms [{}], stems [{}]", pkn.name(node), formula(terms, pkn),
                        formula(stems, pkn));
  for (const auto& column : constraints.fixpoints) text += "\nfixpoint:" + names(column, pkn);
  if (options.candidates)
    for (const std::string& line : lines(*options.candidates, pkn)) text += "\ncandidate " + line;
  return text;
}

std::string describe(const Network& network, const Pkn& pkn) {
  std::string text = "{";
  for (Node node = 0; node < pkn.size(); ++node)
    if (!network.functions[node].empty())
      text += " " + pkn.name(node) + " = " + formula(network.functions[node], pkn) + ";";
  return text + " }";
}

std::string describe(const std::vector<Suspect>& suspects, const Pkn& pkn) {
  std::string text;
  for (const auto& [experiment, point, measurement, always, missed, unsettled] : suspects)
    text += fmt::format("e{} t{} {}={:.4g} {}{}{}; ", experiment, point, pkn.name(measurement.node),
                        measurement.value, always ? "always" : "sometimes", missed ? " missed" : "",
                        unsettled ? " unsettled" : "");
  return text;
}

std::string describe(const Census& census, const Pkn& pkn) {
  std::string text = census.networks.str() + " networks";
  for (const auto* uses : {&census.terms, &census.edges}) {
    std::multiset<std::string> entries;
    for (const auto& [term, count] : *uses)
      if (count != 0) entries.insert(term_name(term, pkn) + ":" + count.str());
    text += uses == &census.terms ? "; terms" : "; edges";
    for (const std::string& entry : entries) text += " " + entry;
  }
  return text;
}

std::vector<std::string> lines(const Family& networks, const Pkn& pkn) {
  std::vector<std::string> result;
  result.reserve(networks.size());
  for (std::size_t i = 0; i < networks.size(); ++i) result.push_back(describe(networks.network(i), pkn));
  std::sort(result.begin(), result.end());
  return result;
}

std::string not_among(const std::vector<std::string>& some, const std::vector<std::string>& all) {
  std::vector<std::string> lacking;
  std::ranges::set_difference(some, all, std::back_inserter(lacking));
  std::string text;
  for (std::size_t i = 0; i < lacking.size() && i < 5; ++i) text += lacking[i] + "\n";
  return lacking.empty() ? text : fmt::format("{} of {}:\n{}", lacking.size(), some.size(), text);
}

Census census(const Family& networks) {
  std::map<TargetTerm, std::size_t> terms, edges;
  for (std::size_t i = 0; i < networks.size(); ++i) {
    std::set<TargetTerm> used;
    for (const TermId id : networks.row(i)) {
      const TargetTerm& term = networks.terms()[id];
      ++terms[term];
      for (const Literal literal : term.term) used.insert({term.target, {literal}});
    }
    for (const TargetTerm& edge : used) ++edges[edge];
  }
  return {networks.size(), true, {terms.begin(), terms.end()}, {edges.begin(), edges.end()}};
}

}  // namespace boolfit::brute
