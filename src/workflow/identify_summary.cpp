#include <fmt/core.h>

#include <algorithm>

#include "boolfit/analysis/ensemble.hpp"
#include "boolfit/analysis/forward_run.hpp"
#include "boolfit/workflow/identify.hpp"
#include "boolfit/workflow/spelling.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/evidence.hpp"
#include "workflow/figures.hpp"
#include "workflow/options.hpp"

namespace boolfit::workflow {
namespace {

constexpr std::size_t most_summary_lines = 40;

std::string score_summary(const IdentifyRequest& request, const IdentifyResult& result) {
  const Identification& found = result.found;
  const char* measure = result.size_price ? "score" : "weight";
  if (!found.score)
    return found.bound ? fmt::format("No network has a {} below {}.\n", measure, found.bound) : "";
  std::string status = request.candidates ? "proved least among the given networks" : "proved least";
  if (request.force_weight) {
    status = "as forced";
  } else if (!found.optimal) {
    status = found.bound < *found.score ? fmt::format("not proved least: none is below {}, a gap of {}",
                                                      found.bound, gap(*found.score, found.bound))
                                        : status + "; the size is not";
  }
  std::string text =
      fmt::format("{} {} under the {} semantics ({})", result.size_price ? "Score" : "Weight", *found.score,
                  spelling(request.true_positives ? Semantics::permissive : result.semantics), status);
  if (result.size_price && found.weight && !request.force_weight)
    text +=
        fmt::format(": weight {} for misfit, and {} for size", *found.weight, *found.score - *found.weight);
  text += ".\n";
  if (!found.weighed)
    text += "The best network may fit better than that, since the run ended before it was weighed exactly.\n";
  if (request.weight_tolerance)
    text += fmt::format("Networks up to {} {} count as fitting.\n", measure,
                        *found.score + request.weight_tolerance);
  const Dataset& data = result.inputs.problem.data;
  if (found.rmse && !data.experiments.empty())
    text += fmt::format("RMSE {:.4f}; the least possible for Boolean values is {:.4f}.\n", *found.rmse,
                        least_rmse(data, result.factor));
  return text;
}

const char* why_empty(const IdentifyRequest& request, const IdentifyResult& result) {
  if (request.force_weight || request.weight_tolerance) return "it needs no rule to fit as well as was asked";
  if (!result.found.optimal) return "the search ended before it found a better one";
  if (result.found.weight == 0) return "nothing in the data needs explaining";
  if (request.candidates) return "none of the others given does better";
  return result.size_price ? "no rules that the PKN allows fit better by more than their price"
                           : "no rules that the PKN allows fit better";
}

std::string network_summary(const IdentifyRequest& request, const IdentifyResult& result) {
  const Family& networks = result.found.networks;
  const Pkn& pkn = result.inputs.problem.pkn;
  const Network network = networks.network(0);
  const char* title = networks.size() == 1 ? "The network" : "The first network";
  if (!network.size()) return fmt::format("\n{} is empty: {}.\n", title, why_empty(request, result));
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

std::string forward_summary(const IdentifyResult& result) {
  const Problem& problem = result.inputs.problem;
  const ForwardRun run =
      run_forward(problem, result.found.networks.network(0), result.resting_state, result.factor);
  if (!run.series) return "";
  std::string text = fmt::format(
      "Run forward, it ends as measured in {} of {} series (one readout in one experiment){}.\n", run.matched,
      run.series, run.open ? fmt::format(", and may end either way in {}", run.open) : "");
  if (run.changes)
    text +=
        fmt::format("It can make {} of the {} measured.\n", run.changes_made, counted(run.changes, "change"));
  if (!run.idle_stimuli.empty())
    text += fmt::format("Stimuli that it leaves without effect: {}.\n",
                        listing(names_of(run.idle_stimuli, problem.pkn), 40));
  if (!run.idle_inhibitors.empty())
    text += fmt::format("Inhibitors that it leaves without effect: {}.\n",
                        listing(names_of(run.idle_inhibitors, problem.pkn), 40));
  return text;
}

std::string list_summary(const IdentifyRequest& request, const IdentifyResult& result) {
  const Identification& found = result.found;
  const std::size_t listed = found.networks.size();
  const bool part = request.shard && request.shard->count > 1;
  const char* whole = part ? "this part of the family" : "the family";
  if (!listed && !(found.true_positives && found.true_positives->checked)) {
    if (!found.complete) return "No network was found, but there may be some.\n";
    return part ? "This part of the family is empty.\n" : "No network meets the constraints.\n";
  }
  const std::string head =
      fmt::format("{} listed (--family {})", counted(listed, "network"), spelling(request.family));
  if (found.complete) return fmt::format("{}: proved to be all of {}.\n", head, whole);
  if (!found.optimal && !request.force_weight)
    return head + ": the best found so far, not proved best or minimal.\n";
  if (result.minimal == false && !found.cut)
    return fmt::format("{}: not proved minimal, nor to be all of {}.\n", head, whole);
  if (!found.cut || found.cancelled || found.out_of_effort)
    return fmt::format("{}: not proved to be all of {}.\n", head, whole);
  if (request.diverse) return fmt::format("{}: a diverse choice from {}.\n", head, whole);
  if (request.sample)
    return fmt::format("{}: drawn uniformly from {}.\n", head,
                       found.census && found.census->exact ? whole : "the networks counted");
  if (!result.limit || (listed < result.limit && !request.true_positives))
    return fmt::format("{}: the list is cut, since more would not fit in --max-memory.\n", head);
  // Only advice that goes with the options already given.
  std::string advice;
  if (!found.census) {
    advice = request.true_positives ? " A higher --limit checks more."
             : part ? " To merge the parts, list all with --limit 0 or count them with --count."
                    : " --count counts them, and --diverse N in place of --limit shows their variety.";
  }
  return fmt::format("{}: the list is cut at {}.{}\n", head, result.limit, advice);
}

std::string evidence_summary(const IdentifyRequest& request, const IdentifyResult& result) {
  std::string text;
  if (result.certified)
    text += fmt::format("{} certifies {} of {}.\n", request.evidence.witness_path, *result.certified,
                        counted(result.found.networks.size(), "network"));
  if (result.suspects) text += suspects_summary(*result.suspects, result.inputs.problem);
  return text.empty() ? text : '\n' + text;
}

std::string closing(const IdentifyRequest& request, const IdentifyResult& result) {
  std::string text = "\n";
  if (result.found.weight > 0 && result.found.optimal && !result.suspects && !request.force_weight)
    text += "The best networks contradict some measurements; --errors FILE lists them.\n";
  if (!result.edges_path.empty())
    text += fmt::format("{} has the use of the uncompressed PKN's edges.\n", result.edges_path);
  if (!request.report_path.empty()) text += fmt::format("The report is {}.\n", request.report_path);
  if (!request.networks_path.empty())
    return text + fmt::format("Wrote {} in {:.3f} s.\n", request.networks_path, result.seconds);
  return text + fmt::format("Took {:.3f} s. To save the networks, name a file after DATA.\n", result.seconds);
}

}  // namespace

std::string summary(const IdentifyRequest& request, const IdentifyResult& result) {
  const Identification& found = result.found;
  const Problem& problem = result.inputs.problem;
  std::string text = price_line(result) + '\n';
  if (result.dropped && *result.dropped > 0)
    text += fmt::format("Left out as repeated, not admissible or against a constraint: {} of those given.\n",
                        counted(*result.dropped, "network"));
  if (found.out_of_effort)
    text +=
        "The search ended when more work was unlikely to change the answer. --time-limit 0 goes on to the "
        "proof.\n";
  text += stop_line(result.stop) + score_summary(request, result);
  if (found.census)
    text += fmt::format("The family has {} {} networks.\n", found.census->exact ? "exactly" : "at least",
                        found.census->networks.str());
  if (const auto& tally = found.true_positives)
    text += fmt::format("{} solution(s) for the over-approximation\n", tally->checked) +
            rate_line(found.networks.size(), tally->checked, tally->undecided);
  text += list_summary(request, result);
  if (found.undecided)
    text += fmt::format("{} ran past --max-states or --max-memory; raise them to prove more.\n",
                        counted(found.undecided, "check"));
  if (!found.complete && found.networks.size() > 1)
    text += fmt::format("Two of them differ in {:.1f} terms on average.\n", mean_distance(found.networks));
  if (!found.networks.empty()) text += network_summary(request, result);
  if (result.resting_state) {
    const auto on = unmeasured_nodes_on(problem, found.networks.network(0), *result.resting_state);
    if (on)
      text +=
          fmt::format("Unmeasured nodes that are on at rest: {}.\n", on->empty() ? "none" : listing(*on, 40));
  }
  if (!found.networks.empty()) text += forward_summary(result);
  if (found.census && (request.count || !request.frequencies_path.empty()))
    text += census_summary(*found.census, problem.pkn);
  return text + evidence_summary(request, result) + closing(request, result);
}

std::string shortfall(const IdentifyRequest& request, const IdentifyResult& result) {
  const Identification& found = result.found;
  const bool on_request =
      found.cut && result.limit != IdentifyOptions().limit && !found.cancelled && !found.undecided;
  return found.complete || on_request ? "" : list_summary(request, result);
}

std::string summary(const Statistics& statistics) {
  std::string text = "\nSearch statistics:\n";
  for (const auto& [name, count] : statistics.counters) text += fmt::format("  {:>14}    {}\n", count, name);
  for (const auto& [phase, seconds] : statistics.seconds)
    text += fmt::format("  {:>14.6f} s  {}\n", seconds, phase);
  return text;
}

}  // namespace boolfit::workflow
