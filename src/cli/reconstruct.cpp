#include "boolfit/workflow/reconstruct.hpp"

#include <fmt/core.h>

#include <charconv>

#include "arguments.hpp"
#include "boolfit/io/table.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

/// Each item is an order, or a range such as `1-6`.
std::vector<int> parse_orders(const std::vector<std::string>& items) {
  std::vector<int> orders;
  for (const std::string& item : items) {
    int first = 0;
    const char *const end = item.data() + item.size(), *at = std::from_chars(item.data(), end, first).ptr;
    int last = first;
    if (*at == '-' && at + 1 != end) at = std::from_chars(at + 1, end, last).ptr;
    if (at != end || first < 1 || last < first || last > max_order)
      throw InputError(fmt::format("--order takes whole numbers from 1 to {}, not '{}'", max_order, item));
    for (int order = first; order <= last; ++order) orders.push_back(order);
  }
  return orders;
}

/// One whole number is a count; anything else, the times to cut at.
void parse_segments(const std::vector<std::string>& items, workflow::LassoRequest& lasso) {
  for (const std::string& item : items) {
    const std::optional<double> number = parse_number(item);
    if (!number) throw InputError("--segments takes a count or the times to cut at, not '" + item + "'");
    if (items.size() == 1 && item.find_first_not_of("0123456789") == item.npos)
      lasso.segments = static_cast<std::uint64_t>(std::min<double>(*number, max_segments + 1));
    else
      lasso.cuts.push_back(*number);
  }
}

class ReconstructCommand : public Command {
 public:
  void declare(Parser& parser) override {
    SeriesOptions& reading = request_.reading;
    workflow::LassoRequest& lasso = request_.lasso;
    parser.add("SERIES", paths_, "Tables with a variable a column or a row, long tables, or MIDAS files")
        .required();
    parser.add("-o,--output", request_.ranking_path, "The ranked edges (default: the standard output)");
    parser.add("--inputs", reading.inputs, "Variables that act on the others and need no explanation");
    parser.add("--ignore", reading.ignored, "Variables or columns to leave out");
    parser.add("--time", reading.time_column, "The time column, or none (default: found by its name)");
    parser.add("--series-length", reading.series_length,
               "Rows of each stacked series; 0: until time goes back");
    parser.add("--perturbed-for", reading.perturbed_steps,
               "Something unknown acts on this many first steps of each series");
    parser.add("--cell-line", reading.cell_line, "Use only this cell line");
    parser.add("--rename", request_.renames, "DRUG=A+B: the treatment DRUG inhibits the variables A and B");
    parser.input("--prior", request_.prior, "Known or suspected edges, as SIF or a table with weights");
    parser.add("--relation", request_.relations, "WORD=1, -1 or 0: a relation in the prior's SIF file");
    parser.add("--pkn", request_.pkn_path, "Write the selected signed edges as SIF, for identify");
    parser.add("--min-score", request_.min_score,
               "Select the edges of at least this score (default: the method's choice)");
    parser.add("--midas", request_.midas_path, "Write the series scaled to [0, 1] as MIDAS, for identify");
    parser.input("--truth", request_.truth, "Score the ranking against these known edges");
    parser.add("--curves", request_.curves_path,
               "Where the SVG of both curves goes (default: beside the output)");
    parser.choice("--method", request_.method,
                  "Averaging over kinetic models (the default), or the group lasso of Yue et al.");
    parser.add("--effort", request_.effort, "Averaging: weigh this many times as many models");
    parser.add("--seed", request_.seed, "Averaging: the same seed gives the same ranking");
    parser.add("--order", orders_, "Lasso: the ARX orders, such as 3, 1,2,4 or 1-6 (default: 1,2)");
    parser.add("--segments", segments_,
               "Lasso: how many equal segments, or the times to cut at: 24.0 or 0,24");
    parser.add("--lambda1", lasso.lambda1,
               "Lasso: the penalty on a source in one segment (default: chosen by BIC)");
    parser.add("--lambda2", lasso.lambda2, "Lasso: the penalty on a source in all segments together");
    parser.add("--reweight", lasso.reweightings, "Lasso: rounds of iterative reweighting (default: 2)");
    parser.choice("--solver", lasso.solver,
                  "Lasso: coordinate descent (the default), ADMM or accelerated proximal gradient");
    parser.flag("--literal", lasso.literal, "Lasso: the paper's equation 16 on the values as they are");
    parser.add("--segment-networks", lasso.segments_path,
               "Lasso: where each segment's network goes (default: beside the output)");
    parser.add("--threads", request_.threads, "0: all cores");
    declare_time_limit(parser, request_.time_limit);
    parser.add("--max-memory", request_.max_memory_mb,
               "Refuse data that would need more megabytes; 0: no limit");
    parser.flag("-q,--quiet", terminal_.quiet, "Print no progress and no summary");
  }

  ExitStatus run() override {
    request_.series.assign(paths_.begin(), paths_.end());
    request_.lasso.orders = parse_orders(orders_);
    parse_segments(segments_, request_.lasso);
    if (request_.ranking_path.empty()) request_.ranking_path = "-";
    terminal_.input_summary = Terminal::InputSummary::hidden;
    const auto result = workflow::reconstruct(
        request_, terminal_.monitor({request_.ranking_path, request_.pkn_path, request_.midas_path,
                                     request_.curves_path, request_.lasso.segments_path}));
    if (terminal_.talks()) terminal_.print(summary(result));
    return status_of(result.stop);
  }

 private:
  workflow::ReconstructRequest request_;
  std::vector<std::string> paths_, orders_, segments_;
  Terminal terminal_;
};

const bool reconstruct_registered = register_command<ReconstructCommand>(
    "reconstruct", "Rank the edges of a network from continuous time series, with no PKN",
    "boolfit reconstruct series.csv --inputs light --output edges.tsv --pkn pkn.sif --midas data.csv");

}  // namespace
}  // namespace boolfit::cli
