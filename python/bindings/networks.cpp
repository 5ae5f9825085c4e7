// A list of networks. It stays in the library's compact form, and Python asks for one row or for whole
// columns.

#include "boolfit/io/networks.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "bindings.hpp"
#include "boolfit/io/model.hpp"
#include "cli/host.hpp"

namespace boolfit::python {
namespace {

using cli::NamedFamily;

void check_row(const NamedFamily& list, std::size_t row) {
  if (row >= list.networks.size()) throw nb::index_error("there is no such network");
}

/// Zeros that numpy can take without a copy.
template <class Cell>
std::pair<nb::bytearray, Cell*> new_array(std::size_t cells) {
  nb::bytearray array;
  array.resize(cells * sizeof(Cell));
  std::memset(array.data(), 0, array.size());
  return {array, static_cast<Cell*>(array.data())};
}

/// By term, then by network: whether it has the term.
nb::bytearray term_matrix(const NamedFamily& list) {
  const Family& family = list.networks;
  const auto [array, cells] = new_array<std::uint8_t>(family.size() * family.terms().size());
  for (std::size_t row = 0; row < family.size(); ++row)
    for (const TermId id : family.row(row)) cells[id * family.size() + row] = 1;
  return array;
}

/// Numbers the functions of one node in the order in which they are met, a term at a time. 0 has no term.
class FunctionTree {
 public:
  std::int32_t extend(std::int32_t code, TermId id, const Term& term) {
    const auto [entry, added] = longer_.try_emplace({code, id}, functions_.size());
    if (added) {
      Function function = functions_[code];
      function.insert(std::ranges::lower_bound(function, term), term);
      functions_.push_back(std::move(function));
    }
    return entry->second;
  }

  const std::vector<Function>& functions() const { return functions_; }

 private:
  std::vector<Function> functions_{{}};
  std::map<std::pair<std::int32_t, TermId>, std::int32_t> longer_;
};

/// By node: its formulas, and for each network a 32-bit position among them. None for a node without terms.
auto formula_columns(const NamedFamily& list) {
  const Family& family = list.networks;
  std::vector<std::optional<std::pair<std::vector<std::string>, nb::bytearray>>> columns(list.pkn.size());
  std::vector<std::int32_t*> codes(list.pkn.size());
  for (const auto& [target, term] : family.terms())
    if (!columns[target])
      std::tie(columns[target].emplace().second, codes[target]) = new_array<std::int32_t>(family.size());
  std::vector<FunctionTree> trees(list.pkn.size());
  for (std::size_t row = 0; row < family.size(); ++row) {
    for (const TermId id : family.row(row)) {
      const auto& [target, term] = family.terms()[id];
      codes[target][row] = trees[target].extend(codes[target][row], id, term);
    }
  }
  for (const auto& [column, tree] : std::views::zip(columns, trees))
    if (column)
      for (const Function& function : tree.functions()) column->first.push_back(formula(function, list.pkn));
  return columns;
}

/// Each term's column name, its target, and its literals.
auto named_terms(const NamedFamily& list) {
  std::vector<std::pair<std::string, std::pair<std::string, std::vector<std::pair<std::string, bool>>>>>
      terms;
  for (const TargetTerm& term : list.networks.terms()) {
    auto& [name, parts] = terms.emplace_back();
    name = term_name(term, list.pkn);
    parts.first = list.pkn.name(term.target);
    for (const auto [node, value] : term.term) parts.second.emplace_back(list.pkn.name(node), value);
  }
  return terms;
}

std::vector<TermId> terms_of(const NamedFamily& list, std::size_t row) {
  check_row(list, row);
  return list.networks.row(row) | std::ranges::to<std::vector>();
}

std::vector<std::pair<std::string, std::string>> formulas_of(const NamedFamily& list, std::size_t row) {
  check_row(list, row);
  std::vector<std::pair<std::string, std::string>> formulas;
  const Network network = list.networks.network(row);
  for (const auto& [name, function] : std::views::zip(list.pkn.names(), network.functions))
    if (!function.empty()) formulas.emplace_back(name, formula(function, list.pkn));
  return formulas;
}

std::string model_of(const NamedFamily& list, std::size_t row, const std::string& ending) {
  check_row(list, row);
  const std::optional<ModelFormat> format = model_format("." + ending);
  if (!format) throw workflow::OptionError("a model's format is bnet, sbml, sif, dot or json, not " + ending);
  return model_text(*format, list.networks.network(row), list.pkn);
}

NamedFamily select_rows(const NamedFamily& list, const std::vector<std::size_t>& rows) {
  for (const std::size_t row : rows) check_row(list, row);
  return {list.networks.select(rows), list.pkn};
}

std::string networks_csv(const NamedFamily& list) {
  MemoryFiles::Contents files{{"networks", ""}};
  const MemoryFiles memory(files);
  OutputFile file("networks");
  write_networks(file, list.networks, list.pkn);
  return std::move(files["networks"]);
}

/// For pickles, which hold the nodes and a networks file.
using Pickle = std::pair<std::vector<std::string>, std::string>;

void unpickle(NamedFamily* place, const Pickle& state) {
  Pkn pkn;
  for (const std::string& name : state.first) pkn.add_node(name);
  Family networks = read_networks(make_source("the pickle", state.second), pkn);
  new (place) NamedFamily{std::move(networks), std::move(pkn)};
}

}  // namespace

void bind_networks(nb::module_& module) {
  nb::class_<NamedFamily>(module, "Networks")
      .def("__len__", [](const NamedFamily& list) { return list.networks.size(); })
      .def("__getstate__",
           [](const NamedFamily& list) { return Pickle(list.pkn.names(), networks_csv(list)); })
      .def("__setstate__", &unpickle)
      .def("nodes", [](const NamedFamily& list) { return list.pkn.names(); })
      .def("terms", &named_terms)
      .def("term_matrix", &term_matrix)
      .def("formula_columns", &formula_columns)
      .def("row", &terms_of)
      .def("formulas", &formulas_of)
      .def("model", &model_of)
      .def("select", &select_rows)
      .def("csv", &networks_csv);
}

}  // namespace boolfit::python
