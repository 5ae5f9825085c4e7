#include "boolfit/workflow/report.hpp"

#include "arguments.hpp"
#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class ReportCommand : public Command {
 public:
  void declare(Parser& parser) override {
    cli::declare(parser, request_);
    parser.add("-o,--output", request_.page_path, "The HTML page to write");
    parser.add("--export", request_.export_folder,
               "Write the figures as SVG and the tables as CSV into this folder");
    parser.add("--sample", request_.sample,
               "Fit at most this many networks to choose the trace shown; 0: all");
    parser.add("--max-edges", request_.max_edges,
               "Draw at most this many links, the commonest (default: 80 to 600, by the networks' size)");
    parser.flag("--curves,!--no-curves", request_.curves,
                "Fit kinetics and draw them over the data (the default), or save that time");
    parser.add("--title", request_.title, "The page's title");
    parser.input("--assessment", request_.assessment,
                 "Also show what `assess --json` printed into this file");
    parser.input("--controls", request_.controls, "Also show what `control --json` printed into this file");
    terminal_.declare(parser);
  }

  ExitStatus run() override {
    if (request_.page_path.empty() && request_.export_folder.empty())
      throw InputError("name a page with -o report.html, or a folder with --export");
    const auto result = report(request_, terminal_.monitor({request_.page_path}));
    terminal_.warn(result.report.warnings);
    terminal_.show(request_, result);
    terminal_.hand_over(result.report.parts);
    return success;
  }

 private:
  workflow::ReportRequest request_;
  Terminal terminal_;
};

const bool report_registered =
    register_command<ReportCommand>("report", "Draw a family of networks and its fit on one HTML page",
                                    "boolfit report pkn.sif data.csv networks.csv -o report.html");

}  // namespace
}  // namespace boolfit::cli
