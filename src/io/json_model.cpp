#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/logic.hpp"
#include "io/model_formats.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

using nlohmann::json;

constexpr std::string_view json_model_format = "boolfit-model";
constexpr int json_model_version = 1;

Model model_of(const json& document, const Source& source) {
  if (document.at("format").get<std::string>() != json_model_format)
    source.fail(0, "this JSON file is not a model written by boolfit convert");
  if (document.at("version").get<int>() != json_model_version)
    source.fail(0, "this model has a later format version; upgrade boolfit");
  const auto& nodes = document.at("nodes").get_ref<const json::array_t&>();
  Model model;
  for (const json& node : nodes) {
    const std::string name = node.at("name").get<std::string>();
    const bool printable = std::none_of(name.begin(), name.end(), [](unsigned char c) { return c < ' '; });
    if (name.empty() || !printable || model.pkn.find(name))
      source.fail(0, fmt::format("the name {} is empty, unprintable or repeated; change it", quote(name)));
    model.pkn.add_node(name);
  }
  model.network.functions.resize(model.pkn.size());
  Logic logic(source);
  for (Node node = 0; node < model.pkn.size(); ++node) {
    logic.begin(model.pkn.name(node), 0);
    if (nodes[node].contains("constant")) {
      set_rule(model, node, Logic::constant(nodes[node].at("constant").get<bool>()));
      continue;
    }
    const auto& terms = nodes[node].at("terms").get_ref<const json::array_t&>();
    Function function;
    for (const json& term : terms) {
      Function product = Logic::constant(true);
      for (const auto& [name, value] : term.get_ref<const json::object_t&>()) {
        const auto regulator = model.pkn.find(name);
        if (!regulator) logic.fail(fmt::format("uses {}, which is not among the nodes", quote(name)));
        product = logic.combine(true, std::move(product), {{Literal{*regulator, value.get<bool>()}}});
      }
      function = logic.combine(false, std::move(function), product);
    }
    if (!terms.empty()) set_rule(model, node, logic.primes(std::move(function)));
  }
  return model;
}

}  // namespace

Model read_json_model(const Source& source) {
  try {
    return model_of(json::parse(source.text), source);
  } catch (const json::exception& error) {
    source.fail(0, fmt::format("this is not a model written by boolfit convert ({}); {}", error.what(),
                               readable_models));
  }
}

std::string json_model_text(const Network& network, const Pkn& pkn) {
  json nodes = json::array();
  for (Node node = 0; node < pkn.size(); ++node) {
    const Function& function = network.functions[node];
    json terms = json::array();
    for (const Term& term : function) {
      json literals = json::object();
      for (const auto [regulator, value] : term) literals[pkn.name(regulator)] = value;
      // A term with both signs of one node is never true.
      if (literals.size() == term.size()) terms.push_back(std::move(literals));
    }
    json entry{{"name", pkn.name(node)}};
    if (!function.empty() && (terms.empty() || constant_value(function)))
      entry["constant"] = !terms.empty();
    else
      entry["terms"] = std::move(terms);
    nodes.push_back(std::move(entry));
  }
  return json{{"format", json_model_format}, {"version", json_model_version}, {"nodes", std::move(nodes)}}
             .dump(2) +
         "\n";
}

}  // namespace boolfit
