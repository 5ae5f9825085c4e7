// From two files to a report, and a smallest best network as .bnet: best_network PKN DATA [REPORT.html]
#include <boolfit/io/model.hpp>
#include <boolfit/workflow/identify.hpp>
#include <boolfit/workflow/report.hpp>
#include <iostream>

namespace workflow = boolfit::workflow;

int main(int argc, char** argv) try {
  if (argc != 3 && argc != 4) throw std::invalid_argument("usage: best_network PKN DATA [REPORT.html]");
  workflow::IdentifyRequest request;
  request.problem.pkn = argv[1];
  request.problem.data = argv[2];
  request.family = boolfit::FamilyKind::mincard;
  request.limits.time_limit = 60;

  workflow::Monitor monitor;
  monitor.started = [](const std::vector<std::string>& lines) {
    for (const std::string& line : lines) std::cerr << line << '\n';
  };
  const workflow::IdentifyResult result = workflow::identify(request, monitor);
  if (result.found.networks.empty()) throw std::runtime_error("no network was found");
  if (!result.found.optimal) std::cerr << "This network is not proved best.\n";
  std::cout << boolfit::bnet_text(result.found.networks.network(0), result.inputs.problem.pkn);

  if (argc == 4) {
    workflow::ReportRequest drawing;
    drawing.problem = request.problem;
    drawing.networks = result.list();
    drawing.page_path = argv[3];
    std::cerr << workflow::summary(workflow::report(drawing));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
