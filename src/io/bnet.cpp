#include <fmt/core.h>

#include <functional>
#include <map>

#include "boolfit/io/table.hpp"
#include "io/logic.hpp"
#include "io/model_formats.hpp"
#include "io/row_splitter.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

constexpr std::string_view rename_mark = "# boolfit name: ";

bool is_identifier_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

std::string identifier_for(std::string name) {
  std::replace_if(name.begin(), name.end(), std::not_fn(is_identifier_letter), '_');
  const bool reserved = is_one_of(name, {"true", "false", "targets", "all", "any", "maj", "sumgt", "sumlt",
                                         "sumis", "timeis", "timegt", "timelt"});
  return reserved || name.empty() || (name[0] >= '0' && name[0] <= '9') ? "n_" + name : name;
}

}  // namespace

Pkn with_identifiers(const Pkn& pkn) {
  Pkn result;
  std::map<std::string, std::size_t> clashes;
  for (const std::string& name : pkn.names()) {
    const std::string stem = identifier_for(name);
    std::string identifier = stem;
    while (identifier != name && (pkn.find(identifier) || result.find(identifier)))
      identifier = fmt::format("{}_{}", stem, ++clashes[stem] + 1);
    result.add_node(identifier);
  }
  return result;
}

Model renamed(Model model, const std::vector<std::string>& names, const Source& source) {
  Pkn pkn;
  for (Node node = 0; node < names.size(); ++node)
    if (pkn.add_node(names[node]) != node)
      source.fail(0, fmt::format("two nodes are named {}; rename one", quote(names[node])));
  for (Node node = 0; node < names.size(); ++node)
    for (const Literal regulator : model.pkn.regulators(node)) pkn.add_edge(regulator, node);
  model.pkn = std::move(pkn);
  return model;
}

Model read_bnet(const Source& source) { return read_bnet(source, nullptr); }

Model read_bnet(const Source& source, std::vector<std::string>* too_large) {
  struct Rule {
    std::string expression;
    std::size_t line;
  };
  Model model;
  std::vector<Rule> rules;  // By node: those with a rule come first, in the file's order.
  std::map<std::string, std::string> originals;
  RowSplitter splitter;
  Lines lines(source.text);
  for (Line line; lines.next(line);) {
    if (const std::size_t equals = line.text.find(" = ");
        line.text.starts_with(rename_mark) && equals != line.text.npos)
      originals.emplace(trim(line.text.substr(0, equals).substr(rename_mark.size() - 1)),
                        trim(line.text.substr(equals + 2)));
    const std::string_view text = line.text.substr(0, line.text.find('#'));
    if (text.find_first_not_of(" \t,;") == text.npos) continue;
    const std::size_t mark = text.find_first_of(",;");
    const auto& cells = splitter.words(text, mark == text.npos ? '\t' : text[mark]);
    if (cells.size() < 2) source.fail(line.number, "expected a rule such as: target, a & !b | c");
    if (is_one_of(cells[0], {"targets"}) && is_one_of(cells[1], {"factors", "functions"})) continue;
    if (cells.size() > 3 || (cells.size() == 3 && parse_number(cells[2]) != 1.0))
      source.fail(line.number,
                  "probabilities and operators such as maj(a, b) are not supported; use ! & | ( )");
    const Node node = model.pkn.add_node(std::string(cells[0]));
    if (node < rules.size())
      source.fail(line.number, fmt::format("{} already has a rule, in line {}; keep one", quote(cells[0]),
                                           rules[node].line));
    rules.push_back({std::string(cells[1]), line.number});
  }
  if (rules.empty()) source.fail(0, "no rule in this file");

  Logic logic(source, too_large);
  for (Node node = 0; node < rules.size(); ++node) {
    logic.begin(model.pkn.name(node), rules[node].line);
    set_rule(model, node, logic.parse(rules[node].expression, model.pkn));
  }
  std::vector<std::string> names = model.pkn.names();
  for (std::string& name : names)
    if (const auto original = originals.find(name); original != originals.end() && !original->second.empty())
      name = original->second;
  return renamed(std::move(model), names, source);
}

std::string bnet_text(const Network& network, const Pkn& pkn) {
  const Pkn safe = with_identifiers(pkn);
  std::string text = "targets, factors\n";
  for (Node node = 0; node < pkn.size(); ++node) {
    const Function& function = network.functions[node];
    const std::optional<bool> constant = constant_value(function);
    const std::string rule = constant           ? (*constant ? "1" : "0")
                             : function.empty() ? safe.name(node)
                                                : formula(function, safe);
    text += fmt::format("{}, {}\n", safe.name(node), rule);
  }
  for (Node node = 0; node < pkn.size(); ++node)
    if (safe.name(node) != pkn.name(node))
      text += fmt::format("{}{} = {}\n", rename_mark, safe.name(node), pkn.name(node));
  return text;
}

}  // namespace boolfit
