// What a literal stands for, in terms that do not depend on the order in which literals were made.

#include "search/events.hpp"

namespace boolfit::search {

std::optional<Name> Events::name(Lit lit, std::span<const std::uint32_t> ids) const {
  using Kind = Meaning::Kind;
  const auto [kind, a, b] = meaning(lit);
  const auto named = [tag = static_cast<std::uint64_t>(kind)](std::uint64_t x, std::uint64_t y,
                                                              std::uint64_t z) {
    return Name{x << 8 | tag, y, z};
  };
  const auto choice_id = [&](std::uint32_t choice) { return ids[variable(choices()[choice].used)]; };
  const auto event_id = [&](std::uint32_t event) { return ids[variable(events_[event].happens)]; };
  switch (kind) {
    case Kind::choice:
      return named(choices()[a].node, choices()[a].literals, choices()[a].extensions);
    case Kind::contains:
      return named(choice_id(a), b, 0);
    case Kind::firing:
    case Kind::long_firing:
    case Kind::silence: {
      const auto [when, index] = Moment::unpack(b);
      if (when == Moment::corner || when == Moment::cofactor) return std::nullopt;
      return named(choice_id(a), when, when == Moment::event ? event_id(index) : index);
    }
    case Kind::cover:
    case Kind::start:
    case Kind::value:
    case Kind::holds:
    case Kind::yields:
    case Kind::active:
    case Kind::outcome:
    case Kind::gives:
      return named(a, b, 0);
    case Kind::tally:
      return named(pack(tallies_[a].gives), tallies_[a].first,
                   std::uint64_t{tallies_[a].times} << 32 | tallies_[a].regulator);
    case Kind::event:
      return named(pack(events_[a].gives), events_[a].step, events_[a].number);
    case Kind::sees:
      return named(a, event_id(b), 0);
    case Kind::phase:
    case Kind::precedes:
      return named(event_id(arcs_[b].from), event_id(arcs_[b].to), 0);
    default:
      return std::nullopt;
  }
}

}  // namespace boolfit::search
