#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "boolfit/io/midas.hpp"
#include "boolfit/io/pkn.hpp"
#include "boolfit/io/table.hpp"
#include "boolfit/model/error.hpp"
#include "boolfit/reconstruct/averaging.hpp"
#include "boolfit/reconstruct/lasso.hpp"
#include "boolfit/reconstruct/truth.hpp"
#include "io/text.hpp"
#include "terminal.hpp"
#include "workflow/outputs.hpp"

namespace boolfit::cli {
namespace {

/// The options of `--method lasso`. Each is empty unless given.
struct LassoArguments {
  void declare(Parser& parser) {
    parser.add("--order", orders, "Lasso: the ARX orders, such as 3, 1,2,4 or 1-6 (default: 1,2)");
    parser.add("--segments", segments,
               "Lasso: how many equal segments, or the times to cut at: 24.0 or 0,24");
    parser.add("--lambda1", lambda1, "Lasso: the penalty on a source in one segment (default: chosen by BIC)")
        .range(0, 1e300);
    parser.add("--lambda2", lambda2, "Lasso: the penalty on a source in all segments together")
        .range(0, 1e300);
    parser.add("--reweight", reweightings, "Lasso: rounds of iterative reweighting (default: 2)")
        .range(0, 100);
    parser
        .add("--solver", solver,
             "Lasso: coordinate descent (the default), ADMM or accelerated proximal gradient")
        .choices({"cd", "admm", "apg"});
    parser.flag("--literal", literal, "Lasso: the paper's equation 16 on the values as they are");
    parser.add("--segment-networks", segments_path,
               "Lasso: where each segment's network goes (default: beside the output)");
  }

  bool any_given() const {
    return !orders.empty() || !segments.empty() || lambda1 || lambda2 || reweightings || !solver.empty() ||
           literal || !segments_path.empty();
  }

  LassoOptions options() const {
    LassoOptions result;
    if (!orders.empty()) result.orders = parse_orders();
    if (!segments.empty()) parse_segments(result);
    if (lambda1 || lambda2) result.lambdas = Lambdas{lambda1.value_or(0), lambda2.value_or(0)};
    if (reweightings) result.reweightings = static_cast<int>(*reweightings);
    if (solver == "admm") result.solver = LassoSolver::admm;
    if (solver == "apg") result.solver = LassoSolver::proximal_gradient;
    result.literal = literal;
    return result;
  }

  std::vector<int> parse_orders() const {
    std::vector<int> list;
    for (const std::string& item : orders) {
      const std::vector<std::string_view> ends = split(item, '-');
      const double first = parse_number(ends.front()).value_or(0),
                   last = parse_number(ends.back()).value_or(0);
      if (ends.size() > 2 || first < 1 || last < first || last > max_order || first != std::floor(first) ||
          last != std::floor(last))
        throw InputError(
            fmt::format("--order takes whole numbers from 1 to {}, not {}", max_order, quote(item)));
      for (int order = static_cast<int>(first); order <= last; ++order) list.push_back(order);
    }
    return list;
  }

  void parse_segments(LassoOptions& result) const {
    for (const std::string_view item : split(segments, ',')) {
      const std::optional<double> time = parse_number(item);
      if (!time) throw InputError("--segments takes a count or the times to cut at, not " + quote(item));
      result.cuts.push_back(*time);
    }
    if (segments.find_first_not_of("0123456789") != segments.npos) return;
    result.segments = static_cast<std::size_t>(std::min<double>(result.cuts.front(), max_segments + 1));
    result.cuts.clear();
  }

  std::vector<std::string> orders;
  std::string segments, solver, segments_path;
  std::optional<double> lambda1, lambda2;
  std::optional<std::uint64_t> reweightings;
  bool literal = false;
};

class Reconstruct : public Command {
 public:
  void declare(Parser& parser) override {
    parser.add("SERIES", paths_, "Tables with a variable a column and a sample a row, or MIDAS files")
        .required();
    parser.add("-o,--output", output_path_, "The ranked edges; - is the standard output");
    parser.add("--inputs", reading_.inputs, "Variables that act on the others and need no explanation");
    parser.add("--ignore", reading_.ignored, "Columns to leave out");
    parser.add("--time", reading_.time_column, "The time column, or none (default: found by its name)");
    parser
        .add("--series-length", series_length_, "Rows of each stacked series (default: until time goes back)")
        .range(2, 1e9);
    parser
        .add("--perturbed-for", perturbed_steps_,
             "Something unknown acts on this many first steps of each series")
        .range(0, 1e9);
    parser.add("--cell-line", reading_.cell_line, "The cell line to take from a MIDAS file");
    parser.add("--pkn", pkn_path_, "Write the selected signed edges as SIF, for identify");
    parser
        .add("--min-score", min_score_,
             "Select the edges of at least this score (default: the method's choice)")
        .range(0, 1);
    parser.add("--midas", midas_path_, "Write the series scaled to [0, 1] as MIDAS, for identify");
    const Option truth = parser.add("--truth", truth_path_, "Score the ranking against these known edges");
    parser.add("--curves", curves_path_, "Where the SVG of both curves goes (default: beside the output)")
        .needs(truth);
    parser.add("--method", method_, "Averaging over kinetic models, or the group lasso of Yue et al.")
        .choices({"averaging", "lasso"});
    parser.add("--effort", averaging_.effort, "Averaging: sample this many times as long").range(0.01, 1000);
    parser.add("--seed", averaging_.seed, "Averaging: the same seed gives the same ranking");
    lasso_.declare(parser);
    parser.add("--threads", threads_, "0: all cores").range(0, 1024);
    parser.flag("-q,--quiet", quiet_, "Show no progress");
  }

  ExitStatus run() override {
    if (method_ != "lasso" && lasso_.any_given())
      throw InputError(
          "orders, segments, lambdas, solvers and reweighting belong to --method lasso; add that");
    const LassoOptions lasso = lasso_.options();
    std::vector<std::string> inputs = paths_;
    inputs.push_back(truth_path_);
    terminal_.quiet = quiet_;
    monitor_ = terminal_.monitor({output_path_.empty() ? std::string_view("-") : output_path_, pkn_path_,
                                  midas_path_, curves_path_, lasso_.segments_path});
    workflow::Outputs outputs(inputs);
    OutputFile* edges = outputs.open(output_path_.empty() ? "-" : output_path_);
    OutputFile* pkn = outputs.open(pkn_path_);
    OutputFile* midas = outputs.open(midas_path_);
    OutputFile* curves = outputs.open(curves_path_);
    OutputFile* segments = outputs.open(lasso_.segments_path);
    if (!curves && !truth_path_.empty()) curves = outputs.open_beside(edges, ".svg");
    if (!segments && (lasso.segments > 1 || !lasso.cuts.empty()))
      segments = outputs.open_beside(edges, ".segments.tsv");

    const TimeCourses data = load();
    const std::optional<Truth> truth =
        truth_path_.empty() ? std::nullopt
                            : std::optional(read_truth(read_source(truth_path_), data, summary_));
    Ranking ranking = rank(data, lasso, segments);
    if (min_score_)
      for (RankedEdge& edge : ranking) edge.selected = edge.score >= static_cast<float>(*min_score_);
    summary_.push_back(fmt::format("Ranked {} and selected {}", counted(ranking.size(), "pair"),
                                   std::ranges::count(ranking, true, &RankedEdge::selected)));

    write_ranking(*edges, ranking, data);
    const Pkn network = selected_pkn(ranking, data);
    if (pkn) pkn->write(sif_text(network));
    if (midas) write_midas(*midas, data, network);
    if (truth) score(ranking, *truth, curves);
    for (OutputFile* file : {edges, segments, pkn, midas, curves}) {
      if (file) file->commit();
      if (file && !file->is_stream()) summary_.push_back("Wrote " + file->path());
    }
    for (const std::string& line : summary_) terminal_.print(line + "\n");
    return success;
  }

 private:
  TimeCourses load() {
    std::vector<Source> sources;
    sources.reserve(paths_.size());
    for (const std::string& path : paths_) sources.push_back(read_source(path));
    reading_.series_length = series_length_.value_or(0);
    reading_.perturbed_steps = perturbed_steps_;
    TimeCourses data = read_time_courses(sources, reading_, summary_);
    const std::size_t inputs = std::ranges::count(data.variables, true, &Variable::is_input);
    summary_.insert(
        summary_.begin(),
        fmt::format("{} and {}: {} in {} series", counted(data.variables.size() - inputs, "variable"),
                    counted(inputs, "input"), counted(data.sample_count(), "sample"), data.series.size()));
    return data;
  }

  Ranking rank(const TimeCourses& data, LassoOptions lasso, OutputFile* segments) {
    averaging_.threads = lasso.threads = threads_;
    averaging_.progress = lasso.progress = [&](double share) {
      if (monitor_.progress) monitor_.progress({fmt::format("{:.0f}% of the models fitted", 100 * share)});
    };
    if (method_ != "lasso") return rank_by_averaging(data, averaging_);
    LassoResult result = rank_by_lasso(data, lasso);
    if (result.logarithmic) summary_.emplace_back("The noise grows with the level, so logarithms are fitted");
    if (result.unconverged)
      summary_.push_back(counted(result.unconverged, "fit") +
                         " stopped at the solver's limit, short of the optimum");
    for (std::size_t k = 0; result.segments.size() > 1 && k < result.segments.size(); ++k)
      summary_.push_back(fmt::format("Segment {}: {}", k + 1, counted(result.segments[k].size(), "edge")));
    if (segments) write_segments(*segments, result.segments, data);
    return std::move(result.ranking);
  }

  void write_midas(OutputFile& file, const TimeCourses& data, const Pkn& network) {
    const ScaledData scaled = scale_for_identify(data);
    file.write(midas_text(scaled.data, network));
    if (!scaled.control_nodes.empty())
      summary_.push_back(
          "Inputs that vary are written as readouts; name them to identify with --control-nodes: " +
          listing(scaled.control_nodes));
    if (scaled.has_replicates)
      summary_.emplace_back("Some series share their treatments; give identify --replicates separate");
  }

  void score(const Ranking& ranking, const Truth& truth, OutputFile* curves) {
    const Accuracy accuracy = measure_accuracy(ranking, truth);
    summary_.push_back(fmt::format("AUROC {:.3f}, average precision {:.3f}, for {} among {} pairs",
                                   accuracy.auroc, accuracy.average_precision,
                                   counted(accuracy.positives, "true edge"),
                                   accuracy.positives + accuracy.negatives));
    if (curves) curves->write(curves_svg(accuracy));
  }

  std::vector<std::string> paths_;
  std::string output_path_ = "-", pkn_path_, midas_path_, truth_path_, curves_path_, method_ = "averaging";
  SeriesOptions reading_;
  std::optional<std::uint64_t> series_length_;
  std::uint64_t perturbed_steps_ = 0;
  std::optional<double> min_score_;
  AveragingOptions averaging_;
  LassoArguments lasso_;
  unsigned threads_ = 0;
  bool quiet_ = false;
  Notes summary_;
  Terminal terminal_;
  workflow::Monitor monitor_;
};

const bool reconstruct_registered = register_command<Reconstruct>(
    "reconstruct", "Rank the edges of a network from continuous time series, with no PKN",
    "boolfit reconstruct series.csv --inputs light --output edges.tsv --pkn pkn.sif --midas data.csv");

}  // namespace
}  // namespace boolfit::cli
