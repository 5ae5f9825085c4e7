#pragma once

#include "boolfit/io/source.hpp"
#include "boolfit/model/network.hpp"

namespace boolfit {

/// A Boolean network with its names.
struct Model {
  Pkn pkn;  ///< Its signed interaction graph.
  /// An input (`x, x` or no rule) has no term. A constant is spelt with the node itself, which is exact: 1 is
  /// the two terms `x` and `!x`, and 0 the one term `x & !x`. These give no edge in `pkn`.
  Network network;
};

/// The value of a function that is a constant in the spelling above.
std::optional<bool> constant_value(const Function& function);

enum class ModelFormat { bnet, sbml, sif, dot, json };

/// The format that a file's name suggests.
std::optional<ModelFormat> model_format(const std::string& path);
/// The same, or failing that what its first line suggests.
std::optional<ModelFormat> model_format(const Source& source);

/// Reads .bnet, SBML-qual, our JSON, or SIF with AND gates, in which the edges into a node are alternatives.
Model read_model(const Source& source, Notes& notes);
Model read_bnet(const Source& source);

/// The model's functions on the nodes of another PKN, matched by name. `source` is for messages.
Network network_over(const Model& model, const Pkn& pkn, const Source& source);

std::string model_text(ModelFormat format, const Network& network, const Pkn& pkn);
/// Names that BoolNet cannot take are replaced, and recorded in comments that `read_bnet` undoes.
std::string bnet_text(const Network& network, const Pkn& pkn);

}  // namespace boolfit
