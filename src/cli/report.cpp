#include "cli/report.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "boolfit/model/error.hpp"
#include "boolfit/report/report.hpp"
#include "cli/stored_json.hpp"
#include "cli/study.hpp"

namespace boolfit::cli {
namespace {

/// As it would be typed into a shell.
std::string shell_command(const std::vector<std::string>& arguments) {
  std::string text = "boolfit";
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
      return std::isalnum(c) ||
             std::string_view("+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
    });
    text += plain ? " " + word : fmt::format(" '{}'", boost::replace_all_copy(word, "'", "'\\''"));
  }
  return text;
}

Provenance provenance_of(const Inputs& inputs, std::vector<std::string> claims, std::string_view record) {
  Provenance provenance{"Boolean networks", std::move(claims), inputs.summary, {}, BOOLFIT_VERSION, {}};
  for (const auto& [role, path, digest] : inputs.digests) {
    provenance.digests.push_back({role, path, digest});
    if (role == "data") provenance.title += " for " + std::filesystem::path(path).filename().string();
  }
  if (!record.empty()) {
    const auto json = stored::Json::parse(record);
    const std::vector<std::string> command = json.at("command");
    if (command != command_line()) provenance.commands.push_back(shell_command(command));
    if (const std::string version = json.at("boolfit"); version != provenance.version)
      provenance.version += ", from networks found by " + version;
  }
  provenance.commands.push_back(shell_command(command_line()));
  return provenance;
}

void print_warnings(const Report& report) {
  for (const std::string& warning : report.warnings) fmt::print(stderr, "boolfit: {}\n", warning);
}

class ReportCommand : public Command {
 public:
  void declare(Parser& parser) override {
    study_.declare(parser);
    parser.add("-o,--output", page_path_, "The HTML page to write");
    parser.add("--export", folder_, "Write the figures as SVG and the tables as CSV into this folder");
    parser.add("--sample", sample_, "Fit at most this many networks to choose the trace shown; 0: all")
        .range(0, largest_count);
    parser
        .add("--max-edges", max_edges_,
             "Draw the commonest terms up to this many edges (default: 80 to 600, by the networks' size)")
        .range(1, 2000);
  }

  ExitStatus run() override {
    if (page_path_.empty() && folder_.empty())
      throw InputError("name a page with -o report.html, or a folder with --export");
    return study_.run([&](Study& study) { write(study); });
  }

 private:
  void write(const Study& study) const {
    Outputs outputs(study.inputs.paths(), study_.fit.json);
    OutputFile* page = outputs.open(page_path_);
    const Report report = make_report(study.inputs.problem, study.networks,
                                      provenance_of(study.inputs, study.claims, study.record),
                                      {study.fitting, sample_, max_edges_.value_or(0)});
    throw_if_cancelled(study.fitting);
    // Every path is checked before any file is replaced.
    std::vector<OutputFile*> parts;
    if (!folder_.empty()) {
      std::filesystem::create_directories(folder_);
      for (const auto& [name, text] : report.parts)
        parts.push_back(outputs.open(std::filesystem::path(folder_) / name));
    }
    std::vector<std::string> written;
    if (page) {
      finish(*page, report.page);
      written.push_back(page_path_);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      finish(*parts[i], report.parts[i].second);
      written.push_back(parts[i]->path());
    }
    print_warnings(report);
    if (study_.fit.json)
      outputs.print(
          stored::text({{"files", written}, {"claims", study.claims}, {"warnings", report.warnings}}) + '\n');
    if (!study_.talk()) return;
    outputs.print(study_summary(study));
    for (const std::string& path : written) outputs.print(fmt::format("Wrote {}\n", path));
  }

  StudyOptions study_;
  std::string page_path_, folder_;
  std::uint64_t sample_ = ReportOptions().fitted_networks;
  std::optional<std::uint64_t> max_edges_;
};

const bool report_registered =
    register_command<ReportCommand>("report", "Draw a family of networks and its fit on one HTML page",
                                    "boolfit report pkn.sif data.csv networks.csv -o report.html");

}  // namespace

void write_report(OutputFile& page, const Inputs& inputs, const Family& networks, std::string_view record,
                  const FitOptions& options) {
  const Report report = make_report(inputs.problem, networks,
                                    provenance_of(inputs, recorded_claims(record), record), {options});
  finish(page, report.page);
  print_warnings(report);
}

}  // namespace boolfit::cli
