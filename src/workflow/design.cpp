#include "boolfit/workflow/design.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/join.hpp>

#include "boolfit/io/table.hpp"
#include "boolfit/report/report.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/json.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/study.hpp"

namespace boolfit::workflow {
namespace {

/// A design, with what it takes to name its parts.
struct NamedDesign {
  explicit NamedDesign(const DesignResult& result)
      : pkn(result.inputs.problem.pkn), plan(result.plan), design(result.design), rivals(result.rivals) {}

  const Pkn& pkn;
  const Dataset& plan;
  const Design& design;
  std::size_t rivals;

  const std::string& condition(const Proposal& proposal) const {
    return plan.experiments[proposal.condition].name;
  }

  std::vector<std::string> readouts(const Proposal& proposal) const {
    return names_of(proposal.readouts, pkn);
  }

  std::string table(std::span<const Proposal> proposals) const {
    std::size_t width = 10;
    for (const Proposal& proposal : proposals) width = std::max(width, condition(proposal).size());
    std::string text =
        fmt::format("  {:{}}  doubt  groups   bits  left  readouts to watch\n", "experiment", width);
    for (const Proposal& proposal : proposals)
      text += fmt::format("  {:{}}  {:>5}  {:6}  {:5.2f}  {:>4}  {}\n", condition(proposal), width,
                          percent(proposal.doubt), proposal.split.groups, proposal.split.bits,
                          percent(proposal.left), listing(readouts(proposal), 5));
    return text;
  }

  std::string summary() const {
    std::string text =
        fmt::format("\nPredictions for {} put {} into {}.\n", counted(plan.experiments.size(), "condition"),
                    counted(design.groups.size(), "network"), counted(design.finest.groups, "group"));
    if (rivals)
      text += fmt::format("Resampling leaves {} plausible too, some of them alike.\n",
                          counted(rivals, "nearby network"));
    if (design.set.empty())
      return text +
             "None of these experiments tells them apart. A larger budget (--max-stimuli, --max-inhibitors), "
             "other\n"
             "--inhibitors or --stimuli, or further readouts (--measure) may.\n";
    std::size_t useful = 0;
    while (useful < std::min<std::size_t>(design.ranking.size(), 5) &&
           !design.ranking[useful].readouts.empty())
      ++useful;
    text +=
        "\ndoubt: how much of the disagreement among all these networks is expected to remain.\n"
        "groups, bits, left: how the listed networks divide, and the share expected to survive.\n"
        "\nThe best single experiments:\n";
    text += table(std::span(design.ranking).first(useful));
    text += "\nProposed set; each row counts the experiments above it too:\n";
    text += table(design.set);
    if (design.finest.groups > 1 && design.set.back().split.groups == design.finest.groups)
      text += "No further experiment of these would split the groups more.\n";
    return text;
  }

  std::string ranking_csv() const {
    std::vector<std::string> places(plan.experiments.size());
    for (std::size_t i = 0; i < design.set.size(); ++i)
      places[design.set[i].condition] = std::to_string(i + 1);
    std::string csv = "condition,groups,bits,left,proposed,readouts,doubt\n";
    for (const Proposal& proposal : design.ranking)
      csv +=
          fmt::format("{},{},{:.4f},{:.4g},{},{},{:.4g}\n", csv_cell(condition(proposal)),
                      proposal.split.groups, proposal.split.bits, proposal.left, places[proposal.condition],
                      csv_cell(boost::join(readouts(proposal), " ")), proposal.doubt);
    return csv;
  }

  Json json(const std::vector<Proposal>& proposals) const {
    auto list = Json::array();
    for (const Proposal& proposal : proposals)
      list.push_back({{"condition", condition(proposal)},
                      {"groups", proposal.split.groups},
                      {"bits", proposal.split.bits},
                      {"left", proposal.left},
                      {"doubt", proposal.doubt},
                      {"readouts", readouts(proposal)}});
    return list;
  }
};

}  // namespace

DesignResult design(const DesignRequest& request, const Monitor& monitor) {
  check_plan(request.plan);
  check_range("--set-size", request.set_size, 1, 1000);
  Job job(monitor, request.limits.time_limit);
  DesignResult result;
  ForecastOptions options{load_study(request, result, job).options};
  options.progress = kinetics_progress(job);
  result.plan = make_plan(request.plan, result.inputs);
  Outputs outputs(result.inputs.paths());
  OutputFile* ranking = outputs.open(request.ranking_path);
  OutputFile* groups = outputs.open(request.groups_path);
  job.start(result.inputs.summary);

  const Ensemble ensemble = draw_ensemble(request.plan, result, options, job);
  for (const std::size_t row : ensemble.rows) result.rows.push_back(request.networks.range.from + row);
  const Ensemble rivals = plausible_rivals(result.inputs.problem, ensemble, options);
  result.rivals = rivals.networks.size();
  job.report({"comparing the networks' predictions"});
  result.design = boolfit::design(ensemble, rivals, result.plan, request.set_size, options);

  if (ranking) ranking->write(NamedDesign(result).ranking_csv());
  if (groups) {
    groups->write("row,group\n");
    for (std::size_t i = 0; i < result.rows.size(); ++i)
      groups->write(fmt::format("{},{}\n", result.rows[i], result.design.groups[i] + 1));
  }
  commit_together({ranking, groups});
  result.seconds = job.seconds();
  return result;
}

std::string summary(const DesignResult& result) {
  return study_summary(result) + NamedDesign(result).summary();
}

std::string json(const DesignResult& result) {
  const NamedDesign named(result);
  return json_text({{"networks", result.networks.size()},
                    {"used", result.rows.size()},
                    {"rivals", result.rivals},
                    {"claims", result.claims},
                    {"groups", result.design.finest.groups},
                    {"set", named.json(result.design.set)},
                    {"ranking", named.json(result.design.ranking)}}) +
         '\n';
}

}  // namespace boolfit::workflow
