#include <fmt/core.h>

#include "boolfit/model/error.hpp"
#include "boolfit/model/graph.hpp"
#include "io/edge_list.hpp"
#include "io/logic.hpp"
#include "io/model_formats.hpp"
#include "io/row_splitter.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

GatedGraph read_edges(const Source& source, const Relations& relations, Notes& notes) {
  std::optional<GatedGraph> table = read_edge_table(source, relations, notes);
  return table ? std::move(*table) : read_sif_lines(source, relations, notes);
}

/// A file's nodes, told apart into species and gates.
struct Species {
  explicit Species(GatedGraph all) : graph(std::move(all.graph)) {
    for (Node node = 0; node < graph.size(); ++node)
      index.push_back(all.is_gate[node] ? std::nullopt : std::optional(species.add_node(graph.name(node))));
  }

  Pkn graph, species;
  std::vector<std::optional<Node>> index;  // From `graph` to `species`; empty for a gate.
};

Function gate_function(const Species& sif, Literal input, Logic& logic, std::size_t depth) {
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
    if (is_gate_name(text) || text.starts_with('#') || text.starts_with('!') || text.contains("+!"))
      throw InputError(
          fmt::format("SIF would read the node {} as a gate or a comment; rename it", quote(text)));
    // A line of its own shows that `a+b` is one node.
    written_[node] = !may_be_conjunction(text) || !pkn_.regulators(node).empty();
    return text.starts_with('"') ? csv_quoted(text) : text;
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
  GatedGraph edges = read_edges(source, relations, notes);
  if (std::ranges::count(edges.is_gate, true) == 0) return std::move(edges.graph);
  Species sif(std::move(edges));
  for (Node target = 0; target < sif.graph.size(); ++target) {
    const auto species = sif.index[target];
    if (!species) continue;
    const auto add_inputs = [&](Node head, bool sign, const auto& go) {
      for (const auto [node, value] : sif.graph.regulators(head)) {
        if (const auto regulator = sif.index[node])
          sif.species.add_edge({*regulator, value == sign}, *species);
        else
          go(2 * node + (value == sign));
      }
    };
    // A gate may be reached with either sign, so each is two vertices.
    reachable(2 * sif.graph.size(), {2 * target + 1},
              [&](Node vertex, const auto& go) { add_inputs(vertex / 2, vertex % 2 == 1, go); });
  }
  notes.push_back(fmt::format("{} in the PKN: their inputs regulate their targets, in any combination",
                              counted(sif.graph.size() - sif.species.size(), "AND gate")));
  return std::move(sif.species);
}

Model read_sif_model(const Source& source, Notes& notes) {
  GatedGraph edges = read_edges(source, {}, notes);
  if (edges.first_unsigned) source.fail(edges.first_unsigned, "an edge of a model needs a sign, 1 or -1");
  const Species sif(std::move(edges));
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
