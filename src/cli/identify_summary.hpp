#pragma once

#include "boolfit/search/identify.hpp"

namespace boolfit::cli {

/// What was found and what is proved, and the first network as formulas.
std::string identify_summary(const Problem& problem, const IdentifyOptions& options,
                             const Identification& result);

/// The sentence of that summary on how many networks there are, and whether that is all.
std::string list_summary(const IdentifyOptions& options, const Identification& result);

std::string statistics_summary(const Statistics& statistics);

/// A row for each term and edge in use.
std::string census_csv(const Census& census, const Pkn& pkn);

/// part / whole, for numbers of any size; 0 if the whole is.
double share(const BigCount& part, const BigCount& whole);

/// The mean, over all pairs of networks, of the number of terms that only one of the two has.
double mean_distance(const Family& networks);

}  // namespace boolfit::cli
