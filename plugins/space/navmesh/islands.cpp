// Keeps the islands in step with locks and tiles.
#include "islands.hpp"

#include <algorithm>

namespace tumult::navmesh {

void Islands::add(const dtMeshTile& tile) {
  const unsigned index = mesh_->decodePolyIdTile(mesh_->getPolyRefBase(&tile));
  if (nodes_.size() <= index) nodes_.resize(index + 1);
  for (dtPoly& polygon : std::span(tile.polys, tile.header->polyCount)) {
    polygon.flags = 0;
    nodes_[index].push_back(graph_.add());
  }
}

// The border is cut first, so that the later cuts are not searched round outside the tile.
void Islands::remove(const dtMeshTile& tile) {
  const dtPolyRef base = mesh_->getPolyRefBase(&tile);
  const unsigned index = mesh_->decodePolyIdTile(base);
  for (dtPolyRef number = 0; number < nodes_[index].size(); ++number) {
    each_beside(*mesh_, base | number, [&](dtPolyRef other) {
      if (mesh_->decodePolyIdTile(other) != index) graph_.isolate(nodes_[index][number]);
    });
  }
  for (const Components::Node node : std::exchange(nodes_[index], {})) graph_.remove(node);
  one_way_.erase(index);
}

void Islands::find_one_way_links(const dtMeshTile& tile) {
  const dtPolyRef base = mesh_->getPolyRefBase(&tile);
  const unsigned index = mesh_->decodePolyIdTile(base);
  one_way_.erase(index);
  for (dtPolyRef number = 0; number < nodes_[index].size(); ++number) {
    each_beside(*mesh_, base | number, [&](dtPolyRef other) {
      if (!leads_to(other, base | number)) one_way_[index].emplace_back(base | number, other);
    });
  }
}

void Islands::set_open(dtPolyRef polygon, bool open) {
  if (open == is_open(polygon)) return;
  mesh_->setPolyFlags(polygon, open ? open_flag : 0);
  if (!open) return graph_.isolate(node_of(polygon));
  each_beside(*mesh_, polygon, [&](dtPolyRef other) {
    if (other != polygon && is_open(other) && leads_to(other, polygon))
      graph_.connect(node_of(polygon), node_of(other));
  });
}

void Islands::settle() {
  crossings_.clear();
  for (const auto& tile : one_way_) {
    for (const auto& [from, to] : tile.second) {
      if (is_open(from) && is_open(to) && !graph_.joined(node_of(from), node_of(to)))
        crossings_.emplace_back(graph_.label(node_of(from)), graph_.label(node_of(to)));
    }
  }
  std::ranges::sort(crossings_);
}

bool Islands::is_open(dtPolyRef polygon) const {
  const dtMeshTile* tile = nullptr;
  const dtPoly* found = nullptr;
  mesh_->getTileAndPolyByRefUnsafe(polygon, &tile, &found);
  return found->flags != 0;
}

bool Islands::connected(dtPolyRef from, dtPolyRef to, Scratch& scratch) const {
  const std::uint32_t goal = graph_.label(node_of(to));
  if (graph_.label(node_of(from)) == goal) return true;
  scratch.reached.assign(1, graph_.label(node_of(from)));
  scratch.taken.assign(crossings_.size(), false);
  for (std::size_t next = 0; next < scratch.reached.size(); ++next) {
    const std::uint32_t island = scratch.reached[next];
    std::size_t at = std::ranges::lower_bound(crossings_, std::pair(island, 0U)) - crossings_.begin();
    for (; at < crossings_.size() && crossings_[at].first == island && !scratch.taken[at]; ++at) {
      if (crossings_[at].second == goal) return true;
      scratch.taken[at] = true;
      scratch.reached.push_back(crossings_[at].second);
    }
  }
  return false;
}

bool Islands::leads_to(dtPolyRef from, dtPolyRef to) const {
  bool found = false;
  each_beside(*mesh_, from, [&](dtPolyRef other) { found = found || other == to; });
  return found;
}

}  // namespace tumult::navmesh
