#include "io/modules/sbml.hpp"

#include <set>
#include <stdexcept>

#include "io/logic.hpp"
#include "io/model_formats.hpp"
#include "io/text.hpp"
#include "runtime/module.hpp"

namespace boolfit {

Model read_sbml(const Source& source, Notes& notes, std::vector<std::string>* too_large) {
  // The text is UTF-8 by now, whatever its declaration says.
  std::string_view body = source.text;
  if (const std::size_t end = body.find("?>"); trim(body).starts_with("<?xml") && end != body.npos)
    body.remove_prefix(end + 2);
  if (!body.contains("sbml")) source.fail(0, "this XML file is not SBML; " + std::string(readable_models));
  const std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>)" + std::string(body);
  std::vector<SbmlSpecies> species;
  SbmlFault fault;
  if (!module_function<decltype(boolfit_read_sbml)>("sbml", "boolfit_read_sbml")(xml, species, fault))
    source.fail(fault.line, fault.message);

  Model model;
  std::vector<std::string> names;
  for (const SbmlSpecies& one : species) {
    model.pkn.add_node(one.id);
    names.emplace_back(trim(one.name));
  }
  model.network.functions.resize(species.size());
  Logic logic(source, too_large);
  for (Node node = 0; node < species.size(); ++node) {
    logic.begin(species[node].id, species[node].line);
    if (is_one_of(species[node].id, {"true", "false"}))
      source.fail(species[node].line, "a species may not have the id true or false; change it");
    if (!species[node].rule.empty()) set_rule(model, node, logic.parse(species[node].rule, model.pkn));
  }
  // Some tools number the ids and keep the real names apart; others name only a few species, at length.
  const std::set<std::string> distinct(names.begin(), names.end());
  if (distinct.size() < model.pkn.size() || distinct.contains("") || names == model.pkn.names()) return model;
  notes.push_back("The model's species go by their names, not their ids");
  return renamed(std::move(model), names, source);
}

std::string sbml_text(const Network& network, const Pkn& pkn) {
  const Pkn safe = with_identifiers(pkn);
  std::vector<SbmlSpecies> species;
  std::vector<SbmlTransition> transitions;
  for (Node node = 0; node < pkn.size(); ++node) {
    // BoolNet fails on a name that is a keyword or starts with a digit, unless a space comes first.
    const bool prefixed = safe.name(node).starts_with("n_") && !pkn.name(node).starts_with('n');
    species.push_back({safe.name(node), (prefixed ? " " : "") + pkn.name(node), "", 0});
    Function function = network.functions[node];
    // As in .bnet, an input is spelt out: tools differ on what a species without a transition does.
    if (function.empty()) function = {{Literal{node, true}}};
    if (const auto constant = constant_value(function)) function = Logic::constant(*constant);
    auto& terms = transitions.emplace_back(SbmlTransition{node, {}}).terms;
    for (const Term& term : function) {
      auto& literals = terms.emplace_back();
      for (const auto [regulator, value] : term) literals.push_back({regulator, value});
    }
  }
  std::string xml;
  SbmlFault fault;
  if (!module_function<decltype(boolfit_write_sbml)>("sbml", "boolfit_write_sbml")(species, transitions, xml,
                                                                                   fault))
    throw std::runtime_error("cannot write SBML: " + fault.message);
  return xml;
}

}  // namespace boolfit
