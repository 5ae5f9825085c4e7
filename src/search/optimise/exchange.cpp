#include "search/optimise/exchange.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// `rename` gives a variable's positive literal, or `yes` if it has none.
template <class Rename>
bool translate(cdcl::Nogood& nogood, const Rename& rename) {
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

void Exchange::trade(Subtree& subtree, Member& member) {
  // A copy that falls this far behind does without the oldest.
  const std::size_t backlog = subtree.instance().tuning().exchange_backlog;
  if (backlog == 0) return;
  cdcl::Nogoods own = subtree.solver().take_nogoods(), news;
  {
    const std::lock_guard lock(mutex_);
    names_.update(subtree.encoding, member.numbering_);
    subtree.encoding.counters.dropped_clauses += dropped_ - std::min(member.read_, dropped_);
    news.assign(
        nogoods_.begin() + static_cast<std::ptrdiff_t>(member.read_ - std::min(member.read_, dropped_)),
        nogoods_.end());
    if (nogoods_.size() > 2 * backlog) {
      nogoods_.erase(nogoods_.begin(), nogoods_.begin() + static_cast<std::ptrdiff_t>(backlog));
      dropped_ += backlog;
    }
    for (cdcl::Nogood& nogood : own)
      if (translate(nogood, [&](std::uint32_t var) { return Lit{2 * member.numbering_.ids[var]}; }))
        nogoods_.push_back(std::move(nogood));
    member.read_ = dropped_ + nogoods_.size();
  }
  const auto local = [&](std::uint32_t id) {
    return id < member.numbering_.literals.size() ? member.numbering_.literals[id] : Lit::yes;
  };
  for (cdcl::Nogood& nogood : news) {
    if (!translate(nogood, local)) continue;
    subtree.solver().add_nogood(nogood.clause, nogood.glue);
    ++subtree.encoding.counters.imported_clauses;
  }
}

}  // namespace boolfit::search
