#include "cli/identify_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/io/table.hpp"
#include "cli/search_arguments.hpp"
#include "cli/verdicts.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

constexpr std::size_t most_summary_lines = 40;

std::string weight_summary(const Problem& problem, const IdentifyOptions& options,
                           const Identification& result) {
  if (!result.weight)
    return result.bound ? fmt::format("No network has a weight below {}.\n", result.bound) : "";
  const char* semantics = semantics_name(options.true_positives ? Semantics::permissive : options.semantics);
  std::string status = "proved least";
  if (options.force_weight) {
    status = "as forced";
  } else if (!result.optimal) {
    status = result.bound < *result.weight ? fmt::format("not proved least; none is below {}", result.bound)
                                           : "proved least; the size is not";
  }
  std::string text =
      fmt::format("Weight {} under the {} semantics ({}).\n", *result.weight, semantics, status);
  if (options.weight_tolerance)
    text += fmt::format("Networks up to weight {} count as fitting.\n",
                        *result.weight + options.weight_tolerance);
  if (result.rmse && !problem.data.experiments.empty())
    text += fmt::format("RMSE {:.4f}; the least possible for Boolean values is {:.4f}.\n", *result.rmse,
                        least_rmse(problem.data, options.factor));
  return text;
}

using NamedCounts = std::vector<std::pair<std::string, BigCount>>;

/// The most used first.
NamedCounts by_use(const std::vector<std::pair<TargetTerm, BigCount>>& uses, const Pkn& pkn) {
  NamedCounts named;
  for (const auto& [term, count] : uses)
    if (count != 0) named.emplace_back(term_name(term, pkn), count);
  std::sort(named.begin(), named.end(), [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  return named;
}

std::string frequencies_summary(const Census& census, const Pkn& pkn) {
  std::string text;
  for (const bool edges : {true, false}) {
    const NamedCounts named = by_use(edges ? census.edges : census.terms, pkn);
    if (named.empty()) continue;
    text += fmt::format("\nShare of the counted networks that use each {}:\n", edges ? "edge" : "term");
    for (std::size_t i = 0; i < std::min(named.size(), most_summary_lines); ++i)
      text += fmt::format("  {:7.3f}%  {}\n", 100 * share(named[i].second, census.networks), named[i].first);
    if (named.size() > most_summary_lines)
      text +=
          fmt::format("  and {} more; --frequencies FILE writes all\n", named.size() - most_summary_lines);
  }
  return text;
}

std::string network_summary(const Family& networks, const Pkn& pkn) {
  const Network network = networks.network(0);
  const char* title = networks.size() == 1 ? "The network" : "The first network";
  if (!network.size())
    return fmt::format("\n{} is empty: nothing in the data needs explaining, or nothing can be explained.\n",
                       title);
  std::vector<std::string> lines;
  for (Node node = 0; node < pkn.size(); ++node)
    if (!network.functions[node].empty())
      lines.push_back(fmt::format("  {} = {}\n", pkn.name(node), formula(network.functions[node], pkn)));
  std::sort(lines.begin(), lines.end());
  std::string text = fmt::format("\n{}, of size {}:\n", title, network.size());
  for (std::size_t i = 0; i < std::min(lines.size(), most_summary_lines); ++i) text += lines[i];
  if (lines.size() > most_summary_lines)
    text += fmt::format("  and {} more\n", lines.size() - most_summary_lines);
  return text;
}

}  // namespace

std::string list_summary(const IdentifyOptions& options, const Identification& result) {
  const std::size_t listed = result.networks.size();
  const char* whole = options.shard.count > 1 ? "this part of the family" : "the family";
  if (!listed && !(result.true_positives && result.true_positives->checked)) {
    if (!result.complete) return "No network was found, but there may be some.\n";
    return options.shard.count > 1 ? "This part of the family is empty.\n"
                                   : "No network meets the constraints.\n";
  }
  const std::string head =
      fmt::format("{} listed (--family {})", counted(listed, "network"), family_name(options.family));
  if (result.complete) return fmt::format("{}: proved to be all of {}.\n", head, whole);
  if (!result.optimal && !options.force_weight)
    return head + ": the best found so far, not proved best or minimal.\n";
  if (!result.cut || result.cancelled) return fmt::format("{}: not proved to be all of {}.\n", head, whole);
  if (options.selection == Selection::diverse)
    return fmt::format("{}: a diverse choice from {}.\n", head, whole);
  if (options.selection == Selection::sample)
    return fmt::format("{}: drawn uniformly from {}.\n", head,
                       result.census && result.census->exact ? whole : "the networks counted");
  return fmt::format(
      "{}: the list is cut at {}.{}\n", head, options.limit,
      options.count ? "" : " --limit 0 lists all, --count counts them, and --diverse N shows their variety.");
}

std::string identify_summary(const Problem& problem, const IdentifyOptions& options,
                             const Identification& result) {
  std::string text;
  if (result.cancelled) text += fmt::format("Stopped by {}.\n", stop_cause());
  text += weight_summary(problem, options, result);
  if (result.census)
    text += fmt::format("The family has {} {} networks.\n", result.census->exact ? "exactly" : "at least",
                        result.census->networks.str());
  if (const auto& tally = result.true_positives)
    text += fmt::format("{} solution(s) for the over-approximation\n", tally->checked) +
            rate_line(result.networks.size(), tally->checked, tally->undecided);
  text += list_summary(options, result);
  if (result.undecided)
    text += fmt::format("{} ran past --max-states or --max-memory; raise them to prove more.\n",
                        counted(result.undecided, "check"));
  if (!result.complete && result.networks.size() > 1)
    text += fmt::format("Two of them differ in {:.1f} terms on average.\n", mean_distance(result.networks));
  if (!result.networks.empty()) text += network_summary(result.networks, problem.pkn);
  if (result.census && options.count) text += frequencies_summary(*result.census, problem.pkn);
  return text;
}

std::string statistics_summary(const Statistics& statistics) {
  std::string text = "\nSearch statistics:\n";
  for (const auto& [name, count] : statistics.counters) text += fmt::format("  {:>14}    {}\n", count, name);
  for (const auto& [phase, seconds] : statistics.seconds)
    text += fmt::format("  {:>14.6f} s  {}\n", seconds, phase);
  return text;
}

std::string census_csv(const Census& census, const Pkn& pkn) {
  std::string text = "kind,name,networks,frequency,exact\n";
  for (const bool edges : {true, false})
    for (const auto& [name, count] : by_use(edges ? census.edges : census.terms, pkn))
      text += fmt::format("{},{},{},{},{:d}\n", edges ? "edge" : "term", csv_cell(name), count.str(),
                          share(count, census.networks), census.exact);
  return text;
}

double share(const BigCount& part, const BigCount& whole) {
  if (whole == 0) return 0;
  const std::size_t surplus_bits = std::max<std::size_t>(msb(whole), 960) - 960;
  return BigCount(part >> surplus_bits).convert_to<double>() /
         BigCount(whole >> surplus_bits).convert_to<double>();
}

double mean_distance(const Family& networks) {
  if (networks.size() < 2) return 0;
  std::vector<std::size_t> uses(networks.terms().size());
  for (std::size_t i = 0; i < networks.size(); ++i)
    for (const TermId id : networks.row(i)) ++uses[id];
  const auto count = static_cast<double>(networks.size());
  double differing = 0;
  for (const std::size_t with : uses)
    differing += static_cast<double>(with) * static_cast<double>(networks.size() - with);
  return differing / (count * (count - 1) / 2);
}

}  // namespace boolfit::cli
