#include "boolfit/replay/replay.hpp"

#include <fmt/core.h>

#include "cli/certificate.hpp"
#include "cli/search_arguments.hpp"
#include "io/text.hpp"

namespace boolfit::cli {
namespace {

class ReplayCommand : public Command {
 public:
  void declare(Parser& parser) override {
    reading_.declare(parser);
    parser.add("CERTIFICATE", certificate_path_, "What --witness wrote").required();
    networks_.declare(parser, "--networks", "Also check that it certifies exactly the networks of this file");
  }

  ExitStatus run() override {
    Inputs inputs = reading_.load();
    const Family networks = networks_.path.empty() ? Family() : networks_.load(inputs);
    const Source source = read_source(certificate_path_, max_networks_bytes);
    const CertificateHeader header = read_certificate_header(source);

    std::size_t count = 0, next_row = 0;
    Weight least = std::numeric_limits<Weight>::max(), most = 0;
    scan_certificate(source, header, inputs.problem.pkn, [&](const CertifiedNetwork& entry) {
      try {
        if (entry.row < next_row) throw InvalidWitness("its row is repeated or out of order");
        const std::size_t index = entry.row - networks_.range_from;
        if (!networks_.path.empty() && (index >= networks.size() || networks.network(index) != entry.network))
          throw InvalidWitness("it is not that row of " + networks_.path);
        const Weight paid =
            replay(inputs.problem, entry.network, entry.witness, header.semantics, header.factor);
        if (paid != entry.weight)
          throw InvalidWitness(fmt::format("its trace has weight {}, not the {} stated", paid, entry.weight));
      } catch (const InvalidWitness& fault) {
        source.fail(0, fmt::format("rejected: network {}: {}{}", entry.row, fault.what(),
                                   other_inputs(header, inputs)));
      }
      next_row = entry.row + 1;
      ++count;
      least = std::min(least, entry.weight);
      most = std::max(most, entry.weight);
    });
    if (!count) source.fail(0, "rejected: it certifies no network");
    if (count < networks.size())
      source.fail(0, fmt::format("rejected: it certifies {} of the {} networks of {}", count, networks.size(),
                                 networks_.path));

    std::string text = fmt::format("Valid: {} replayed under the {} semantics, with weight {}{}.\n",
                                   counted(count, "network"), semantics_name(header.semantics), least,
                                   most > least ? fmt::format(" to {}", most) : "");
    if (count < header.listed)
      text += fmt::format("The other {} of that run have no witness.\n", header.listed - count);
    Outputs({}, false).print(text);
    return success;
  }

 private:
  /// The likeliest innocent reason for a rejection.
  static std::string other_inputs(const CertificateHeader& header, const Inputs& inputs) {
    for (const InputDigest& then : header.inputs)
      for (const InputDigest& now : inputs.digests)
        if (then.role == now.role && then.sha256 != now.sha256)
          return fmt::format(" ({} is not the file that the certificate was made from)", now.path);
    return "";
  }

  ProblemOptions reading_;
  NetworksOptions networks_;
  std::string certificate_path_;
};

const bool replay_registered = register_command<ReplayCommand>(
    "replay", "Check a certificate by plain simulation", "boolfit replay pkn.sif data.csv witness.json");

}  // namespace
}  // namespace boolfit::cli
