#pragma once

#include "boolfit/workflow/request.hpp"
#include "workflow/job.hpp"

namespace boolfit::workflow {

/// Writes the JSON certificate that docs/validate.md describes, a network at a time.
class CertificateWriter {
 public:
  /// `listed` networks are to be certified.
  CertificateWriter(OutputFile& file, const Inputs& inputs, const FitOptions& options, std::size_t listed);

  /// The text of a witness, for `add`.
  std::string evidence(const Witness& witness) const;
  /// Rows must ascend.
  void add(std::size_t row, const Network& network, Weight weight, const std::string& evidence);
  void commit();

 private:
  OutputFile& file_;
  std::vector<std::string> quoted_names_;
  bool first_ = true;
};

struct CertificateHeader {
  Semantics semantics = Semantics::general;
  Rest rest = Rest::none;
  int factor = 100;
  std::size_t listed = 0;
  std::vector<InputDigest> inputs;
  std::vector<std::string> nodes;  ///< In the order of a state's digits.
};

struct CertifiedNetwork {
  std::size_t row = 0;
  Weight weight = 0;
  Network network;
  Witness witness;
};

/// Both read the input from its start, and hold one network at a time. They throw InputError for anything but
/// a well-formed certificate over the PKN's nodes, and Cancelled once the job stops.
CertificateHeader read_certificate_header(const Input& input, const Job& job);
void scan_certificate(const Input& input, const CertificateHeader& header, const Pkn& pkn, const Job& job,
                      const std::function<void(const CertifiedNetwork&)>& visit);

}  // namespace boolfit::workflow
