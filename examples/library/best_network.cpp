// Prints a smallest best-fitting network as .bnet: best_network PKN DATA
#include <boolfit/io/midas.hpp>
#include <boolfit/io/model.hpp>
#include <boolfit/io/pkn.hpp>
#include <boolfit/search/identify.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: best_network PKN DATA");
  boolfit::Notes notes;
  boolfit::Problem problem;
  problem.pkn = boolfit::read_pkn(boolfit::read_source(argv[1]), {}, notes);
  problem.data = boolfit::read_midas(boolfit::read_source(argv[2]), problem.pkn, {}, notes);
  for (const std::string& note : notes) std::cerr << note << '\n';

  boolfit::IdentifyOptions options;
  options.family = boolfit::FamilyKind::mincard;
  options.limit = 1;
  const boolfit::Identification result = boolfit::identify(problem, options);
  if (result.networks.empty()) throw std::runtime_error("no network was found");
  std::cout << boolfit::bnet_text(result.networks.network(0), problem.pkn);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
