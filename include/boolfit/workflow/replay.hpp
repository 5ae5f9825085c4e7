#pragma once

#include "boolfit/workflow/request.hpp"

namespace boolfit::workflow {

struct ReplayRequest {
  ProblemRequest problem;  ///< The rules are the certificate's.
  Input certificate;
  NetworksRequest networks;  ///< If given, it must certify exactly these.
  /// A file is read as a stream; a pipe is held in memory, up to `max_memory_mb`.
  Limits limits;
};

struct ReplayResult {
  Semantics semantics = Semantics::general;
  Rest rest = Rest::none;
  std::size_t replayed = 0;
  std::size_t listed = 0;  ///< By the run that wrote the certificate.
  Weight least_weight = 0, greatest_weight = 0;
};

/// Checks a certificate by plain simulation. Throws InputError for a fault in it, and Cancelled when stopped.
ReplayResult replay(const ReplayRequest& request, const Monitor& monitor = {});

std::string summary(const ReplayResult& result);
std::string json(const ReplayResult& result);

}  // namespace boolfit::workflow
