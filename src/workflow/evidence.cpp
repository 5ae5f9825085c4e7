#include "workflow/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "boolfit/io/table.hpp"
#include "boolfit/report/report.hpp"
#include "io/text.hpp"
#include "workflow/certificate.hpp"

namespace boolfit::workflow {
namespace {

constexpr std::size_t widest_window = 1024;

/// Batches give progress a pulse, and bound the witnesses that wait to be written in the order of their rows.
std::size_t batch_size(const Problem& problem) {
  std::size_t values = 1;
  for (const Experiment& experiment : problem.data.experiments)
    values += experiment.points.size() * problem.pkn.size();
  return std::clamp<std::size_t>((std::size_t{64} << 20) / values, 64, 32'768);
}

}  // namespace

std::vector<Fit> weigh(const Inputs& inputs, const Family& networks, const FitOptions& options, Job& job,
                       OutputFile* certificate, std::size_t first_row) {
  std::optional<CertificateWriter> writer;
  std::vector<std::string> evidence;
  WitnessSink sink;
  const std::size_t most = batch_size(inputs.problem);
  if (certificate) {
    CertificateWriter& opened =
        writer.emplace(*certificate, inputs, options, networks.size(), std::min(most, widest_window));
    sink = [&](std::size_t i, const Witness& witness) { evidence[i] = opened.evidence(witness); };
  }

  std::vector<Fit> fits;
  while (fits.size() < networks.size() && !job.stopping()) {
    job.report({"weighing networks", {}, {}, static_cast<double>(fits.size()), networks.size()});
    std::vector<std::size_t> rows(std::min(most, networks.size() - fits.size()));
    std::iota(rows.begin(), rows.end(), fits.size());
    evidence.assign(rows.size(), {});
    const std::vector<Fit> batch = fit(inputs.problem, networks.select(rows), options, sink);
    fits.insert(fits.end(), batch.begin(), batch.end());
    for (std::size_t i = 0; writer && i < rows.size(); ++i)
      if (const auto weight = batch[i].weight; weight && !evidence[i].empty())
        writer->add(first_row + rows[i], networks.network(rows[i]), *weight, std::move(evidence[i]));
  }
  fits.resize(networks.size());
  if (writer) writer->commit();
  return fits;
}

std::vector<Judgement> judge(const Problem& problem, const Family& networks, const std::vector<Fit>& fits,
                             std::size_t first_row, bool stopped) {
  const bool needs_steady_state =
      !problem.constraints.fixpoints.empty() || starts_at_rest(problem.constraints.rest);
  std::vector<Judgement> judgements(fits.size());
  for (std::size_t i = 0; i < fits.size(); ++i) {
    const Fit& found = fits[i];
    Judgement& one = judgements[i];
    one.row = first_row + i;
    one.size = networks.network_size(i);
    one.permissive_weight = found.permissive_weight;
    one.weight = found.weight;
    one.bound = found.bound;
    if (found.true_positive()) one.verdict = Verdict::true_positive;
    if (found.false_positive()) one.verdict = Verdict::false_positive;
    if (!found.permissive_weight && !stopped && needs_steady_state) one.verdict = Verdict::no_steady_state;
    if (found.weight) one.rmse = found.rmse;
    if (!found.obstacle) continue;
    const auto [e, point] = *found.obstacle;
    const auto& [name, clamps, points] = problem.data.experiments[e];
    one.obstacle = {name, points[point].time,
                    point + 1 < points.size() ? std::optional(points[point + 1].time) : std::nullopt};
  }
  return judgements;
}

Identification search_networks(const Problem& problem, IdentifyOptions options, Job& job) {
  if (job.followed()) {
    options.progress = [&](const boolfit::Progress& now) {
      if (job.report_due()) job.report({now.phase, now.best, now.bound, now.found});
    };
  }
  return boolfit::identify(problem, options);
}

std::string suspects_csv(const Suspects& suspects, const Problem& problem) {
  std::string text = "experiment,time,readout,value,contradicted_by,reason\n";
  for (const Suspect& suspect : suspects.measurements) {
    const Experiment& experiment = problem.data.experiments[suspect.experiment];
    const char* fits = !suspects.proved ? "undecided" : suspect.always ? "all" : "some";
    text +=
        fmt::format("{},{},{},{},{},{}\n", csv_cell(experiment.name), experiment.points[suspect.point].time,
                    csv_cell(problem.pkn.name(suspect.measurement.node)), suspect.measurement.value, fits,
                    suspect.unsettled ? "unsettled" : "missed");
  }
  return text;
}

std::string suspects_summary(const Suspects& suspects, const Problem& problem) {
  constexpr std::size_t shown = 5;
  std::vector<Suspect> sorted = suspects.measurements;
  // The clearest contradictions come first.
  std::ranges::stable_sort(sorted, std::greater(), [](const Suspect& suspect) {
    return std::pair(suspect.always, std::abs(suspect.measurement.value - 0.5));
  });
  const auto certain = static_cast<std::size_t>(std::ranges::count_if(sorted, &Suspect::always));
  std::string text = fmt::format(
      "Every best fit of these networks contradicts {}{}{}.\n", counted(certain, "measurement"),
      certain < sorted.size() ? fmt::format("; some contradict {} more", sorted.size() - certain) : "",
      suspects.proved ? "" : " (not proved: some checks are undecided)");
  for (std::size_t i = 0; i < std::min(shown, sorted.size()); ++i) {
    const Suspect& suspect = sorted[i];
    const Experiment& experiment = problem.data.experiments[suspect.experiment];
    text +=
        fmt::format("  {} = {:.4g} at time {} in {} ({}): {}\n", problem.pkn.name(suspect.measurement.node),
                    suspect.measurement.value, experiment.points[suspect.point].time, experiment.name,
                    suspect.always ? "every fit" : "some fits", explanation(suspect));
  }
  if (sorted.size() > shown) text += fmt::format("  and {} more\n", sorted.size() - shown);
  for (const std::string& sentence : suspect_readouts(problem, suspects.measurements))
    text += sentence + '\n';
  return text;
}

}  // namespace boolfit::workflow
