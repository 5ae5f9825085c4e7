#pragma once

#include <array>
#include <cstdint>

namespace boolfit {

// Name, default, least and greatest value, meaning. The least value, or the one named, switches a technique
// off.
// clang-format off
#define BOOLFIT_TUNING(X)                                                                                      \
  /* The solver */                                                                                             \
  X(retraction_cells,    10'000, 0, 1 << 30, "undo single decisions past so many nodes times points; most: never") \
  X(retraction_distance,  2'000, 0, 1 << 30, "and then only where backtracking would undo so many assignments") \
  X(restart_conflicts,       15, 1, 1 << 30, "conflicts between restarts; most: none")                        \
  X(enumeration_restarts,   200, 1, 1 << 30, "the same while enumerating")                                    \
  X(longest_backjump,         5, 0, 1 << 30, "past so many levels, backtrack chronologically; most: never")   \
  X(minimisation_depth,      20, 0, 100,     "how far to look for implied literals in a learnt clause")       \
  X(learnt_clauses,       2'000, 0, 1 << 30, "learnt clauses before the first deletion; most: keep all")      \
  X(hard_conflicts,          50, 0, 1 << 30, "conflicts in a row before branching on events; most: never")    \
  X(unfounded_depth,          4, 0, 8,       "how far to look for false goals that belong to an unfounded set") \
  X(unfounded_delay,         30, 0, 100,     "unfounded sets before that begins")                               \
  X(dormancy_work,            8, 0, 1'000,   "propagations a variable between putting unwanted goals to sleep") \
  X(dormancy_delay,     500'000, 0, 1 << 30, "propagations before that begins")                                \
  X(target_phases,            1, 0, 1,       "follow the best solution after a restart")                      \
  /* The encoding */                                                                                           \
  X(move_closure,             1, 0, 1,       "rule out the moves that no network can make")                   \
  X(strict_stages,            1, 0, 1,       "first try to contradict nothing, or nothing in long runs")      \
  X(long_run,                 4, 2, 1 << 30, "equal points that make a long run")                             \
  X(skip_repeats,             1, 0, 1,       "let nothing move between equal points that are matched")        \
  X(tabled_regulators,        8, 0, 10,      "keep a truth table for a node with so few regulators")           \
  X(listed_regulators,        5, 0, 8,       "list all terms of a node with so few regulators")               \
  X(listed_extensions,        3, 0, 8,       "list all terms of a class with so few further regulators")      \
  X(crowded_regulators,      11, 1, 64,      "past so many, ask which literal tells moments apart; most: never") \
  X(fewest_turns,             2, 1, 24,      "count the turns of a readout that turns this often")            \
  X(most_turns,              24, 0, 24,      "and up to so many")                                             \
  X(departures,               1, 0, 1,       "trace each change from the resting state back to a treatment")  \
  X(unchecked_events,         4, 1, 8,       "changes of a node in one step before states are searched")      \
  /* Optimisation */                                                                                           \
  X(large_cells,         10'000, 0, 1 << 30, "avoid starting afresh past so many nodes times points; most: never") \
  X(rest_scale,              10, 1, 1'000,   "a rest rule multiplies large_cells and retraction_cells by this") \
  X(shrinking_trials,         4, 0, 100,     "members of a core that must prove necessary before it is kept") \
  X(wide_core,               20, 0, 1 << 30, "members past which a large problem shrinks cores and stratifies") \
  X(stratification,           1, 0, 1,       "assume the dearest soft literals first")                        \
  X(stratum_conflicts,    3'000, 0, 1 << 30, "conflicts without a core, after which cheaper ones join; most: never") \
  X(hardening,                1, 0, 1,       "forbid a soft literal that alone would pass the best score")    \
  X(annealing_share,         50, 0, 1'000,   "the time of local search, as a percentage of the solver's")      \
  X(annealing_edits,         20, 1, 1'000,   "edits for each edge in the shortest cycle of annealing")         \
  X(annealing_delay,  3'000'000, 0, 1 << 30, "ticks before local search begins, 10 times that without a rest rule")  \
  X(neighbourhood_share,     25, 0, 100,     "the percentage of that time which goes to large neighbourhoods")   \
  X(neighbourhood_delay,  2'000, 0, 1 << 20, "ticks of annealing for each node and time point before the first") \
  X(neighbourhood_work,      50, 1, 1 << 20, "propagations for each node and time point in one of them")       \
  X(splitting,                1, 0, 1,       "split a subtree or a cube whose search is slow")                \
  X(racing,                   1, 0, 1,       "let idle threads search copies of a subtree for the same core")   \
  X(slice_work,          50'000, 1, 1 << 30, "propagations between thoughts of splitting and sharing")        \
  /* Enumeration */                                                                                            \
  X(box_terms,               32, 0, 32,      "terms that one node may choose from in a box")                  \
  X(free_boxes,              64, 1, 1 << 30, "boxes before members are proved within a set of active terms")  \
  X(zdd_vertices,       1 << 16, 0, 1 << 30, "vertices before the first garbage collection; most: none")      \
  X(exchange_backlog,     4'096, 0, 1 << 20, "learnt clauses that wait for other threads")                    \
  /* Given networks */                                                                                         \
  X(tabulated_nodes,         16, 0, 16,      "weigh a network with so few nodes by going over all its states") \
  X(cached_results,      20'000, 0, 1 << 20, "scenarios and bounds that are kept for later networks")
// clang-format on

/// The parameters of the search. They change its speed, and never a proved answer.
struct Tuning {
#define BOOLFIT_FIELD(name, usual, least, most, meaning) std::uint64_t name = (usual);
  BOOLFIT_TUNING(BOOLFIT_FIELD)
#undef BOOLFIT_FIELD
};

struct TuningParameter {
  const char* name;
  std::uint64_t Tuning::* field;
  std::uint64_t least, most;
  const char* meaning;
};

inline constexpr std::array tuning_parameters{
#define BOOLFIT_ROW(name, usual, least, most, meaning) \
  TuningParameter{#name, &Tuning::name, least, most, meaning},
    BOOLFIT_TUNING(BOOLFIT_ROW)
#undef BOOLFIT_ROW
};

#undef BOOLFIT_TUNING

/// Throws InputError for a value outside its range.
void check_ranges(const Tuning& tuning);

}  // namespace boolfit
