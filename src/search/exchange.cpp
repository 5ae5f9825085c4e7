#include "search/exchange.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// A copy that falls this far behind does without the oldest.
constexpr std::size_t backlog = 4096;

// `rename` gives a variable's positive literal, or `yes` if it has none.
template <class Rename>
bool translate(Nogood& nogood, const Rename& rename) {
  for (Lit& lit : nogood.clause) {
    const Lit renamed = rename(variable(lit));
    if (renamed == Lit::yes) return false;
    lit = with_value(renamed, positive(lit));
  }
  // Two literals may stand for the same thing.
  std::sort(nogood.clause.begin(), nogood.clause.end());
  return std::adjacent_find(nogood.clause.begin(), nogood.clause.end(),
                            [](Lit a, Lit b) { return variable(a) == variable(b); }) == nogood.clause.end();
}

}  // namespace

void Exchange::name_new_literals(const Subtree& subtree, Member& member) {
  while (member.ids_.size() < subtree.literal_count() / 2) {
    auto id = static_cast<std::uint32_t>(member.ids_.size());
    const Lit lit{2 * id};
    if (id >= inherited_) {
      const std::optional<Name> name = subtree.name(lit, member.ids_);
      id = name ? ids_.try_emplace(*name, inherited_ + ids_.size()).first->second : 0;
    }
    member.ids_.push_back(id);
    if (id >= member.literals_.size()) member.literals_.resize(id + 1, Lit::yes);
    if (id) member.literals_[id] = lit;
  }
}

void Exchange::trade(Subtree& subtree, Member& member) {
  Nogoods own = subtree.take_nogoods(), news;
  {
    const std::lock_guard lock(mutex_);
    name_new_literals(subtree, member);
    news.assign(
        nogoods_.begin() + static_cast<std::ptrdiff_t>(member.read_ - std::min(member.read_, dropped_)),
        nogoods_.end());
    if (nogoods_.size() > 2 * backlog) {
      nogoods_.erase(nogoods_.begin(), nogoods_.begin() + backlog);
      dropped_ += backlog;
    }
    for (Nogood& nogood : own)
      if (translate(nogood, [&](std::uint32_t var) { return Lit{2 * member.ids_[var]}; }))
        nogoods_.push_back(std::move(nogood));
    member.read_ = dropped_ + nogoods_.size();
  }
  const auto local = [&](std::uint32_t id) {
    return id < member.literals_.size() ? member.literals_[id] : Lit::yes;
  };
  for (Nogood& nogood : news)
    if (translate(nogood, local)) subtree.add_nogood(nogood.clause, nogood.glue);
}

}  // namespace boolfit::search
