#include "boolfit/workflow/reconstruct.hpp"

#include <fmt/core.h>

#include <cmath>

#include "boolfit/reconstruct/averaging.hpp"
#include "io/text.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"

namespace boolfit::workflow {
namespace {

void check_reconstruction(const ReconstructRequest& request) {
  if (request.series.empty() && !request.value) throw OptionError("no series are given");
  check_exclusive("series in memory", request.value.has_value(), "their files", !request.series.empty());
  if (request.method != ReconstructionMethod::lasso && request.lasso != LassoRequest())
    throw InputError(
        "orders, segments, lambdas, solvers and reweighting belong to --method lasso; add that, or "
        "leave them out for the default method, which is the more accurate");
  check_exclusive("series in memory", request.value.has_value(), "--rename", !request.renames.empty());
  check_exclusive("--prior", static_cast<bool>(request.prior), "--method lasso",
                  request.method == ReconstructionMethod::lasso);
  if (!request.relations.empty() && !request.prior) throw OptionError("--relation requires --prior");
  if (!request.curves_path.empty() && !request.truth) throw OptionError("--curves requires --truth");
  check_exclusive("a count of segments", request.lasso.segments.has_value(), "times to cut at",
                  !request.lasso.cuts.empty());
  if (request.reading.series_length) check_range("--series-length", request.reading.series_length, 2, 1e9);
  check_range("--perturbed-for", request.reading.perturbed_steps, 0, 1e9);
  check_range("--effort", request.effort, 0.01, 1000);
  check_range("--min-score", request.min_score, 0, 1);
  check_range("--lambda1", request.lasso.lambda1, 0, 1e300);
  check_range("--lambda2", request.lasso.lambda2, 0, 1e300);
  check_range("--reweight", request.lasso.reweightings, 0, 100);
  check_range("--threads", request.threads, 0, 1024);
  check_range("--max-memory", request.max_memory_mb, 0, 1e9);
}

TimeCourses load_series(const ReconstructRequest& request, Notes& notes) {
  TimeCourses data;
  if (request.value) {
    check_time_courses(data = *request.value);
  } else {
    std::vector<Source> sources;
    sources.reserve(request.series.size());
    for (const Input& input : request.series) sources.push_back(*input.read());
    ReadingOptions renaming;
    renaming.renames = request.renames;
    SeriesOptions reading = request.reading;
    reading.drug_targets.merge(midas_options(renaming, MidasOptions().factor).renames);
    data = read_time_courses(sources, reading, notes);
  }
  const std::size_t inputs = std::ranges::count(data.variables, true, &Variable::is_input);
  notes.insert(
      notes.begin(),
      fmt::format("{} and {}: {} in {} series", counted(data.variables.size() - inputs, "variable"),
                  counted(inputs, "input"), counted(data.sample_count(), "sample"), data.series.size()));
  return data;
}

RankingControl ranking_control(const ReconstructRequest& request, Job& job) {
  const auto progress = [&job](double share) {
    if (job.report_due()) job.report({fmt::format("{:.0f}% of the models fitted", 100 * share)});
  };
  return {request.threads, progress, job.flag(), request.max_memory_mb << 20};
}

void run_lasso(const LassoRequest& request, const RankingControl& control, ReconstructResult& result) {
  LassoOptions options{control};
  if (!request.orders.empty()) options.orders = request.orders;
  options.segments = request.segments.value_or(options.segments);
  options.cuts = request.cuts;
  if (request.lambda1 || request.lambda2)
    options.lambdas = {request.lambda1.value_or(0), request.lambda2.value_or(0)};
  options.reweightings = request.reweightings.value_or(options.reweightings);
  options.solver = request.solver.value_or(options.solver);
  options.literal = request.literal;
  LassoResult fitted = rank_by_lasso(result.data, options);
  Notes& notes = result.notes;
  if (fitted.logarithmic) notes.emplace_back("The noise grows with the level, so logarithms are fitted");
  if (fitted.unconverged)
    notes.push_back(counted(fitted.unconverged, "fit") +
                    " stopped at the solver's limit, short of the optimum");
  for (std::size_t k = 0; fitted.segments.size() > 1 && k < fitted.segments.size(); ++k)
    notes.push_back(fmt::format("Segment {}: {}", k + 1, counted(fitted.segments[k].size(), "edge")));
  result.ranking = std::move(fitted.ranking);
  result.segments = std::move(fitted.segments);
}

std::string trust_line(const PriorTrust& trust) {
  const std::string agreement = fmt::format(
      "The prior agrees with the data by {:.1f} standard deviations above chance", trust.agreement);
  if (trust.log_odds == 0) return agreement + ", which is too little: it is not used";
  return fmt::format("{}: its best edges get {:.1f} times the odds of a pair that it lacks", agreement,
                     std::exp(trust.log_odds));
}

void write_scaled(OutputFile& file, ReconstructResult& result) {
  const ScaledData scaled = scale_for_identify(result.data);
  file.write(midas_text(scaled.data, result.pkn));
  if (!scaled.control_nodes.empty())
    result.notes.push_back(fmt::format(
        "Inputs that vary are written as readouts; name them to identify with --control-nodes: {}",
        listing(scaled.control_nodes, scaled.control_nodes.size())));
  if (scaled.has_replicates)
    result.notes.emplace_back("Some series share their treatments; give identify --replicates separate");
}

}  // namespace

ReconstructResult reconstruct(const ReconstructRequest& request, const Monitor& monitor) {
  check_reconstruction(request);
  Job job(monitor, request.time_limit);
  std::vector<std::string> sources{request.truth.name(), request.prior.name()};
  for (const Input& input : request.series) sources.push_back(input.name());
  Outputs outputs(sources);
  OutputFile* const edges = outputs.open(request.ranking_path);
  OutputFile* const pkn = outputs.open(request.pkn_path);
  OutputFile* const midas = outputs.open(request.midas_path);
  OutputFile* curves = outputs.open(request.curves_path);
  OutputFile* segments = outputs.open(request.lasso.segments_path);
  if (!curves && request.truth) curves = outputs.open_beside(edges, ".svg");
  if (!segments && (request.lasso.segments > 1U || !request.lasso.cuts.empty()))
    segments = outputs.open_beside(edges, ".segments.tsv");

  ReconstructResult result;
  Notes& notes = result.notes;
  const TimeCourses& data = result.data = load_series(request, notes);
  const auto truth =
      request.truth ? std::optional(read_truth(*request.truth.read(), data, notes)) : std::nullopt;
  EdgePrior prior;
  if (request.prior)
    prior = read_prior(*request.prior.read(), parse_relations(request.relations), data, notes);
  job.start(notes);
  if (request.method == ReconstructionMethod::lasso) {
    run_lasso(request.lasso, ranking_control(request, job), result);
  } else {
    PriorTrust* const trust = request.prior ? &result.trust.emplace() : nullptr;
    result.ranking = rank_by_averaging(
        data, {ranking_control(request, job), request.seed, request.effort, std::move(prior), trust});
    if (trust) notes.push_back(trust_line(*trust));
    result.stop = job.cause();
  }
  if (request.min_score)
    for (RankedEdge& edge : result.ranking)
      edge.selected = edge.score >= static_cast<float>(*request.min_score);
  result.pkn = selected_pkn(result.ranking, data);
  notes.push_back(fmt::format("Ranked {} and selected {}", counted(result.ranking.size(), "pair"),
                              std::ranges::count(result.ranking, true, &RankedEdge::selected)));

  if (edges) write_ranking(*edges, result.ranking, data);
  if (segments) write_segments(*segments, result.segments, data);
  if (pkn) pkn->write(sif_text(result.pkn));
  if (midas) write_scaled(*midas, result);
  if (truth) {
    const Accuracy& accuracy = result.accuracy.emplace(measure_accuracy(result.ranking, *truth));
    notes.push_back(fmt::format("AUROC {:.3f}, average precision {:.3f}, for {} among {} pairs",
                                accuracy.auroc, accuracy.average_precision,
                                counted(accuracy.positives, "true edge"),
                                accuracy.positives + accuracy.negatives));
    if (curves) curves->write(curves_svg(accuracy));
  }
  const std::vector<OutputFile*> files{edges, segments, pkn, midas, curves};
  commit_together(files);
  for (const OutputFile* file : files)
    if (file && !file->is_stream()) notes.push_back("Wrote " + file->path());
  return result;
}

std::string summary(const ReconstructResult& result) {
  std::string text;
  for (const std::string& note : result.notes) text += note + '\n';
  if (result.stop != Stop::none)
    text += stop_line(result.stop) + "The scores rest on fewer samples than usual.\n";
  return text;
}

}  // namespace boolfit::workflow
