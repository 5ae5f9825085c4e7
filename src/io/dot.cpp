#include <fmt/core.h>

#include "io/model_formats.hpp"

namespace boolfit {
namespace {

std::string dot_label(std::string_view text) {
  std::string label;
  for (const char c : text) {
    if (c == '"' || c == '\\') label += '\\';
    label += c == '&' ? "&amp;" : std::string(1, c);
  }
  return label;
}

bool is_constant(const Function& function) { return constant_value(function).has_value(); }

const char* constant_suffix(const Function& function) {
  const auto constant = constant_value(function);
  if (!constant) return "";
  return *constant ? " = 1" : " = 0";
}

}  // namespace

std::string dot_text(const Network& network, const Pkn& pkn) {
  std::vector<bool> shown(pkn.size());
  std::string edges;
  std::size_t gates = 0;
  for (Node target = 0; target < pkn.size(); ++target) {
    if (!network.functions[target].empty()) shown[target] = true;
    if (is_constant(network.functions[target])) continue;
    for (const Term& term : network.functions[target]) {
      const std::string head = term.size() > 1 ? fmt::format("and{}", ++gates) : fmt::format("n{}", target);
      if (term.size() > 1)
        edges += fmt::format("  {0} [shape=point, width=0.12];\n  {0} -> n{1};\n", head, target);
      for (const auto [node, value] : term) {
        shown[node] = true;
        edges +=
            fmt::format("  n{} -> {}{};\n", node, head, value ? "" : " [arrowhead=tee, color=\"#d55e00\"]");
      }
    }
  }
  std::string text = "digraph network {\n  node [shape=box, style=rounded, fontname=Helvetica];\n";
  for (Node node = 0; node < pkn.size(); ++node)
    if (shown[node])
      text += fmt::format("  n{} [label=\"{}{}\"];\n", node, dot_label(pkn.name(node)),
                          constant_suffix(network.functions[node]));
  return text + edges + "}\n";
}

}  // namespace boolfit
