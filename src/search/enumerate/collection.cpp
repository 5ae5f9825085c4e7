#include "search/enumerate/collection.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// Lists a side's admissible functions into a diagram; if `minimal`, those that need each of their terms.
class FunctionLister {
 public:
  FunctionLister(const Space& space, ZddBuilder& builder, const Side& side, bool minimal)
      : space_(space), builder_(builder), side_(side), minimal_(minimal) {
    for (std::uint32_t i = 0; i < side.terms.size(); ++i)
      order_.emplace_back(builder.key({side.node, side.terms[i]}), i);
    std::sort(order_.begin(), order_.end());
  }

  Zdd::Ref list(std::size_t next, std::uint64_t taken, std::uint64_t open, std::uint32_t literals) {
    std::uint64_t needed = 0, useful = 0;
    for (const std::uint64_t cover : side_.covers) {
      if (!(cover & (taken | open))) return Zdd::none;
      if (std::has_single_bit(cover & taken)) needed |= cover & taken;
      if (!(cover & taken)) useful |= cover;
    }
    if (literals > side_.most_literals || (minimal_ && needed != taken)) return Zdd::none;
    if (minimal_) open &= useful;
    if (!open) return Zdd::end;
    while (!(open & bit(order_[next].second))) ++next;
    const auto [key, index] = order_[next];
    const Mask term = side_.terms[index];
    open &= ~bit(index);
    std::uint64_t compatible = 0;
    for_each_bit(open, [&](std::uint32_t i) {
      const Mask other = side_.terms[i];
      if (!within(term, other) && !within(other, term) && !(other & space_.opposites(side_.node, term)))
        compatible |= bit(i);
    });
    return builder_.make(key, list(next + 1, taken, open, literals),
                         list(next + 1, taken | bit(index), compatible, literals + std::popcount(term)));
  }

 private:
  const Space& space_;
  ZddBuilder& builder_;
  const Side& side_;
  bool minimal_;
  std::vector<std::pair<ZddBuilder::Key, std::uint32_t>> order_;
};

}  // namespace

Collection::Collection(const Instance& instance, BoxKind kind, std::optional<std::size_t> most_size)
    : space_(instance.space),
      kind_(kind),
      most_size_(most_size),
      builder_(instance.space, instance.options.cancel, instance.options.max_memory),
      vertex_limit_(instance.tuning().zdd_vertices) {}

void Collection::add(Box box) {
  {
    const std::lock_guard lock(boxes_mutex_);
    auto& stored = boxes_.emplace_back();
    stored.reserve(box.size());
    for (Side& side : box) stored.push_back(&*sides_.insert(std::move(side)).first);
    ++box_count_;
  }
  if (const std::unique_lock lock(builder_mutex_, std::try_to_lock); lock) absorb_boxes();
}

void Collection::block_new(Subtree& subtree, BoxBlocker& blocker, std::size_t& next) {
  while (next < box_count_) {
    std::unique_lock lock(boxes_mutex_);
    const auto& box = boxes_[next++];
    lock.unlock();
    blocker.block(subtree, box, kind_);
  }
}

Collection::Ref Collection::functions(const Side& side) {
  const auto [entry, added] = functions_.try_emplace(&side, Zdd::end);
  if (!added) return entry->second;
  std::vector<ZddBuilder::Key> fixed;
  fixed.reserve(side.fixed.size());
  for (const Mask term : side.fixed) fixed.push_back(builder_.key({side.node, term}));
  std::sort(fixed.rbegin(), fixed.rend());
  for (const auto key : fixed) entry->second = builder_.make(key, Zdd::none, entry->second);
  if (fixed.empty())
    entry->second = FunctionLister(space_, builder_, side, kind_ != BoxKind::whole)
                        .list(0, 0, bit(side.terms.size()) - 1, 0);
  return entry->second;
}

Collection::Ref Collection::merge(Ref a, Ref b) {
  if (kind_ != BoxKind::minimal) return builder_.unite(a, b);
  b = builder_.without_supersets(b, a);
  return builder_.unite(builder_.without_supersets(a, b), b);
}

void Collection::absorb_boxes() {
  while (absorbed_ < box_count_) {
    std::unique_lock lock(boxes_mutex_);
    const auto& box = boxes_[absorbed_++];
    lock.unlock();
    Ref product = Zdd::end;
    for (auto side = box.rbegin(); side != box.rend(); ++side)
      product = builder_.join(functions(**side), product);
    if (most_size_ && kind_ != BoxKind::smallest)
      product =
          builder_.bounded(product, static_cast<std::uint32_t>(std::min<std::size_t>(*most_size_, ~0U)));
    for (int merges = std::countr_zero(absorbed_); merges > 0; --merges, unions_.pop_back())
      product = merge(unions_.back(), product);
    unions_.push_back(product);
    if (builder_.vertex_count() < vertex_limit_) continue;
    std::vector<Ref*> roots;
    roots.reserve(unions_.size() + functions_.size());
    for (Ref& some : unions_) roots.push_back(&some);
    for (auto& [side, listed] : functions_) roots.push_back(&listed);
    builder_.keep_only(roots);
    ++collections_;
    vertex_limit_ = std::max(vertex_limit_, std::min(4 * builder_.vertex_count(),
                                                     (builder_.vertex_count() + builder_.capacity()) / 2));
  }
}

const Zdd& Collection::networks() {
  absorb_boxes();
  if (std::exchange(shown_, absorbed_) == absorbed_) return networks_;
  Ref all = Zdd::none;
  for (auto some = unions_.rbegin(); some != unions_.rend(); ++some)
    all = merge(std::exchange(*some, Zdd::none), all);
  unions_.front() = all;
  return networks_ = builder_.zdd(all);
}

}  // namespace boolfit::search
