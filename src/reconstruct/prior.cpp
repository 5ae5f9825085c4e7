#include "boolfit/reconstruct/prior.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "boolfit/io/edge_table.hpp"
#include "io/text.hpp"
#include "reconstruct/series_files.hpp"

namespace boolfit {
namespace {

/// Each hidden state on a path multiplies its weight by this. In a database, long paths link everything.
constexpr float hidden_discount = 0.5F;
constexpr int most_hidden_states = 3;

using Variables = std::vector<std::optional<Node>>;

/// By variable, the best path to `target` through hidden states alone.
std::vector<float> weights_into(Node target, const WeightedGraph& known, const Variables& variables,
                                std::size_t count) {
  std::vector<float> weights(count);
  std::map<Node, float> reached{{target, 1}};
  for (int hidden = 0; hidden <= most_hidden_states; ++hidden) {
    for (const auto [node, onward] : std::exchange(reached, {})) {
      for (const Literal regulator : known.graph.regulators(node)) {
        const float weight = onward * known.weight(regulator.node, node);
        const std::optional<Node> variable = variables[regulator.node];
        float& best = variable ? weights[*variable] : reached[regulator.node];
        best = std::max(best, variable ? weight : hidden_discount * weight);
      }
    }
  }
  return weights;
}

}  // namespace

EdgePrior read_prior(const Source& source, const Relations& relations, const TimeCourses& data,
                     Notes& notes) {
  const WeightedGraph known = read_weighted_graph(source, relations, notes);
  const Variables variables = reconstruct::match_variables(known.graph, source, "prior", data, notes);
  const std::size_t count = data.variables.size();
  EdgePrior prior{std::vector(count, std::vector<float>(count, NAN))};
  float greatest = 0;
  std::size_t edges = 0;
  for (Node node = 0; node < variables.size(); ++node) {
    const std::optional<Node> target = variables[node];
    if (!target || data.variables[*target].is_input) continue;
    const std::vector<float> weights = weights_into(node, known, variables, count);
    for (const std::optional<Node> cause : variables) {
      if (!cause || cause == target) continue;
      greatest = std::max(greatest, prior.weights[*cause][*target] = weights[*cause]);
      edges += weights[*cause] > 0;
    }
  }
  if (!edges)
    source.fail(0, "no edge of this prior links two variables; it must use the names that the series have");
  for (std::vector<float>& row : prior.weights)
    for (float& weight : row) weight /= greatest;
  notes.push_back(fmt::format("The prior has {} among the variables", counted(edges, "edge")));
  return prior;
}

}  // namespace boolfit
