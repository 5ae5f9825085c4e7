#include "workflow/certificate.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <utility>

#include "io/text.hpp"
#include "workflow/json.hpp"
#include "workflow/outputs.hpp"

namespace boolfit::workflow {
namespace {

constexpr const char* certificate_format = "boolfit-certificate";
constexpr int certificate_version = 2;

template <class Items, class Append>
void append_array(std::string& text, const Items& items, Append append) {
  text += '[';
  for (const auto& item : items) {
    append(item);
    text += ',';
  }
  if (!items.empty()) text.pop_back();
  text += ']';
}

void append_state(std::string& text, const State& state) {
  text += '"';
  for (std::size_t node = 0; node < state.size(); ++node) text += state[node] ? '1' : '0';
  text += '"';
}

/// Keeps what `wanted` accepts. A file is not held in memory.
Json parse(const Input& input, const Job& job, const Json::parser_callback_t& wanted) {
  const Json::parser_callback_t watched = [&](int depth, Json::parse_event_t event, Json& parsed) {
    job.throw_if_stopping();
    return wanted(depth, event, parsed);
  };
  try {
    if (input.in_memory()) return Json::parse(input.read()->text, watched);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(input.name().c_str(), "re"),
                                                               std::fclose);
    if (!file) throw InputError(fmt::format("cannot read {}: {}", input.name(), std::strerror(errno)));
    return Json::parse(file.get(), watched);
  } catch (const Json::exception& error) {
    refuse_json(input.name(), "a boolfit certificate", error);
  }
}

class CertificateReader {
 public:
  CertificateReader(const std::string& file, const Pkn& pkn, const CertificateHeader& header)
      : file_(file), pkn_(pkn), window_(header.window) {
    State seen(pkn.size());
    for (const auto& name : header.nodes)
      if (const auto found = pkn.find(name)) seen.set(columns_.emplace_back(*found));
    if (header.nodes.size() != pkn.size() || !seen.all())
      fail("its nodes are not the PKN's; give the files and reading options that it was made with");
  }

  void read(const Field& entry, const std::function<void(const CertifiedNetwork&)>& visit) {
    const auto row = entry["row"].as<std::size_t>();
    const auto weight = entry["weight"].as<Weight>();
    if (entry.has("like")) {
      const auto like = recent_.find(entry["like"].as<std::size_t>());
      if (like == recent_.end()) entry["like"].fail("the row of a recent full entry");
      const auto& [base, evidence] = like->second;
      return visit({row, weight, network(entry, base), evidence});
    }
    std::pair full(network(entry, {std::vector<Function>(pkn_.size())}), witness(entry));
    visit({row, weight, full.first, full.second});
    recent_.emplace(row, std::move(full));
    if (recent_.size() > window_) recent_.erase(recent_.begin());
  }

 private:
  Network network(const Field& entry, Network base) const {
    for (const Field& terms : entry["functions"].members()) {
      Function& function = base.functions[node(std::string(terms.name()))];
      function.clear();
      for (const Field& literals : terms.elements()) function.push_back(term(literals));
      std::ranges::sort(function);
    }
    return base;
  }

  Witness witness(const Field& entry) const {
    Witness witness;
    if (entry.has("resting_state")) witness.rest = state(entry["resting_state"]);
    for (const Field& experiment : entry["experiments"].elements()) {
      auto& states = witness.trace.emplace_back();
      for (const Field& digits : experiment["states"].elements()) states.push_back(state(digits));
      auto& steps = witness.updates.emplace_back();
      for (const Field& step : experiment["steps"].elements()) steps.push_back(updates(step));
      if (!experiment.has("outcome")) continue;
      const Field outcome = experiment["outcome"];
      witness.endings.push_back(
          {updates(outcome["updates"]), state(outcome["state"]), state(outcome["open"])});
    }
    return witness;
  }

  [[noreturn]] void fail(const std::string& message) const { throw InputError(file_ + ": " + message); }

  Node node(const std::string& name) const {
    const auto found = pkn_.find(name);
    if (!found) fail(quote(name) + " is not a node of the PKN");
    return *found;
  }

  Term term(const Field& literals) const {
    Term result;
    for (const std::string& name : literals.as<std::vector<std::string>>()) {
      const bool negated = name.starts_with('!') && !pkn_.find(name);
      result.push_back({node(name.substr(negated)), !negated});
    }
    if (result.empty()) fail("a term has no literal");
    std::sort(result.begin(), result.end());
    return result;
  }

  std::vector<Update> updates(const Field& step) const {
    std::vector<Update> result;
    for (const Field& names : step.elements()) {
      Update& update = result.emplace_back();
      for (const Field& name : names.elements()) update.push_back(node(name.as<std::string>()));
    }
    return result;
  }

  State state(const Field& field) const {
    const auto digits = field.as<std::string>();
    if (digits.size() != columns_.size() || digits.find_first_not_of("01") != std::string::npos)
      fail("a state is not one 0 or 1 for each node");
    State result(digits.size());
    for (std::size_t i = 0; i < digits.size(); ++i) result[columns_[i]] = digits[i] == '1';
    return result;
  }

  const std::string& file_;
  const Pkn& pkn_;
  std::size_t window_;
  std::vector<Node> columns_;
  std::map<std::size_t, std::pair<Network, Witness>> recent_;  ///< Full entries, by row.
};

}  // namespace

CertificateWriter::CertificateWriter(OutputFile& file, const Inputs& inputs, const FitOptions& options,
                                     std::size_t listed, std::size_t window)
    : file_(file), window_(window) {
  Json json = json_header(certificate_format, inputs.digests, certificate_version);
  json["semantics"] = spelling(options.semantics);
  json["rest"] = spelling(inputs.problem.constraints.rest);
  json["factor"] = options.factor;
  json["listed"] = listed;
  json["window"] = window;
  json["nodes"] = inputs.problem.pkn.names();
  json["experiments"] = Json::array();
  for (const Experiment& experiment : inputs.problem.data.experiments) {
    std::vector<double> times(experiment.points.size());
    std::ranges::transform(experiment.points, times.begin(), &TimePoint::time);
    json["experiments"].push_back({{"name", experiment.name}, {"times", times}});
  }
  std::string opening = json_text(json);
  opening.pop_back();
  file_.write(opening + ",\n\"networks\":[");
  for (const std::string& name : inputs.problem.pkn.names()) quoted_names_.push_back(json_text(name));
}

std::string CertificateWriter::evidence(const Witness& witness) const {
  std::string text;
  const auto append_updates = [&](const std::vector<Update>& updates) {
    append_array(text, updates, [&](const Update& update) {
      append_array(text, update, [&](Node node) { text += quoted_names_[node]; });
    });
  };
  if (!witness.rest.empty()) {
    append_state(text += "\"resting_state\":", witness.rest);
    text += ',';
  }
  std::size_t e = 0;
  append_array(text += "\"experiments\":", witness.trace, [&](const std::vector<State>& states) {
    append_array(text += "{\"states\":", states, [&](const State& state) { append_state(text, state); });
    append_array(text += ",\"steps\":", witness.updates[e], append_updates);
    if (!witness.endings.empty()) {
      text += ",\"outcome\":{\"updates\":";
      append_updates(witness.endings[e].updates);
      append_state(text += ",\"state\":", witness.endings[e].state);
      append_state(text += ",\"open\":", witness.endings[e].open);
      text += '}';
    }
    text += '}';
    ++e;
  });
  return text;
}

std::string CertificateWriter::functions(const Network& network, const Network& base) const {
  std::string text = "{";
  for (Node node = 0; node < network.functions.size(); ++node) {
    if (network.functions[node] == base.functions[node]) continue;
    text.append(text.size() == 1 ? "" : ",").append(quoted_names_[node]).append(":");
    append_array(text, network.functions[node], [&](const Term& term) {
      append_array(text, term,
                   [&](Literal l) { text.append(l.value ? "\"" : "\"!").append(quoted_names_[l.node], 1); });
    });
  }
  return text + '}';
}

void CertificateWriter::add(std::size_t row, Network network, Weight weight, std::string evidence) {
  file_.write(
      fmt::format("{}\n{{\"row\":{},\"weight\":{},", std::exchange(first_, false) ? "" : ",", row, weight));
  if (const auto known = by_evidence_.find(evidence); known != by_evidence_.end()) {
    const FullEntry& like = *known->second;
    return file_.write(
        fmt::format(R"("like":{},"functions":{}}})", like.row, functions(network, like.network)));
  }
  const Network empty{std::vector<Function>(network.functions.size())};
  file_.write(fmt::format(R"("functions":{},{}}})", functions(network, empty), evidence));
  const FullEntry& entry = recent_.emplace_back(row, std::move(network), std::move(evidence));
  by_evidence_.emplace(entry.evidence, &entry);
  if (recent_.size() <= window_) return;
  by_evidence_.erase(recent_.front().evidence);
  recent_.pop_front();
}

void CertificateWriter::commit() { finish(file_, "\n]}\n"); }

CertificateHeader read_certificate_header(const Input& input, const Job& job) {
  const Json json = parse(input, job, [](int depth, Json::parse_event_t event, const Json& parsed) {
    return !(depth == 1 && event == Json::parse_event_t::key && parsed == "networks");
  });
  const Field top(json, input.name());
  if (!top.has("format") || json["format"] != certificate_format)
    throw InputError(input.name() + ": not a certificate; --witness writes one");
  check_version(top, certificate_version);
  const int factor = top["factor"].as<int>();
  if (factor < 2 || factor % 2) top["factor"].fail("a positive even number");
  return {top["semantics"].as<Semantics>(),
          top.has("rest") ? top["rest"].as<Rest>() : Rest::none,
          factor,
          top["listed"].as<std::size_t>(),
          top.has("window") ? top["window"].as<std::size_t>() : 0,
          read_digests(top),
          top["nodes"].as<std::vector<std::string>>()};
}

void scan_certificate(const Input& input, const CertificateHeader& header, const Pkn& pkn, const Job& job,
                      const std::function<void(const CertifiedNetwork&)>& visit) {
  CertificateReader reader(input.name(), pkn, header);
  bool in_networks = false;
  parse(input, job, [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) in_networks = parsed == "networks";
    if (!in_networks || depth != 2 || event != Json::parse_event_t::object_end) return true;
    reader.read({parsed, input.name(), "networks"}, visit);
    return false;
  });
}

}  // namespace boolfit::workflow
