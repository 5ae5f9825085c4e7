#include "boolfit/analysis/design.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/join.hpp>

#include "boolfit/io/table.hpp"
#include "boolfit/report/report.hpp"
#include "cli/stored_json.hpp"
#include "cli/study.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

/// A design, with what it takes to name its parts.
struct NamedDesign {
  const Pkn& pkn;
  const Dataset& plan;
  Design design;

  const std::string& condition(const Proposal& proposal) const {
    return plan.experiments[proposal.condition].name;
  }

  std::vector<std::string> readouts(const Proposal& proposal) const {
    return names_of(proposal.readouts, pkn);
  }

  std::string table(std::span<const Proposal> proposals) const {
    std::size_t width = 10;
    for (const Proposal& proposal : proposals) width = std::max(width, condition(proposal).size());
    std::string text = fmt::format("  {:{}}  groups   bits  left  readouts to watch\n", "experiment", width);
    for (const Proposal& proposal : proposals)
      text += fmt::format("  {:{}}  {:6}  {:5.2f}  {:>4}  {}\n", condition(proposal), width,
                          proposal.split.groups, proposal.split.bits, percent(proposal.left),
                          listing(readouts(proposal), 5));
    return text;
  }

  std::string summary() const {
    std::string text =
        fmt::format("\nPredictions for {} put {} into {}.\n", counted(plan.experiments.size(), "condition"),
                    counted(design.groups.size(), "network"), counted(design.finest.groups, "group"));
    if (design.set.empty())
      return text +
             "None of these experiments tells them apart. A larger budget (--max-stimuli, --max-inhibitors), "
             "other\n"
             "--inhibitors or --stimuli, or further readouts (--measure) may.\n";
    std::size_t useful = 0;
    while (useful < std::min<std::size_t>(design.ranking.size(), 5) &&
           design.ranking[useful].split.groups > 1)
      ++useful;
    text += "\nThe best single experiments (left: the share of networks expected to survive it):\n";
    text += table(std::span(design.ranking).first(useful));
    text += "\nProposed set; each row counts the experiments above it too:\n";
    text += table(design.set);
    if (design.set.back().split.groups == design.finest.groups)
      text += "No further experiment of these would split the groups more.\n";
    return text;
  }

  std::string ranking_csv() const {
    std::vector<std::string> places(plan.experiments.size());
    for (std::size_t i = 0; i < design.set.size(); ++i)
      places[design.set[i].condition] = std::to_string(i + 1);
    std::string csv = "condition,groups,bits,left,proposed,readouts\n";
    for (const Proposal& proposal : design.ranking)
      csv += fmt::format("{},{},{:.4f},{:.4g},{},{}\n", csv_cell(condition(proposal)), proposal.split.groups,
                         proposal.split.bits, proposal.left, places[proposal.condition],
                         csv_cell(boost::join(readouts(proposal), " ")));
    return csv;
  }

  stored::Json json(const std::vector<Proposal>& proposals) const {
    auto list = stored::Json::array();
    for (const Proposal& proposal : proposals)
      list.push_back({{"condition", condition(proposal)},
                      {"groups", proposal.split.groups},
                      {"bits", proposal.split.bits},
                      {"left", proposal.left},
                      {"readouts", readouts(proposal)}});
    return list;
  }
};

class DesignCommand : public Command {
 public:
  void declare(Parser& parser) override {
    study_.declare(parser);
    parser.add("-o,--output", output_path_, "Write the whole ranking to this CSV file");
    parser.add("--groups", groups_path_, "Write each network's group to this CSV file");
    planning_.declare(parser);
    parser.add("--set-size", set_size_, "The most experiments to propose").range(1, 1000);
  }

  ExitStatus run() override {
    return study_.run([&](Study& study) { propose(study); });
  }

 private:
  void propose(Study& study) const {
    const Dataset plan = planning_.plan(study);
    Outputs outputs(study.inputs.paths(), study_.fit.json);
    OutputFile* ranking = outputs.open(output_path_);
    OutputFile* groups = outputs.open(groups_path_);

    const Ensemble ensemble = planning_.ensemble(study);
    const NamedDesign named{study.inputs.problem.pkn, plan, design(ensemble, plan, set_size_, study.fitting)};
    if (ranking) finish(*ranking, named.ranking_csv());
    if (groups) {
      groups->write("row,group\n");
      for (std::size_t i = 0; i < ensemble.rows.size(); ++i)
        groups->write(fmt::format("{},{}\n", study_.networks.range_from + ensemble.rows[i],
                                  named.design.groups[i] + 1));
      groups->commit();
    }
    if (study_.talk()) outputs.print(study_summary(study) + named.summary());
    if (!study_.fit.json) return;
    outputs.print(stored::text({{"networks", study.networks.size()},
                                {"used", ensemble.networks.size()},
                                {"claims", study.claims},
                                {"groups", named.design.finest.groups},
                                {"set", named.json(named.design.set)},
                                {"ranking", named.json(named.design.ranking)}}) +
                  '\n');
  }

  StudyOptions study_;
  PlanningOptions planning_;
  std::string output_path_, groups_path_;
  std::uint64_t set_size_ = 3;
};

const bool design_registered = register_command<DesignCommand>(
    "design", "Rank the next experiments by how well they tell the networks apart",
    "boolfit design pkn.sif data.csv networks.csv --max-stimuli 2 --max-inhibitors 1");

}  // namespace
}  // namespace boolfit::cli
