#include "boolfit/io/edge_table.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "boolfit/io/table.hpp"
#include "io/column_names.hpp"
#include "io/edge_list.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

/// Every SIF file is searched for a header, so the search is short.
constexpr std::size_t last_header_line = 30;
/// From this score on, `reconstruct` selects an edge.
constexpr double selected_score = 0.5;

// OmniPath has accession numbers under `source`, and the names that data use beside them.
std::optional<std::size_t> source_column(const std::vector<std::string>& names) {
  return find_column(
      names, {"sourcegenesymbol", "source", "sourcenode", "sourcename", "sourcegene", "regulator", "tf",
              "from", "node1", "gene1", "protein1", "entitya", "upstream", "parent"});
}

std::optional<std::size_t> target_column(const std::vector<std::string>& names) {
  return find_column(names, {"targetgenesymbol", "target", "targetnode", "targetname", "targetgene", "to",
                             "node2", "gene2", "protein2", "entityb", "downstream", "child"});
}

std::optional<Header> find_edge_header(const Source& source) {
  std::optional<Header> header = find_header(
      source,
      [](Cells cells) {
        if (cells.size() < 2 || cells[0] == "#" ||
            std::ranges::any_of(cells, [](auto cell) { return parse_number(cell).has_value(); }))
          return false;
        const std::vector<std::string> names(cells.begin(), cells.end());
        return target_column(names) && source_column(names);
      },
      last_header_line);
  if (!header) return header;
  const auto& names = header->names;
  const bool sif_order = source_column(names) == 0 && target_column(names) == 2;
  // Below such a line, SIF's several targets, lone nodes and comments keep their meaning.
  const bool heads_sif =
      names[0].starts_with('#') || (names.size() == 3 && fold_case(source.name).ends_with(".sif"));
  // `From EGF to ERK` is a title, and `TF -> target` an edge.
  const bool is_prose = header->separator == ' ' && is_one_of(names[0], {"from"}) && names.size() > 3;
  if (sif_order && (heads_sif || is_prose || is_one_of(names[1], {"->", "-|", "+", "-", "?"})))
    return std::nullopt;
  return header;
}

class EdgeTable {
 public:
  EdgeTable(const Source& source, Header header, const Relations& relations)
      : source_(source),
        header_(std::move(header)),
        edges_(source, relations),
        from_(source_column(header_.names).value_or(0)),
        to_(target_column(header_.names).value_or(0)),
        stimulates_(find_column(header_.names,
                                {"isstimulation", "consensusstimulation", "stimulation", "activation"})),
        inhibits_(find_column(header_.names, {"isinhibition", "consensusinhibition", "inhibition"})),
        directed_(find_column(header_.names, {"isdirected", "directed"})) {
    if (!stimulates_ || !inhibits_) sign_ = find_sign_column();
    if (is_whole_ranking()) score_ = find_column(header_.names, {"score"});
  }

  /// Nothing without a column of weights.
  std::optional<WeightedGraph> read_weights(Notes& notes) {
    const auto column = find_column(header_.names, {"weight", "edgeweight", "score", "combinedscore",
                                                    "confidence", "probability", "prob", "prior"});
    if (!column) return std::nullopt;
    WeightedGraph result;
    std::map<std::pair<Node, Node>, double> sizes;
    double greatest = std::numeric_limits<double>::min();
    const auto add = [&](std::string_view from, std::string_view to, double size) {
      const Node cause = result.graph.add_node(std::string(from)),
                 effect = result.graph.add_node(std::string(to));
      result.graph.add_edge({cause}, effect);
      double& kept = sizes[{cause, effect}];
      greatest = std::max(greatest, kept = std::max(kept, size));
    };
    scan_edges(notes, [&](std::size_t line, Cells cells, std::string_view from, std::string_view to) {
      const double size = std::abs(number_.required(line, cells, *column));
      add(from, to, size);
      if (is_undirected(line, cells)) add(to, from, size);
    });
    for (const std::string& name : lone_) result.graph.add_node(name);
    for (const auto& [pair, size] : sizes) result.weights.emplace(pair, size / greatest);
    notes.push_back("The weights of the edges are in " + quote(header_.names[*column]));
    return result;
  }

  GatedGraph read(Notes& notes) {
    scan_edges(notes, std::bind_front(&EdgeTable::read_row, this));
    if (!edges_.pkn().edge_count() && !unselected_) source_.fail(header_.line, "no edge follows this header");
    const auto& names = header_.names;
    notes.push_back(
        fmt::format("The PKN's edges lead from {} to {}, with {}", quote(names[from_]), quote(names[to_]),
                    sign_ ? "the signs in " + quote(names[*sign_])
                    : stimulates_ && inhibits_
                        ? "the signs in " + quote(names[*stimulates_]) + " and " + quote(names[*inhibits_])
                        : "no column of signs"));
    if (score_)
      notes.push_back(fmt::format("The PKN ranks every pair of nodes: {} with a score below {} left out",
                                  counted(unselected_, "pair"), selected_score));
    if (!lone_.empty()) notes.push_back("Named in a row without an edge: " + listing(lone_));
    if (undirected_)
      notes.push_back(counted(undirected_, "undirected edge") + ": either direction is allowed");
    return edges_.finish(notes);
  }

 private:
  std::optional<int> sign_in(std::string_view cell) const {
    if (const auto sign = edges_.sign_of(cell)) return sign;
    if (const auto number = parse_cell_number(cell)) return *number > 0 ? 1 : -1;
    const std::string word = plain_name(cell);
    if (is_one_of(word, {"positive", "pos"}) || word.starts_with("upregulat")) return 1;
    if (is_one_of(word, {"negative", "neg", "repression", "represses", "repressor"}) ||
        word.starts_with("downregulat"))
      return -1;
    if (is_missing(cell) || is_one_of(word, {"unknown", "both", "dual", "either"})) return 0;
    return std::nullopt;
  }

  /// By its name, by its place, or else by its cells. Numbers that are never negative are no signs.
  std::optional<std::size_t> find_sign_column() const {
    if (const auto named =
            find_column(header_.names, {"sign", "signs", "edgesign", "effect", "mor", "polarity"}))
      return named;
    std::vector<bool> all_signs(header_.names.size(), true), shows_sign(all_signs.size());
    scan_rows(source_, header_, [&](std::size_t, Cells cells) {
      for (std::size_t column = 0; column < cells.size(); ++column) {
        const auto sign = all_signs[column] ? sign_in(cells[column]) : std::nullopt;
        const bool is_number = parse_cell_number(cells[column]).has_value();
        all_signs[column] = sign.has_value();
        if (sign == -1 || (sign == 1 && !is_number)) shows_sign[column] = true;
      }
    });
    const auto likely = find_column(header_.names, {"interaction", "relation", "relationship", "regulation",
                                                    "interactiontype", "type", "mode"});
    if (likely && all_signs[*likely]) return likely;
    for (std::size_t column = 0; column < all_signs.size(); ++column)
      if (column != from_ && column != to_ && all_signs[column] && shows_sign[column]) return column;
    return likely || to_ != from_ + 2 || all_signs.size() > 3 ? likely : from_ + 1;
  }

  /// `reconstruct` lists every pair, most of them with a score near 0.
  bool is_whole_ranking() const {
    if (!find_column(header_.names, {"score"}) || !sign_) return false;
    std::set<std::string> nodes, targets;
    std::size_t rows = 0;
    scan_rows(source_, header_, [&](std::size_t, Cells cells) {
      nodes.emplace(cell_at(cells, from_));
      nodes.emplace(*targets.emplace(cell_at(cells, to_)).first);
      ++rows;
    });
    return rows > 1 && rows == targets.size() * (nodes.size() - 1) && header_.names.size() <= 5;
  }

  bool flag(std::size_t line, Cells cells, std::size_t column) const {
    const std::string_view cell = cell_at(cells, column);
    const auto value = is_missing(cell) ? false : parse_switch(cell) ? parse_switch(cell) : parse_flag(cell);
    if (!value)
      source_.fail(line,
                   fmt::format("{} in column {} must be 0 or 1", quote(cell), quote(header_.names[column])));
    return *value;
  }

  int sign_of_row(std::size_t line, Cells cells) const {
    if (stimulates_ && inhibits_) return flag(line, cells, *stimulates_) - flag(line, cells, *inhibits_);
    if (!sign_) return 0;
    const auto sign = sign_in(cell_at(cells, *sign_));
    if (!sign) source_.fail(line, EdgeList::unknown_sign(cells[*sign_]));
    return *sign;
  }

  /// As in SIF, a name with nothing else in its row is a node without an edge.
  static bool is_lone_node(std::string_view name, Cells cells) {
    return !is_missing(name) && !is_spreadsheet_error(name) && !name.contains('\n') &&
           std::ranges::count_if(cells, [](std::string_view cell) { return !cell.empty(); }) == 1;
  }

  bool is_undirected(std::size_t line, Cells cells) const {
    return directed_ && !flag(line, cells, *directed_);
  }

  void scan_edges(Notes& notes,
                  const std::function<void(std::size_t, Cells, std::string_view, std::string_view)>& take) {
    const auto read = [&](std::size_t line, Cells cells) {
      if (is_comment(cells[0]) && (from_ == 0 || to_ == 0)) return;
      const std::string_view from = cell_at(cells, from_), to = cell_at(cells, to_);
      if (to.empty() && is_lone_node(from, cells)) {
        edges_.add_node(from);
        lone_.emplace_back(from);
        return;
      }
      for (const std::string_view name : {from, to})
        if (name.empty() || name == "NA" || is_spreadsheet_error(name) || name.contains('\n'))
          source_.fail(line, "this row needs a source and a target");
      take(line, cells, from, to);
    };
    note_comments(scan_rows(source_, header_, read), notes);
  }

  void read_row(std::size_t line, Cells cells, std::string_view from, std::string_view to) {
    if (sign_ >= cells.size())
      source_.fail(line, "this row ends before its sign; write 1, -1, or 0 for either");
    if (score_ && number_.required(line, cells, *score_) < selected_score) {
      ++unselected_;
      edges_.add_node(from);
      return edges_.add_node(to);
    }
    const int sign = sign_of_row(line, cells);
    edges_.add_edge(from, sign, to, line);
    if (!is_undirected(line, cells)) return;
    ++undirected_;
    edges_.add_edge(to, sign, from, line);
  }

  const Source& source_;
  Header header_;
  NumberReader number_{source_, header_};
  EdgeList edges_;
  std::vector<std::string> lone_;
  std::size_t from_, to_, unselected_ = 0, undirected_ = 0;
  std::optional<std::size_t> stimulates_, inhibits_, directed_, sign_, score_;
};

}  // namespace

std::optional<GatedGraph> read_edge_table(const Source& source, const Relations& relations, Notes& notes) {
  std::optional<Header> header = find_edge_header(source);
  if (!header) return std::nullopt;
  return EdgeTable(source, std::move(*header), relations).read(notes);
}

WeightedGraph read_weighted_graph(const Source& source, const Relations& relations, Notes& notes) {
  if (std::optional<Header> header = find_edge_header(source))
    if (auto weighted = EdgeTable(source, std::move(*header), relations).read_weights(notes))
      return std::move(*weighted);
  return {read_pkn(source, relations, notes), {}};
}

bool is_edge_table(const Source& source) { return find_edge_header(source).has_value(); }

std::string original_edges_csv(const Compression& compression, const Family& family) {
  const Pkn& pkn = compression.original;
  std::string text = "source,sign,target,networks,share\n";
  for (const auto& [regulator, target, networks] : original_edge_uses(compression, family))
    text += fmt::format(
        "{},{},{},{},{:.6g}\n", csv_cell(pkn.name(regulator.node)), regulator.value ? 1 : -1,
        csv_cell(pkn.name(target)), networks,
        family.empty() ? 0.0 : static_cast<double>(networks) / static_cast<double>(family.size()));
  return text;
}

}  // namespace boolfit
