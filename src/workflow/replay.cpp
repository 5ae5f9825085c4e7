#include "boolfit/workflow/replay.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "boolfit/replay/replay.hpp"
#include "boolfit/workflow/spelling.hpp"
#include "io/text.hpp"
#include "workflow/certificate.hpp"
#include "workflow/json.hpp"
#include "workflow/options.hpp"

namespace boolfit::workflow {
namespace {

/// The likeliest innocent reason for a rejection.
std::string other_inputs(const CertificateHeader& header, const Inputs& inputs) {
  for (const InputDigest& then : header.inputs)
    for (const InputDigest& now : inputs.digests)
      if (then.role == now.role && then.sha256 != now.sha256)
        return fmt::format(" ({} is not the file that the certificate was made from)", now.path);
  return "";
}

/// A certificate is read twice, which a pipe cannot be.
Input rereadable(const ReplayRequest& request) {
  const Input& input = request.certificate;
  std::error_code unreadable;
  if (input.in_memory() ||
      (input.name() != "-" && std::filesystem::is_regular_file(input.name(), unreadable)))
    return input;
  return read_source(input.name(), request.limits.max_memory_mb << 20);
}

}  // namespace

ReplayResult replay(const ReplayRequest& request, const Monitor& monitor) {
  check_limits(request.limits);
  if (!request.certificate) throw OptionError("no certificate is given");
  Job job(monitor, request.limits.time_limit);
  const Input certificate = rereadable(request);
  const auto reject = [&](const std::string& reason) {
    throw InputError(fmt::format("{}: rejected: {}", certificate.name(), reason));
  };
  const CertificateHeader header = read_certificate_header(certificate, job);
  ProblemRequest problem = request.problem;
  if (problem.reading.rest.value_or(header.rest) != header.rest)
    reject(fmt::format("it was made under --rest {}", spelling(header.rest)));
  problem.reading.rest = header.rest;
  Inputs inputs = load_problem(problem, job.flag());
  const Family networks = request.networks ? load_networks(request.networks, inputs) : Family();
  const std::string list = request.networks.file ? request.networks.file.name() : "the list";
  job.start(inputs.summary);

  ReplayResult result{header.semantics, header.rest, 0, header.listed, std::numeric_limits<Weight>::max(), 0};
  std::size_t next_row = 0;
  scan_certificate(certificate, header, inputs.problem.pkn, job, [&](const CertifiedNetwork& entry) {
    job.report({"replaying networks", {}, {}, static_cast<double>(result.replayed), header.listed});
    try {
      if (entry.row < next_row) throw InvalidWitness("its row is repeated or out of order");
      const std::size_t index = entry.row - request.networks.range.from;
      if (request.networks && (index >= networks.size() || networks.network(index) != entry.network))
        throw InvalidWitness("it is not that row of " + list);
      const Weight paid =
          boolfit::replay(inputs.problem, entry.network, entry.witness, header.semantics, header.factor);
      if (paid != entry.weight)
        throw InvalidWitness(fmt::format("its trace has weight {}, not the {} stated", paid, entry.weight));
    } catch (const InvalidWitness& fault) {
      reject(fmt::format("network {}: {}{}", entry.row, fault.what(), other_inputs(header, inputs)));
    }
    next_row = entry.row + 1;
    ++result.replayed;
    result.least_weight = std::min(result.least_weight, entry.weight);
    result.greatest_weight = std::max(result.greatest_weight, entry.weight);
  });
  if (!result.replayed) reject("it certifies no network");
  if (result.replayed < networks.size())
    reject(fmt::format("it certifies {} of the {} networks of {}", result.replayed, networks.size(), list));
  return result;
}

std::string summary(const ReplayResult& result) {
  std::string text = fmt::format(
      "Valid: {} replayed under the {} semantics, with weight {}{}.\n", counted(result.replayed, "network"),
      spelling(result.semantics), result.least_weight,
      result.greatest_weight > result.least_weight ? fmt::format(" to {}", result.greatest_weight) : "");
  if (result.rest != Rest::none)
    text += fmt::format("That includes {} (--rest {}).\n",
                        result.rest == Rest::both    ? "the resting state and each experiment's outcome"
                        : result.rest == Rest::start ? "the resting state"
                                                     : "each experiment's outcome",
                        spelling(result.rest));
  if (result.replayed < result.listed)
    text += fmt::format("The other {} of that run have no witness.\n", result.listed - result.replayed);
  return text;
}

std::string json(const ReplayResult& result) {
  return json_text({{"semantics", spelling(result.semantics)},
                    {"rest", spelling(result.rest)},
                    {"replayed", result.replayed},
                    {"listed", result.listed},
                    {"least_weight", result.least_weight},
                    {"greatest_weight", result.greatest_weight}}) +
         '\n';
}

}  // namespace boolfit::workflow
