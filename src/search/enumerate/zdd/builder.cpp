#include "search/enumerate/zdd/builder.hpp"

#include <algorithm>
#include <cassert>

namespace boolfit::search {
namespace {

constexpr Zdd::Ref none = Zdd::none, end = Zdd::end;

// With its share of the tables, on average.
constexpr std::uint64_t vertex_bytes = 64;

std::size_t mix(std::uint64_t tag, std::uint64_t a, std::uint64_t b) {
  return ((tag * 0xD6E8FEB86659FD93 + (a << 32 | b)) * 0x9E3779B97F4A7C15 >> 32) + a * 0x2545F491;
}

}  // namespace

ZddBuilder::ZddBuilder(const Space& space, const std::atomic<bool>* cancel, std::uint64_t most_bytes)
    : space_(space),
      cancel_(cancel),
      most_vertices_(std::min<std::uint64_t>(most_bytes / vertex_bytes, std::numeric_limits<Ref>::max() / 2)),
      vertices_(2, {~Key{0}, none, none}) {
  rebuild_tables();
}

ZddBuilder::Key ZddBuilder::key(NodeTerm term) {
  const auto [entry, added] = keys_.try_emplace(term, Key{space_.rank[term.node]} << 32 | terms_.size());
  if (added) terms_.push_back(term);
  return entry->second;
}

ZddBuilder::Ref& ZddBuilder::slot(const Vertex& vertex) {
  for (std::size_t at = mix(vertex.key, vertex.without, vertex.with);; ++at) {
    Ref& found = table_[at & (table_.size() - 1)];
    const Vertex& other = vertices_[found];
    if (!found || (other.key == vertex.key && other.without == vertex.without && other.with == vertex.with))
      return found;
  }
}

void ZddBuilder::rebuild_tables() {
  table_.assign(std::bit_ceil(std::max<std::size_t>(4 * vertices_.size(), 2048)), none);
  memos_.assign(table_.size() / 2, {});
  for (Ref v = 2; v < vertices_.size(); ++v) slot(vertices_[v]) = v;
}

ZddBuilder::Ref ZddBuilder::make(Key key, Ref without, Ref with) {
  if (with == none) return without;
  assert(key < vertices_[without].key && key < vertices_[with].key);
  Ref& found = slot({key, without, with});
  if (found) return found;
  if (vertices_.size() >= most_vertices_) throw Interrupted();
  const Ref made = found = static_cast<Ref>(vertices_.size());
  vertices_.push_back({key, without, with});
  if (2 * vertices_.size() >= table_.size()) rebuild_tables();
  return made;
}

template <class Compute>
ZddBuilder::Ref ZddBuilder::remembered(Operation operation, Ref a, Ref b, const Compute& compute) {
  const std::size_t hash = mix(operation, a, b);
  if (const Memo& memo = memos_[hash & (memos_.size() - 1)];
      memo.operation == operation && memo.a == a && memo.b == b)
    return memo.result;
  if (cancel_ && cancel_->load(std::memory_order_relaxed) && --grace_ < 0) throw Interrupted();
  const Vertex top = vertices_[a];
  const Ref result = compute(top);
  memos_[hash & (memos_.size() - 1)] = {operation, a, b, result};
  return result;
}

ZddBuilder::Ref ZddBuilder::join(Ref first, Ref second) {
  if (first <= end) return first == end ? second : none;
  return remembered(joining, first, second, [&](const Vertex& top) {
    return make(top.key, join(top.without, second), join(top.with, second));
  });
}

ZddBuilder::Ref ZddBuilder::unite(Ref a, Ref b) {
  if (a == none || a == b) return b;
  if (b == none) return a;
  if (std::pair(vertices_[a].key, a) > std::pair(vertices_[b].key, b)) std::swap(a, b);
  return remembered(uniting, a, b, [&](const Vertex& top) {
    const Vertex other = vertices_[b];
    if (top.key < other.key) return make(top.key, unite(top.without, b), top.with);
    return make(top.key, unite(top.without, other.without), unite(top.with, other.with));
  });
}

ZddBuilder::Ref ZddBuilder::without_supersets(Ref a, Ref b) {
  if (a == none) return none;
  while (vertices_[b].key < vertices_[a].key) b = vertices_[b].without;
  if (b == none) return a;
  if (b == end || a == b) return none;
  return remembered(dropping, a, b, [&](const Vertex& top) {
    const Vertex other = vertices_[b];
    if (top.key < other.key)
      return make(top.key, without_supersets(top.without, b), without_supersets(top.with, b));
    return make(top.key, without_supersets(top.without, other.without),
                without_supersets(without_supersets(top.with, other.with), other.without));
  });
}

ZddBuilder::Ref ZddBuilder::minimal(Ref a) {
  if (a <= end) return a;
  return remembered(minimising, a, none, [&](const Vertex& top) {
    const Ref without = minimal(top.without);
    return make(top.key, without, without_supersets(minimal(top.with), without));
  });
}

ZddBuilder::Ref ZddBuilder::bounded(Ref a, std::uint32_t size) {
  if (a <= end) return a;
  return remembered(bounding, a, size, [&](const Vertex& top) {
    const auto length =
        static_cast<std::uint32_t>(std::popcount(terms_[static_cast<std::uint32_t>(top.key)].literals));
    return make(top.key, bounded(top.without, size),
                length <= size ? bounded(top.with, size - length) : none);
  });
}

// Each needed vertex's position among the needed ones.
std::vector<ZddBuilder::Ref> ZddBuilder::reachable(std::span<Ref* const> roots) const {
  std::vector<Ref> position(vertices_.size());
  for (const Ref* root : roots) position[*root] = 1;
  for (std::size_t v = vertices_.size(); v-- > 2;)
    if (position[v]) position[vertices_[v].without] = position[vertices_[v].with] = 1;
  position[none] = none;
  position[end] = end;
  Ref next = 2;
  for (std::size_t v = 2; v < vertices_.size(); ++v)
    if (position[v]) position[v] = next++;
  return position;
}

void ZddBuilder::keep_only(std::span<Ref* const> roots) {
  const std::vector<Ref> position = reachable(roots);
  std::size_t kept = 2;
  for (std::size_t v = 2; v < position.size(); ++v)
    if (position[v])
      vertices_[kept++] = {vertices_[v].key, position[vertices_[v].without], position[vertices_[v].with]};
  vertices_.resize(kept);
  for (Ref* root : roots) *root = position[*root];
  rebuild_tables();
}

Zdd ZddBuilder::zdd(Ref root) const {
  std::vector<Key> order;
  order.reserve(keys_.size());
  for (const auto& [term, key] : keys_) order.push_back(key);
  std::sort(order.begin(), order.end());
  Zdd result;
  std::vector<std::uint32_t> place(terms_.size());
  for (const Key key : order) {
    place[static_cast<std::uint32_t>(key)] = static_cast<std::uint32_t>(result.terms.size());
    result.terms.push_back(terms_[static_cast<std::uint32_t>(key)]);
  }
  Ref* const roots[] = {&root};
  const std::vector<Ref> position = reachable(roots);
  for (std::size_t v = 2; v < position.size(); ++v)
    if (const Vertex& vertex = vertices_[v]; position[v])
      result.vertices.push_back(
          {place[static_cast<std::uint32_t>(vertex.key)], position[vertex.without], position[vertex.with]});
  result.root = position[root];
  return result;
}

ZddBuilder::Ref ZddBuilder::add(const Family& family) {
  std::vector<Key> keys;
  for (const auto& [target, term] : family.terms()) keys.push_back(key({target, space_.mask(target, term)}));
  std::vector<Ref> sets;
  for (std::size_t index = 0; index < family.size(); ++index) {
    std::vector<Key> own;
    for (const TermId term : family.row(index)) own.push_back(keys[term]);
    std::sort(own.rbegin(), own.rend());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    sets.push_back(end);
    for (const Key term : own) sets.back() = make(term, none, sets.back());
  }
  for (std::size_t next = 0; next + 1 < sets.size(); next += 2)
    sets.push_back(unite(sets[next], sets[next + 1]));
  return sets.empty() ? none : sets.back();
}

}  // namespace boolfit::search
