#pragma once

#include <array>
#include <utility>

#include "search/cdcl/solver.hpp"

namespace boolfit::search {

/// The work of a search. docs/architecture.md says what each figure counts.
struct Counters : cdcl::Counters {
  std::uint64_t cores = 0, edits = 0, neighbourhoods = 0, splits = 0, event_cycles = 0, separations = 0,
                reachability_checks = 0, states = 0, undecided = 0, boxes = 0, zdd_collections = 0,
                imported_clauses = 0, dropped_clauses = 0;

  Counters& operator+=(const Counters& other);
  Counters operator-(Counters other) const;
};

inline constexpr auto counter_names = std::to_array<std::pair<const char*, std::uint64_t Counters::*>>({
    {"decisions", &Counters::decisions},
    {"propagations", &Counters::propagations},
    {"conflicts", &Counters::conflicts},
    {"unfounded_sets", &Counters::unfounded_sets},
    {"event_cycles", &Counters::event_cycles},
    {"goals_unfolded", &Counters::goals},
    {"dormant_goals", &Counters::dormant_goals},
    {"separations", &Counters::separations},
    {"deleted_clauses", &Counters::deleted_clauses},
    {"retractions", &Counters::retractions},
    {"models", &Counters::models},
    {"cores", &Counters::cores},
    {"local_edits", &Counters::edits},
    {"neighbourhoods", &Counters::neighbourhoods},
    {"splits", &Counters::splits},
    {"boxes", &Counters::boxes},
    {"zdd_collections", &Counters::zdd_collections},
    {"imported_clauses", &Counters::imported_clauses},
    {"dropped_clauses", &Counters::dropped_clauses},
    {"reachability_checks", &Counters::reachability_checks},
    {"states", &Counters::states},
    {"undecided_checks", &Counters::undecided},
});

inline Counters& Counters::operator+=(const Counters& other) {
  for (const auto& [name, field] : counter_names) this->*field += other.*field;
  return *this;
}

inline Counters Counters::operator-(Counters other) const {
  for (const auto& [name, field] : counter_names) other.*field = this->*field - other.*field;
  return other;
}

}  // namespace boolfit::search
