#include "cli/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "boolfit/io/table.hpp"
#include "cli/certificate.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

/// Batches give progress a pulse, and bound the witnesses that wait to be written in the order of their rows.
std::size_t batch_size(const Problem& problem) {
  std::size_t values = 1;
  for (const Experiment& experiment : problem.data.experiments)
    values += experiment.points.size() * problem.pkn.size();
  return std::clamp<std::size_t>((std::size_t{64} << 20) / values, 64, 32'768);
}

}  // namespace

void EvidenceArguments::declare(Parser& parser) {
  parser.add("--witness", witness_path, "Write each network's trace and updates here, for `boolfit replay`");
  parser.add("--errors", errors_path, "Write the measurements that the best fits contradict to this CSV");
}

std::vector<Fit> weigh(const Inputs& inputs, const Family& networks, const FitOptions& options, bool quiet,
                       OutputFile* certificate, std::size_t first_row) {
  std::optional<CertificateWriter> writer;
  std::vector<std::string> evidence;
  WitnessSink sink;
  if (certificate) {
    CertificateWriter& opened = writer.emplace(*certificate, inputs, options, networks.size());
    sink = [&](std::size_t i, const Witness& witness) { evidence[i] = opened.evidence(witness); };
  }

  ProgressLine progress(quiet);
  std::vector<Fit> fits;
  const std::size_t most = batch_size(inputs.problem);
  while (fits.size() < networks.size() && !(options.cancel && *options.cancel)) {
    if (progress.due()) progress.show(fmt::format("weighed {} of {} networks", fits.size(), networks.size()));
    std::vector<std::size_t> rows(std::min(most, networks.size() - fits.size()));
    std::iota(rows.begin(), rows.end(), fits.size());
    evidence.assign(rows.size(), {});
    const std::vector<Fit> batch = fit(inputs.problem, networks.select(rows), options, sink);
    fits.insert(fits.end(), batch.begin(), batch.end());
    for (std::size_t i = 0; writer && i < rows.size(); ++i)
      if (const auto weight = batch[i].weight; weight && !evidence[i].empty())
        writer->add(first_row + rows[i], networks.network(rows[i]), *weight, evidence[i]);
  }
  fits.resize(networks.size());
  if (writer) writer->commit();
  return fits;
}

std::optional<Weight> least_weight(const std::vector<Fit>& fits) {
  std::optional<Weight> least;
  for (const Fit& one : fits)
    if (one.weight && (!least || one.weight < least)) least = one.weight;
  return least;
}

std::string suspects_csv(const Suspects& suspects, const Problem& problem) {
  std::string text = "experiment,time,readout,value,contradicted_by\n";
  for (const auto& [e, point, measurement, always, missed, unsettled] : suspects.measurements) {
    const Experiment& experiment = problem.data.experiments[e];
    const char* fits = !suspects.proved ? "undecided" : always ? "all" : "some";
    text += fmt::format("{},{},{},{},{}\n", csv_cell(experiment.name), experiment.points[point].time,
                        csv_cell(problem.pkn.name(measurement.node)), measurement.value, fits);
  }
  return text;
}

std::string suspects_summary(const Suspects& suspects, const Problem& problem) {
  constexpr std::size_t shown = 5;
  std::vector<Suspect> sorted = suspects.measurements;
  const auto certain = static_cast<std::size_t>(
      std::stable_partition(sorted.begin(), sorted.end(), [](const Suspect& s) { return s.always; }) -
      sorted.begin());
  std::string text = fmt::format(
      "Every best fit of these networks contradicts {}{}{}.\n", counted(certain, "measurement"),
      certain < sorted.size() ? fmt::format("; some contradict {} more", sorted.size() - certain) : "",
      suspects.proved ? "" : " (not proved: some checks are undecided)");
  for (std::size_t i = 0; i < std::min(shown, sorted.size()); ++i) {
    const auto& [e, point, measurement, always, missed, unsettled] = sorted[i];
    const Experiment& experiment = problem.data.experiments[e];
    text += fmt::format("  {} = {:.4g} at time {} in {} ({})\n", problem.pkn.name(measurement.node),
                        measurement.value, experiment.points[point].time, experiment.name,
                        always ? "every fit" : "some fits");
  }
  if (sorted.size() > shown) text += fmt::format("  and {} more\n", sorted.size() - shown);
  return text;
}

}  // namespace boolfit::cli
