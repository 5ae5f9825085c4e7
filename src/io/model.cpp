#include "boolfit/io/model.hpp"

#include <fmt/core.h>

#include <utility>

#include "boolfit/io/pkn.hpp"
#include "io/model_formats.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {

std::optional<ModelFormat> model_format(const std::string& path) {
  const std::string_view ending = std::string_view(path).substr(std::min(path.rfind('.'), path.size()));
  if (is_one_of(ending, {".bnet", ".bn"})) return ModelFormat::bnet;
  if (is_one_of(ending, {".sbml", ".xml"})) return ModelFormat::sbml;
  if (is_one_of(ending, {".sif"})) return ModelFormat::sif;
  if (is_one_of(ending, {".dot", ".gv"})) return ModelFormat::dot;
  if (is_one_of(ending, {".json"})) return ModelFormat::json;
  return std::nullopt;
}

std::optional<ModelFormat> model_format(const Source& source) {
  if (const auto format = model_format(source.name)) return format;
  Lines lines(source.text);
  for (Line line; lines.next(line);) {
    const std::string_view text = trim(line.text);
    if (text.empty() || text.starts_with('#')) continue;
    if (text.starts_with("<?xml") || text.starts_with("<sbml")) return ModelFormat::sbml;
    if (text.starts_with('{')) return ModelFormat::json;
    if (is_one_of(trim(text.substr(0, text.find(','))), {"targets"})) return ModelFormat::bnet;
    break;
  }
  return std::nullopt;
}

namespace {

struct ForeignFormat {
  std::string_view name, endings, line_start;
};

constexpr ForeignFormat foreign_formats[] = {
    {"MaBoSS", ".bnd.cfg.", "Node "},
    {"AEON", ".aeon.", "$"},
    {"GINsim", ".ginml.zginml.", "<!DOCTYPE gxl"},
    {"BooleanNet", ".booleannet.", ""},
    {"BMA", ".bma.", ""},
    {"GraphML", ".graphml.", "<graphml"},
    {"GML", ".gml.", ""},
    {"Cytoscape", ".xgmml.cyjs.cx.cx2.", ""},
    {"KEGG", ".kgml.", "<!DOCTYPE pathway"},
    {"BioPAX", ".owl.", ""},
    {"Graphviz", ".dot.gv.", "digraph "},
};

/// By the file's ending, or by a line near its top that no format of ours has.
std::string_view foreign_format(const Source& source) {
  const std::size_t dot = source.name.rfind('.');
  const std::string ending = dot == source.name.npos ? "/" : fold_case(source.name.substr(dot)) + ".";
  for (const ForeignFormat& format : foreign_formats)
    if (format.endings.contains(ending)) return format.name;
  Lines lines(source.text);
  for (Line line; lines.next(line) && line.number <= 20;) {
    const std::string_view text = trim(line.text);
    if (!text.starts_with('#') && (text.contains("*=") || text.contains("* ="))) return "BooleanNet";
    const bool has_syntax = text.ends_with('{') || text.starts_with('<') || text.contains(": ");
    for (const ForeignFormat& format : foreign_formats)
      if (has_syntax && !format.line_start.empty() && text.starts_with(format.line_start)) return format.name;
  }
  return {};
}

Model read_model(const Source& source, Notes& notes, std::vector<std::string>* too_large) {
  refuse_foreign_format(source);
  switch (model_format(source).value_or(ModelFormat::dot)) {
    case ModelFormat::bnet:
      return read_bnet(source, too_large);
    case ModelFormat::sbml:
      return read_sbml(source, notes, too_large);
    case ModelFormat::sif:
      return read_sif_model(source, notes);
    case ModelFormat::json:
      return read_json_model(source);
    case ModelFormat::dot:
      break;
  }
  source.fail(0, fmt::format("this is not a model in a known format; {}", readable_models));
}

}  // namespace

void refuse_foreign_format(const Source& source) {
  if (const std::string_view name = foreign_format(source); !name.empty())
    source.fail(
        0, fmt::format("this file is in the format of {}, which is not read; {}", name, readable_models));
}

Model read_model(const Source& source, Notes& notes) { return read_model(source, notes, nullptr); }

std::string model_text(ModelFormat format, const Network& network, const Pkn& pkn) {
  switch (format) {
    case ModelFormat::bnet:
      return bnet_text(network, pkn);
    case ModelFormat::sbml:
      return sbml_text(network, pkn);
    case ModelFormat::sif:
      return sif_model_text(network, pkn);
    case ModelFormat::json:
      return json_model_text(network, pkn);
    case ModelFormat::dot:
      break;
  }
  return dot_text(network, pkn);
}

Pkn read_pkn(const Source& source, const Relations& relations, Notes& notes) {
  refuse_foreign_format(source);
  if (model_format(source).value_or(ModelFormat::sif) == ModelFormat::sif)
    return read_sif(source, relations, notes);
  std::vector<std::string> too_large;
  Model model = read_model(source, notes, &too_large);
  notes.push_back("The PKN is the model's signed interaction graph");
  if (!too_large.empty())
    notes.push_back("Large rules give an edge for each name in them, whether or not it matters: " +
                    listing(too_large));
  std::vector<std::string> constants;
  for (Node node = 0; node < model.pkn.size(); ++node)
    if (constant_value(model.network.functions[node])) constants.push_back(model.pkn.name(node));
  if (!constants.empty())
    notes.push_back("Constants of the model have no regulator, and their value is not assumed: " +
                    listing(constants));
  return std::move(model.pkn);
}

Network network_over(const Model& model, const Pkn& pkn, const Source& source) {
  NameIndex names(pkn, source);
  const auto place = [&](Node node) { return names.require(model.pkn.name(node), 0); };
  Network network{std::vector<Function>(pkn.size())};
  for (Node node = 0; node < model.pkn.size(); ++node) {
    Function function = model.network.functions[node];
    if (function.empty()) continue;
    for (Term& term : function) {
      for (Literal& literal : term) literal.node = place(literal.node);
      sort_unique(term);
    }
    sort_unique(function);
    if (!std::exchange(network.functions[place(node)], std::move(function)).empty())
      source.fail(0, fmt::format("two rules match the PKN's node {}; spell them as the PKN does",
                                 pkn.name(place(node))));
  }
  return network;
}

}  // namespace boolfit
