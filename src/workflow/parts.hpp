#pragma once

#include "workflow/records.hpp"

namespace boolfit::workflow {

/// The list that one shard made, and its record.
struct Part {
  std::string name;
  const NetworksRequest* list;
  Record record;
  unsigned number, of;

  [[noreturn]] void refuse(const std::string& reason) const { throw InputError(name + ": " + reason); }
};

/// In order. Refuses any set but all the finished parts of one run. They refer to `lists`.
std::vector<Part> read_parts(const std::vector<NetworksRequest>& lists);

}  // namespace boolfit::workflow
