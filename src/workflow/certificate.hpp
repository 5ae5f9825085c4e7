#pragma once

#include <deque>
#include <unordered_map>

#include "boolfit/workflow/request.hpp"
#include "workflow/job.hpp"

namespace boolfit::workflow {

/// Writes the JSON certificate that docs/validate.md describes, a network at a time.
/// The members of a large family have few witnesses between them. So a network whose witness is that of a
/// recent full entry is written as its difference from that entry.
class CertificateWriter {
 public:
  /// `listed` networks are to be certified. Writer and reader each hold the last `window` full entries.
  CertificateWriter(OutputFile& file, const Inputs& inputs, const FitOptions& options, std::size_t listed,
                    std::size_t window);

  /// The text of a witness, for `add`.
  std::string evidence(const Witness& witness) const;
  /// Rows must ascend.
  void add(std::size_t row, Network network, Weight weight, std::string evidence);
  void commit();

 private:
  struct FullEntry {
    std::size_t row;
    Network network;
    std::string evidence;
  };

  /// The functions in which `network` differs from `base`.
  std::string functions(const Network& network, const Network& base) const;

  OutputFile& file_;
  std::size_t window_;
  std::vector<std::string> quoted_names_;
  std::deque<FullEntry> recent_;
  std::unordered_map<std::string_view, const FullEntry*> by_evidence_;
  bool first_ = true;
};

struct CertificateHeader {
  Semantics semantics = Semantics::general;
  Rest rest = Rest::none;
  int factor = 100;
  std::size_t listed = 0, window = 0;
  std::vector<InputDigest> inputs;
  std::vector<std::string> nodes;  ///< In the order of a state's digits.
};

struct CertifiedNetwork {
  std::size_t row = 0;
  Weight weight = 0;
  const Network& network;
  const Witness& witness;
};

/// Both read the input from its start, and hold only a window of its entries. They throw InputError for
/// anything but a well-formed certificate over the PKN's nodes, and Cancelled once the job stops.
CertificateHeader read_certificate_header(const Input& input, const Job& job);
void scan_certificate(const Input& input, const CertificateHeader& header, const Pkn& pkn, const Job& job,
                      const std::function<void(const CertifiedNetwork&)>& visit);

}  // namespace boolfit::workflow
