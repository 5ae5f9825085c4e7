#include "boolfit/io/edge_table.hpp"

#include <fmt/core.h>

#include "boolfit/io/table.hpp"

namespace boolfit {

std::string original_edges_csv(const Compression& compression, const Family& family) {
  const Pkn& pkn = compression.original;
  std::string text = "source,sign,target,networks,share\n";
  for (const auto& [regulator, target, networks] : original_edge_uses(compression, family))
    text += fmt::format(
        "{},{},{},{},{:.6g}\n", csv_cell(pkn.name(regulator.node)), regulator.value ? 1 : -1,
        csv_cell(pkn.name(target)), networks,
        family.empty() ? 0.0 : static_cast<double>(networks) / static_cast<double>(family.size()));
  return text;
}

}  // namespace boolfit
