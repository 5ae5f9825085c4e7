#include "cli/certificate.hpp"

#include <fmt/core.h>

#include "cli/search_arguments.hpp"
#include "cli/stored_json.hpp"

namespace boolfit::cli {
namespace {

constexpr const char* certificate_format = "boolfit-certificate";
constexpr const char* certificate_kind = "a boolfit certificate";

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

/// Everything but the networks, which may be far too many to hold at once.
stored::Json without_networks(const Source& source) {
  using Json = stored::Json;
  Json json = Json::parse(source.text, [](int depth, Json::parse_event_t event, const Json& parsed) {
    return !(depth == 1 && event == Json::parse_event_t::key && parsed == "networks");
  });
  if (json.at("format") != certificate_format) source.fail(0, "not a certificate; --witness writes one");
  stored::check_version(source, json);
  return json;
}

class CertificateReader {
 public:
  CertificateReader(const Source& source, const Pkn& pkn, const std::vector<std::string>& names)
      : source_(source), pkn_(pkn) {
    State seen(pkn.size());
    for (const auto& name : names) seen.set(columns_.emplace_back(node(name)));
    if (columns_.size() != pkn.size() || !seen.all())
      source.fail(0, "its nodes are not the PKN's; give the files and reading options that it was made with");
  }

  CertifiedNetwork read(const stored::Json& json) const {
    CertifiedNetwork result{static_cast<std::size_t>(whole(json.at("row"))),
                            whole(json.at("weight")),
                            {std::vector<Function>(pkn_.size())},
                            {}};
    for (const auto& [target, terms] : json.at("functions").items()) {
      Function& function = result.network.functions[node(target)];
      for (const auto& literals : terms) function.push_back(term(literals));
      std::sort(function.begin(), function.end());
    }
    for (const auto& experiment : json.at("experiments")) {
      auto& states = result.witness.trace.emplace_back();
      for (const auto& digits : experiment.at("states")) states.push_back(state(digits));
      auto& steps = result.witness.updates.emplace_back();
      for (const auto& step : experiment.at("steps")) {
        auto& updates = steps.emplace_back();
        for (const auto& names : step) {
          Update& update = updates.emplace_back();
          for (const auto& name : names) update.push_back(node(name));
        }
      }
    }
    return result;
  }

 private:
  std::int64_t whole(const stored::Json& json) const {
    if (!json.is_number_unsigned()) source_.fail(0, "a row or a weight is not a whole number");
    return json.get<std::int64_t>();
  }

  Node node(const std::string& name) const {
    const auto found = pkn_.find(name);
    if (!found) source_.fail(0, "'" + name + "' is not a node of the PKN");
    return *found;
  }

  Term term(const stored::Json& literals) const {
    Term result;
    for (const std::string name : literals) {
      const bool negated = name.starts_with('!') && !pkn_.find(name);
      result.push_back({node(name.substr(negated)), !negated});
    }
    if (result.empty()) source_.fail(0, "a term has no literal");
    std::sort(result.begin(), result.end());
    return result;
  }

  State state(const std::string& digits) const {
    if (digits.size() != columns_.size() || digits.find_first_not_of("01") != std::string::npos)
      source_.fail(0, "a state is not one 0 or 1 for each node");
    State result(digits.size());
    for (std::size_t i = 0; i < digits.size(); ++i) result[columns_[i]] = digits[i] == '1';
    return result;
  }

  const Source& source_;
  const Pkn& pkn_;
  std::vector<Node> columns_;
};

}  // namespace

CertificateWriter::CertificateWriter(OutputFile& file, const Inputs& inputs, const FitOptions& options,
                                     std::size_t listed)
    : file_(file) {
  stored::Json json = stored::header(certificate_format, inputs.digests);
  json["semantics"] = semantics_name(options.semantics);
  json["factor"] = options.factor;
  json["listed"] = listed;
  json["nodes"] = inputs.problem.pkn.names();
  json["experiments"] = stored::Json::array();
  for (const Experiment& experiment : inputs.problem.data.experiments) {
    std::vector<double> times(experiment.points.size());
    std::ranges::transform(experiment.points, times.begin(), &TimePoint::time);
    json["experiments"].push_back({{"name", experiment.name}, {"times", times}});
  }
  std::string opening = stored::text(json);
  opening.pop_back();
  file_.write(opening + ",\n\"networks\":[");
  for (const std::string& name : inputs.problem.pkn.names()) quoted_names_.push_back(stored::text(name));
}

std::string CertificateWriter::evidence(const Witness& witness) const {
  std::string text;
  auto steps = witness.updates.begin();
  append_array(text, witness.trace, [&](const std::vector<State>& states) {
    text += "{\"states\":";
    append_array(text, states, [&](const State& state) {
      text += '"';
      for (std::size_t node = 0; node < state.size(); ++node) text += state[node] ? '1' : '0';
      text += '"';
    });
    text += ",\"steps\":";
    append_array(text, *steps++, [&](const std::vector<Update>& updates) {
      append_array(text, updates, [&](const Update& update) {
        append_array(text, update, [&](Node node) { text += quoted_names_[node]; });
      });
    });
    text += '}';
  });
  return text;
}

void CertificateWriter::add(std::size_t row, const Network& network, Weight weight,
                            const std::string& evidence) {
  std::string text =
      fmt::format("{}\n{{\"row\":{},\"weight\":{},\"functions\":{{", first_ ? "" : ",", row, weight);
  first_ = false;
  for (Node node = 0; node < network.functions.size(); ++node) {
    if (network.functions[node].empty()) continue;
    text.append(text.back() == '{' ? "" : ",").append(quoted_names_[node]).append(":");
    append_array(text, network.functions[node], [&](const Term& term) {
      append_array(text, term,
                   [&](Literal l) { text.append(l.value ? "\"" : "\"!").append(quoted_names_[l.node], 1); });
    });
  }
  file_.write(text + "},\"experiments\":" + evidence + "}");
}

void CertificateWriter::commit() { finish(file_, "\n]}\n"); }

CertificateHeader read_certificate_header(const Source& source) {
  return stored::reading(source, certificate_kind, [&] {
    const stored::Json json = without_networks(source);
    const int factor = json.at("factor");
    if (factor < 2 || factor % 2) source.fail(0, "its factor is not a positive even number");
    return CertificateHeader{parse_semantics(json.at("semantics")), factor, json.at("listed"),
                             stored::digests(json), json.at("nodes")};
  });
}

void scan_certificate(const Source& source, const CertificateHeader& header, const Pkn& pkn,
                      const std::function<void(const CertifiedNetwork&)>& visit) {
  using Json = stored::Json;
  const CertificateReader reader(source, pkn, header.nodes);
  bool in_networks = false;
  stored::reading(source, certificate_kind, [&] {
    return Json::parse(source.text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
      if (depth == 1 && event == Json::parse_event_t::key) in_networks = parsed == "networks";
      if (!in_networks || depth != 2 || event != Json::parse_event_t::object_end) return true;
      visit(reader.read(parsed));
      return false;
    });
  });
}

}  // namespace boolfit::cli
