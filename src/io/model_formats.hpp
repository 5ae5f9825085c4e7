#pragma once

#include "boolfit/io/model.hpp"

namespace boolfit {

/// For messages.
inline constexpr std::string_view readable_models =
    "boolfit reads models as BoolNet (.bnet), SBML-qual (.sbml, .xml), SIF (.sif) or its own JSON (.json)";

/// Refuses, by its name, another tool's format that is not read.
void refuse_foreign_format(const Source& source);

Model read_sif_model(const Source& source, Notes& notes);
/// For `too_large`, see Logic.
Model read_bnet(const Source& source, std::vector<std::string>* too_large);
Model read_sbml(const Source& source, Notes& notes, std::vector<std::string>* too_large);
Model read_json_model(const Source& source);

std::string sif_model_text(const Network& network, const Pkn& pkn);
std::string sbml_text(const Network& network, const Pkn& pkn);
std::string dot_text(const Network& network, const Pkn& pkn);
std::string json_model_text(const Network& network, const Pkn& pkn);

/// The same nodes under distinct names that BoolNet and SBML accept. Those that are fine already stay.
Pkn with_identifiers(const Pkn& pkn);

/// The model under other names, by node. Refuses a name that is given twice.
Model renamed(Model model, const std::vector<std::string>& names, const Source& source);

}  // namespace boolfit
