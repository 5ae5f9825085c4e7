#include "search/enumerate/zdd/zdd.hpp"

#include <map>
#include <set>

namespace boolfit::search {

template <class Count>
std::vector<Count> Zdd::counts() const {
  std::vector<Count> below(vertices.size());
  below[end] = 1;
  for (Ref v = 2; v < vertices.size(); ++v) below[v] = below[vertices[v].without] + below[vertices[v].with];
  return below;
}

double Zdd::count() const { return counts<double>()[root]; }

Census Zdd::census(const Space& space) const {
  const std::vector<BigCount> below = counts<BigCount>();
  std::vector<BigCount> above(vertices.size()), uses(terms.size());
  std::map<Node, std::vector<Ref>> by_node;
  above[root] = 1;
  for (Ref v = root; v > end; --v) {
    if (above[v] == 0) continue;
    above[vertices[v].without] += above[v];
    above[vertices[v].with] += above[v];
    uses[vertices[v].term] += above[v] * below[vertices[v].with];
    by_node[terms[vertices[v].term].node].push_back(v);
  }
  Census result;
  result.networks = below[root];
  for (std::size_t term = 0; term < terms.size(); ++term)
    if (uses[term] != 0) result.terms.emplace_back(space.term(terms[term]), uses[term]);
  for (const auto& [node, own] : by_node) {
    for (std::size_t i = 0; i < space.regulators[node].size(); ++i) {
      // Each member counts at its first term with the edge.
      std::map<Ref, BigCount> counted;
      BigCount total = 0;
      for (const Ref v : own) {
        const BigCount before = counted[v];
        const bool has_edge = terms[vertices[v].term].literals & bit(i);
        if (has_edge) total += (above[v] - before) * below[vertices[v].with];
        counted[vertices[v].with] += has_edge ? above[v] : before;
        counted[vertices[v].without] += before;
      }
      if (total != 0) result.edges.emplace_back(space.term({node, bit(i)}), total);
    }
  }
  const auto by_term = [](const auto& a, const auto& b) { return a.first < b.first; };
  std::sort(result.terms.begin(), result.terms.end(), by_term);
  return result;
}

Zdd::Ref Zdd::add(std::uint32_t term, Ref without, Ref with) {
  if (with == none) return without;
  vertices.push_back({term, without, with});
  return static_cast<Ref>(vertices.size() - 1);
}

Zdd Zdd::restricted(const TermSet& allowed) const {
  Zdd result;
  result.terms = terms;
  std::vector<Ref> image(vertices.size());
  image[end] = end;
  for (Ref v = 2; v < vertices.size(); ++v)
    image[v] = result.add(vertices[v].term, image[vertices[v].without],
                          allowed[vertices[v].term] ? image[vertices[v].with] : none);
  result.root = image[root];
  return result;
}

Zdd Zdd::part(const std::vector<unsigned>& shares, unsigned modulus, unsigned remainder) const {
  Zdd result;
  result.terms = terms;
  std::vector<std::map<unsigned, Ref>> images(vertices.size());  // By the sum of the shares below.
  images[end][0] = end;
  for (Ref v = 2; v < vertices.size(); ++v) {
    images[v] = images[vertices[v].without];
    for (const auto& [sum, with] : images[vertices[v].with]) {
      Ref& image = images[v][(sum + shares[vertices[v].term]) % modulus];
      image = result.add(vertices[v].term, image, with);
    }
  }
  result.root = images[root][remainder];
  return result;
}

bool Zdd::grow(TermSet& known) const {
  constexpr int never = 1 << 29;
  // The fewest new terms below each vertex: [0] with no condition, [1] if there must be one.
  std::vector<std::array<int, 2>> fewest(vertices.size(), {never, never});
  fewest[end][0] = 0;
  const auto taking = [&](const Vertex& vertex, bool must) {
    return known[vertex.term] ? fewest[vertex.with][must] : fewest[vertex.with][0] + 1;
  };
  for (Ref v = 2; v < vertices.size(); ++v)
    for (const bool must : {false, true})
      fewest[v][must] = std::min(fewest[vertices[v].without][must], taking(vertices[v], must));
  if (fewest[root][1] >= never) return false;
  bool must = true;
  for (Ref v = root; v != end;) {
    const Vertex& vertex = vertices[v];
    const bool take = taking(vertex, must) == fewest[v][must];
    if (take && !std::exchange(known[vertex.term], 1)) must = false;
    v = take ? vertex.with : vertex.without;
  }
  return true;
}

Family Zdd::empty_family(const Space& space) const {
  Family family(space.size());
  for (const NodeTerm term : terms) family.add_term(space.term(term));
  return family;
}

Family Zdd::first(const Space& space, std::size_t limit) const {
  Family family = empty_family(space);
  std::vector<TermId> taken;
  std::vector<std::pair<Ref, std::size_t>> pending{{root, 0}};
  while (!pending.empty() && (limit == 0 || family.size() < limit)) {
    auto [v, length] = pending.back();
    pending.pop_back();
    if (v == none) continue;
    for (taken.resize(length); v != end; v = vertices[v].with) {
      if (vertices[v].without != none) pending.emplace_back(vertices[v].without, taken.size());
      taken.push_back(vertices[v].term);
    }
    family.add(taken);
  }
  return family;
}

Family Zdd::sample(const Space& space, std::size_t size, std::mt19937_64& random) const {
  const std::vector<BigCount> below = counts<BigCount>();
  if (size == 0 || below[root] <= size) return first(space, 0);
  // Floyd's sampling. The 128 surplus bits make the remainder's bias unobservable.
  std::set<BigCount> ranks;
  for (BigCount top = below[root] - size + 1; top <= below[root]; ++top) {
    BigCount draw = 0;
    for (std::size_t bits = 0; bits < msb(top) + 128; bits += 64) draw = draw << 64 | random();
    if (!ranks.insert(draw % top).second) ranks.insert(top - 1);
  }
  Family family = empty_family(space);
  for (BigCount rank : ranks) {
    std::vector<TermId> taken;
    for (Ref v = root; v != end;) {
      const Vertex& vertex = vertices[v];
      const bool take = rank < below[vertex.with];
      if (take)
        taken.push_back(vertex.term);
      else
        rank -= below[vertex.with];
      v = take ? vertex.with : vertex.without;
    }
    family.add(taken);
  }
  return family;
}

}  // namespace boolfit::search
