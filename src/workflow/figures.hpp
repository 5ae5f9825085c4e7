#pragma once

#include "boolfit/search/identify.hpp"

/// Figures that both records and summaries give.
namespace boolfit::workflow {

/// part / whole, for numbers of any size; 0 if the whole is.
double share(const BigCount& part, const BigCount& whole);

/// The mean, over all pairs of networks, of the number of terms that only one of the two has.
double mean_distance(const Family& networks);

/// The true-positive rate as caspots words it.
std::string rate_line(std::size_t true_positives, std::size_t checked, std::size_t undecided);

/// A row for each term and edge in use.
std::string census_csv(const Census& census, const Pkn& pkn);
/// The most used of them, for people.
std::string census_summary(const Census& census, const Pkn& pkn);

}  // namespace boolfit::workflow
