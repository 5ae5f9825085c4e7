#include <fmt/core.h>

#include <set>

#include "boolfit/model/error.hpp"
#include "io/logic.hpp"
#include "io/model_formats.hpp"
#include "io/row_splitter.hpp"
#include "io/sif_lines.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

bool is_gate(std::string_view name) {
  return name.size() > 3 && is_one_of(name.substr(0, 3), {"and"}) &&
         name.find_first_not_of("0123456789", 3) == name.npos;
}

/// A SIF file's nodes, told apart into species and gates.
struct GatedGraph {
  explicit GatedGraph(Pkn all) : graph(std::move(all)) {
    for (const std::string& name : graph.names())
      index.push_back(is_gate(name) ? std::nullopt : std::optional(species.add_node(name)));
  }

  Pkn graph, species;
  std::vector<std::optional<Node>> index;  // From `graph` to `species`; empty for a gate.
};

Function gate_function(const GatedGraph& sif, Literal input, Logic& logic, std::size_t depth) {
  if (const auto node = sif.index[input.node]) return {{Literal{*node, input.value}}};
  const auto& inputs = sif.graph.regulators(input.node);
  if (inputs.empty())
    logic.fail(fmt::format("uses the gate {}, which has no input", sif.graph.name(input.node)));
  if (depth == Logic::max_depth) logic.fail("has a loop of gates");
  Function function = Logic::constant(input.value);
  for (const auto [node, value] : inputs)
    function = logic.combine(input.value, std::move(function),
                             gate_function(sif, {node, value == input.value}, logic, depth + 1));
  return function;
}

/// Writes edges, then the nodes that no edge names.
class SifWriter {
 public:
  explicit SifWriter(const Pkn& pkn) : pkn_(pkn), written_(pkn.size()) {}

  std::string name(Node node) {
    const std::string& text = pkn_.name(node);
    if (is_gate(text) || text.starts_with('#'))
      throw InputError(
          fmt::format("SIF would read the node {} as a gate or a comment; rename it", quote(text)));
    written_[node] = true;
    if (!text.starts_with('"')) return text;
    std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    return quoted;
  }

  void edge(Literal regulator, const std::string& target) {
    line(name(regulator.node), regulator.value, target);
  }
  void line(const std::string& source, bool activates, const std::string& target) {
    text_ += fmt::format("{}\t{}\t{}\n", source, activates ? 1 : -1, target);
  }

  std::string finish() {
    for (Node node = 0; node < pkn_.size(); ++node) {
      // The tab shows that spaces and commas are part of the name.
      const bool plain = pkn_.name(node).find_first_of(" ,;") == std::string::npos;
      if (!written_[node]) text_ += name(node) + (plain ? "\n" : "\t\n");
    }
    return std::move(text_);
  }

 private:
  const Pkn& pkn_;
  std::vector<bool> written_;
  std::string text_;
};

}  // namespace

Pkn read_sif(const Source& source, const Relations& relations, Notes& notes) {
  Pkn graph = read_sif_lines(source, relations, notes, true);
  if (std::none_of(graph.names().begin(), graph.names().end(), is_gate)) return graph;
  GatedGraph sif(std::move(graph));
  for (Node target = 0; target < sif.graph.size(); ++target) {
    const auto species = sif.index[target];
    if (!species) continue;
    std::vector<Literal> open = sif.graph.regulators(target);
    std::set<Literal> seen;
    while (!open.empty()) {
      const Literal input = open.back();
      open.pop_back();
      if (const auto node = sif.index[input.node])
        sif.species.add_edge({*node, input.value}, *species);
      else if (seen.insert(input).second)
        for (const auto [inner, value] : sif.graph.regulators(input.node))
          open.push_back({inner, value == input.value});
    }
  }
  notes.push_back(fmt::format("{} in the PKN: their inputs regulate their targets, in any combination",
                              counted(sif.graph.size() - sif.species.size(), "AND gate")));
  return std::move(sif.species);
}

Model read_sif_model(const Source& source, Notes& notes) {
  const GatedGraph sif(read_sif_lines(source, {}, notes, false));
  Model model{sif.species, {std::vector<Function>(sif.species.size())}};
  Logic logic(source);
  for (Node target = 0; target < sif.graph.size(); ++target) {
    const auto species = sif.index[target];
    if (!species || sif.graph.regulators(target).empty()) continue;
    logic.begin(sif.graph.name(target), 0);
    Function function;
    for (const Literal input : sif.graph.regulators(target))
      function = logic.combine(false, std::move(function), gate_function(sif, input, logic, 0));
    set_rule(model, *species, logic.primes(std::move(function)));
  }
  return model;
}

std::string sif_text(const Pkn& pkn) {
  SifWriter writer(pkn);
  for (Node target = 0; target < pkn.size(); ++target)
    for (const Literal regulator : pkn.regulators(target)) writer.edge(regulator, writer.name(target));
  return writer.finish();
}

std::string sif_model_text(const Network& network, const Pkn& pkn) {
  SifWriter writer(pkn);
  std::size_t gates = 0;
  for (Node target = 0; target < pkn.size(); ++target) {
    for (const Term& term : network.functions[target]) {
      const std::string head = term.size() > 1 ? fmt::format("and{}", ++gates) : writer.name(target);
      for (const Literal literal : term) writer.edge(literal, head);
      if (term.size() > 1) writer.line(head, true, writer.name(target));
    }
  }
  return writer.finish();
}

}  // namespace boolfit
