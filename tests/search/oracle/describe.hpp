#pragma once

#include "boolfit/search/identify.hpp"

/// Text for failure messages, and for comparing answers.
namespace boolfit::brute {

std::string describe(const Problem& problem, const IdentifyOptions& options);
std::string describe(const Network& network, const Pkn& pkn);
std::string describe(const std::vector<Suspect>& suspects, const Pkn& pkn);
/// The count and every term and edge in use, sorted.
std::string describe(const Census& census, const Pkn& pkn);

/// One line a network, sorted.
std::vector<std::string> lines(const Family& networks, const Pkn& pkn);
/// The first few of the lines `some` that `all` lacks, a repeat included; empty if there are none.
std::string not_among(const std::vector<std::string>& some, const std::vector<std::string>& all);

/// Counts the networks one by one.
Census census(const Family& networks);

}  // namespace boolfit::brute
