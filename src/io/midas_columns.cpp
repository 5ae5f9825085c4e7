#include "io/midas_columns.hpp"

#include <fmt/core.h>

#include <set>

#include "io/midas_names.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace boolfit {
namespace {

class ColumnReader {
 public:
  ColumnReader(const Source& source, const Pkn& pkn, const MidasOptions& options, Notes& notes)
      : source_(source), pkn_(pkn), options_(options), notes_(notes), names_(pkn, source) {}

  MidasColumns read(Header header) {
    columns_.header = std::move(header);
    std::vector<std::pair<std::size_t, std::string_view>> values;
    std::vector<std::string> ignored;
    for (std::size_t i = 0; i < columns_.header.names.size(); ++i) {
      const std::string& column = columns_.header.names[i];
      if (const auto value = after_prefix(column, "dv"))
        values.emplace_back(i, *value);
      else if (const auto time = after_prefix(column, "da"))
        add_time(i, *time);
      else if (const auto treatment = after_prefix(column, "tr"))
        add_treatment(i, TreatmentName(*treatment));
      else if (!after_prefix(column, "id"))
        ignored.push_back(column.empty() ? fmt::format("column {}", i + 1) : quote(column));
    }
    refuse_unknown_treatments();
    add_readouts(values);
    note("Columns that are not TR:, DA:, DV: or ID: are ignored", ignored);
    note("Placeholders, not treatments", placeholders_);
    note("Matched to the PKN under another spelling", {respelt_.begin(), respelt_.end()});
    note_unused_options();
    return std::move(columns_);
  }

 private:
  std::size_t line() const { return columns_.header.line; }
  [[noreturn]] void fail(const std::string& message) const { source_.fail(line(), message); }
  void note(std::string_view what, const std::vector<std::string>& items) {
    if (!items.empty()) notes_.push_back(fmt::format("{}: {}", what, listing(items)));
  }

  std::optional<std::string> rename(std::string_view name) {
    const auto entry = options_.renames.find(std::string(name));
    if (entry == options_.renames.end()) return std::nullopt;
    used_.insert(entry->first);
    return entry->second;
  }

  Node matched(std::string_view written, Node node) {
    if (written != pkn_.name(node)) respelt_.insert(fmt::format("{} as {}", written, pkn_.name(node)));
    return node;
  }

  void add_time(std::size_t position, std::string_view name) {
    if (is_one_of(name, {"all"})) columns_.common_time = position;
    if (!times_.emplace(name, position).second)
      fail(fmt::format("two columns are named {}; remove one", quote(columns_.header.names[position])));
    loose_times_.emplace(fold_case(without_bead(name)), position);
  }

  bool dropped(const TreatmentName& treatment) {
    const std::string name = fold_case(treatment.name), stem = fold_case(treatment.stem().value_or(name));
    bool found = false;
    for (const std::string& wanted : options_.dropped_treatments) {
      if (fold_case(wanted) != name && fold_case(wanted) != stem) continue;
      used_.insert(wanted);
      found = true;
    }
    return found;
  }

  void add_treatment(std::size_t position, const TreatmentName& treatment) {
    if (treatment.kind == TreatmentKind::cell_line)
      return columns_.cell_lines.push_back({position, treatment.name});
    if (treatment.is_placeholder() && !pkn_.find(treatment.name))
      return placeholders_.push_back(treatment.name);
    if (dropped(treatment)) return columns_.treatments.push_back({position, {}});
    std::vector<Literal> effects = renamed_effects(treatment);
    if (effects.empty()) {
      const auto effect = effect_of(treatment);
      if (!effect) return unknown_.push_back(treatment);
      const bool by_stem = !effect->value && fold_case(treatment.name) != fold_case(pkn_.name(effect->node));
      matched(by_stem ? treatment.stem().value_or("") : treatment.name, effect->node);
      effects = {*effect};
    }
    for (const Literal effect : effects)
      if (const auto [first, added] = first_column_.emplace(effect, position); !added)
        notes_.push_back(fmt::format("{} and {} both {} {}", columns_.header.names[first->second],
                                     columns_.header.names[position], effect.value ? "stimulate" : "inhibit",
                                     pkn_.name(effect.node)));
    columns_.treatments.push_back({position, std::move(effects)});
  }

  std::optional<Literal> effect_of(const TreatmentName& treatment) {
    const auto stem = treatment.stem();
    auto whole = pkn_.find(treatment.name);
    std::optional<Node> inhibited;
    if (stem && treatment.name.back() == 'i') inhibited = pkn_.find(*stem);
    if (!whole && !inhibited) {
      whole = names_.find(treatment.name, line());
      if (stem) inhibited = names_.find(*stem, line());
    }
    if (whole && inhibited && treatment.kind == TreatmentKind::unstated)
      fail(fmt::format(
          "TR:{0} may stimulate {1} or inhibit {2}; name the column TR:{1}:Stimuli or TR:{2}:Inhibitors",
          treatment.name, pkn_.name(*whole), pkn_.name(*inhibited)));
    // A node that stands for the drug itself, as `reconstruct` writes it, is on where the drug is applied.
    if (treatment.kind == TreatmentKind::inhibitor && !inhibited && (!whole || is_drug_name(treatment.name)))
      if (const auto drug = names_.find(drug_name(treatment.name), line());
          drug && pkn_.regulators(*drug).empty())
        return Literal{*drug, true};
    if (whole) return Literal{*whole, treatment.kind != TreatmentKind::inhibitor};
    if (inhibited) return Literal{*inhibited, false};
    return std::nullopt;
  }

  /// None if no `--rename` applies. A mixture is renamed to several nodes, `a+b`.
  std::vector<Literal> renamed_effects(const TreatmentName& treatment) {
    const auto stem = treatment.stem();
    auto text = rename(treatment.name);
    const bool by_stem = !text && stem && (text = rename(*stem));
    if (!text) return {};
    TreatmentName target(*text);
    if (target.kind == TreatmentKind::unstated)
      target.kind = by_stem ? TreatmentKind::inhibitor : treatment.kind;
    // Renaming `MEKi` to `mek1` must not turn an inhibitor into a stimulus.
    if (target.kind == TreatmentKind::unstated && stem && treatment.name.back() == 'i' && !target.stem())
      fail(fmt::format("write --rename {}={} if TR:{} is an inhibitor, else --rename {}={}:Stimuli",
                       shell_word(*stem), shell_word(*text), treatment.name, shell_word(treatment.name),
                       shell_word(*text)));
    std::vector<Literal> effects;
    const std::string whole = target.name;
    for (const std::string_view part :
         effect_of(target) ? std::vector<std::string_view>{whole} : split(whole, '+')) {
      target.name = part;
      const auto effect = effect_of(target);
      if (!effect)
        fail(fmt::format("--rename gives {}, which the PKN lacks ({})", quote(part), names_.nearest(part)));
      matched(by_stem ? *stem : treatment.name, effect->node);
      effects.push_back(*effect);
    }
    return effects;
  }

  void refuse_unknown_treatments() const {
    if (unknown_.empty()) return;
    std::vector<std::string> items(unknown_.size());
    std::string all;
    const auto node_name = [](const TreatmentName& treatment) {
      return treatment.name.ends_with('i') ? treatment.stem().value_or(treatment.name) : treatment.name;
    };
    for (std::size_t i = 0; i < std::min<std::size_t>(unknown_.size(), 12); ++i) {
      items[i] = fmt::format("TR:{} ({})", unknown_[i].name, names_.nearest(node_name(unknown_[i])));
      all += (i ? "," : "") + unknown_[i].name;
    }
    const std::string first = node_name(unknown_[0]), example = shell_word(first);
    const bool inhibits = first != unknown_[0].name || unknown_[0].kind == TreatmentKind::inhibitor;
    fail(fmt::format(
        "the PKN has no node for {}. Name the node that it {} with --rename {}=NODE ({}), or leave out "
        "every row that applies it with {} {}",
        listing(items, 12), inhibits ? "inhibits" : "turns on", example,
        inhibits ? "NODE+NODE for several"
                 : fmt::format("{}=NODE:Inhibitors if it is an inhibitor, "
                               "NODE+NODE for a mixture",
                               example),
        options_.drop_option, shell_word(all)));
  }

  std::size_t time_of(std::string_view name) const {
    if (const auto own = times_.find(name); own != times_.end()) return own->second;
    if (const auto own = loose_times_.find(fold_case(without_bead(name))); own != loose_times_.end())
      return own->second;
    if (columns_.common_time) return *columns_.common_time;
    if (times_.size() == 1) return times_.begin()->second;
    fail(fmt::format("DV:{0} has no time; add a column DA:{0} or DA:ALL", name));
  }

  std::optional<Node> readout_node(std::string_view name) {
    const std::string_view bare = without_bead(name);
    for (const std::string_view spelling : {name, bare})
      if (const auto target = rename(spelling)) return matched(bare, names_.require(*target, line()));
    for (const std::string_view spelling : {name, bare})
      if (const auto node = names_.find(spelling, line())) return matched(spelling, *node);
    return std::nullopt;
  }

  void add_readouts(const std::vector<std::pair<std::size_t, std::string_view>>& values) {
    std::set<std::string> chosen, met;
    for (const std::string& name : options_.readouts) chosen.insert(fold_case(name));
    std::vector<std::string> lacking, unchosen;
    for (const auto& [position, name] : values) {
      const auto node = readout_node(name);
      if (!node) {
        lacking.emplace_back(without_bead(name));
        continue;
      }
      bool wanted = chosen.empty();
      if (!wanted)
        for (const std::string_view spelling : {name, without_bead(name), std::string_view(pkn_.name(*node))})
          if (chosen.contains(fold_case(spelling))) wanted = true, met.insert(fold_case(spelling));
      if (wanted)
        columns_.readouts.push_back({position, time_of(name), *node});
      else
        unchosen.push_back(pkn_.name(*node));
    }
    for (const std::string& name : options_.readouts)
      if (!met.contains(fold_case(name)))
        fail(fmt::format("--readouts names {}, which is no DV: column of a node of the PKN", quote(name)));
    if (columns_.readouts.empty()) {
      for (std::size_t i = 0; i < std::min<std::size_t>(lacking.size(), 8); ++i)
        lacking[i] += " (" + names_.nearest(lacking[i]) + ")";
      fail(fmt::format("the PKN has none of the readouts: {}. Match them with --rename OLD=NEW",
                       listing(lacking)));
    }
    auto& readouts = columns_.readouts;
    std::stable_sort(readouts.begin(), readouts.end(),
                     [](const auto& a, const auto& b) { return a.node < b.node; });
    for (std::size_t i = 1; i < readouts.size(); ++i)
      if (readouts[i].node == readouts[i - 1].node)
        fail(fmt::format("columns {} and {} both measure {}; remove one, or put repeats in rows",
                         readouts[i - 1].position + 1, readouts[i].position + 1,
                         pkn_.name(readouts[i].node)));
    note("Readouts that the PKN lacks are left out (see --rename)", lacking);
    note("Left out by --readouts", unchosen);
  }

  void note_unused_options() {
    std::vector<std::string> unused;
    for (const auto& [name, target] : options_.renames)
      if (!used_.contains(name)) unused.push_back(name);
    for (const std::string& name : options_.dropped_treatments)
      if (!used_.contains(name)) unused.push_back(name);
    note("Given to --rename or " + options_.drop_option + ", but no column has that name", unused);
  }

  const Source& source_;
  const Pkn& pkn_;
  const MidasOptions& options_;
  Notes& notes_;
  NameIndex names_;
  MidasColumns columns_;
  std::map<std::string_view, std::size_t> times_;
  std::map<std::string, std::size_t> loose_times_;
  std::map<Literal, std::size_t> first_column_;
  std::vector<TreatmentName> unknown_;
  std::vector<std::string> placeholders_;
  std::set<std::string> respelt_, used_;
};

}  // namespace

MidasColumns read_midas_columns(const Source& source, Header header, const Pkn& pkn,
                                const MidasOptions& options, Notes& notes) {
  return ColumnReader(source, pkn, options, notes).read(std::move(header));
}

}  // namespace boolfit
