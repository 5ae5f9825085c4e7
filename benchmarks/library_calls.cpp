// Times workflow::identify, as the yardstick of python_calls.py. Each line of the input is a PKN, a data file
// and a rest rule, and the answer is the seconds that one call took.

#include <chrono>
#include <iomanip>
#include <iostream>

#include "boolfit/workflow/identify.hpp"
#include "boolfit/workflow/spelling.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): the script that runs this shows the failure.
int main() {
  namespace workflow = boolfit::workflow;
  using Clock = std::chrono::steady_clock;
  for (std::string pkn, data, rest; std::cin >> std::quoted(pkn) >> std::quoted(data) >> rest;) {
    const Clock::time_point start = Clock::now();
    workflow::IdentifyRequest request;
    request.problem.pkn = pkn;
    request.problem.data = data;
    request.problem.reading.rest = workflow::spelt<boolfit::Rest>(rest);
    request.limits.threads = 1;
    const std::size_t listed = workflow::identify(request).found.networks.size();
    std::cout << std::chrono::duration<double>(Clock::now() - start).count() << ' ' << listed << '\n'
              << std::flush;
  }
}
