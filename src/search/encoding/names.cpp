#include "search/encoding/names.hpp"

namespace boolfit::search {
namespace {

using Name = NameTable::Name;

// `ids` stand for the earlier variables.
std::optional<Name> name_of(const Encoding& encoding, Lit lit, std::span<const std::uint32_t> ids) {
  const auto& choices = encoding.functions.choices();
  const EventEncoder& events = encoding.events;
  const auto [kind, a, b] = encoding.meaning(lit);
  const auto named = [tag = static_cast<std::uint64_t>(kind)](std::uint64_t x, std::uint64_t y,
                                                              std::uint64_t z) {
    return Name{x << 8 | tag, y, z};
  };
  const auto choice_id = [&](std::uint32_t choice) { return ids[variable(choices[choice].used)]; };
  const auto event_id = [&](std::uint32_t event) { return ids[variable(events.event(event).happens)]; };
  switch (kind) {
    case Kind::choice:
      return named(choices[a].node, choices[a].literals, choices[a].extensions);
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
    case Kind::departure:
    case Kind::visit:
      return named(a, b, 0);
    case Kind::cause:
      return named(ids[a], b, 0);
    case Kind::tally: {
      const TurnEncoder::Tally& tally = encoding.turns.tallies()[a];
      return named(pack(tally.gives), tally.first, std::uint64_t{tally.times} << 32 | tally.regulator);
    }
    case Kind::event:
      return named(pack(events.event(a).gives), events.event(a).step, events.event(a).number);
    case Kind::sees:
      return named(a, event_id(b), 0);
    case Kind::phase:
    case Kind::precedes:
      return named(event_id(events.arc(b).from), event_id(events.arc(b).to), 0);
    default:
      return std::nullopt;
  }
}

}  // namespace

void NameTable::update(const Encoding& copy, Numbering& numbering) {
  auto& [ids, literals] = numbering;
  while (ids.size() < copy.solver.literal_count() / 2) {
    auto id = static_cast<std::uint32_t>(ids.size());
    const Lit lit{2 * id};
    if (id >= inherited_) {
      const std::optional<Name> name = name_of(copy, lit, ids);
      id = name ? ids_.try_emplace(*name, inherited_ + ids_.size()).first->second : 0;
    }
    ids.push_back(id);
    if (id >= literals.size()) literals.resize(id + 1, Lit::yes);
    if (id) literals[id] = lit;
  }
}

}  // namespace boolfit::search
