// Keeps what was baked in a file, named by a hash of all that went into it.
//
// The cache never changes a result. A file that is missing, damaged or cannot be written only costs a bake.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>

#include "tiles.hpp"

namespace tumult::navmesh {
namespace {

namespace fs = std::filesystem;

/// Change it with anything that changes what `bake` gives.
constexpr std::string_view recipe = "1";

template <class Plain>
std::string_view bytes_of(const Plain& plain, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(&plain), count * sizeof(plain)};
}

std::string hash_text(std::string_view bytes) { return std::to_string(static_cast<tumult_symbol>(symbol(bytes))); }

std::string name_for(const MeshContent& content) {
  const auto& triangles = content.geometry.triangles;
  const std::array sizes{content.radius, content.height, content.step, content.slope, content.voxel, content.tile};
  std::string inputs = join(recipe, hash_text(bytes_of(triangles[0], triangles.size())), bytes_of(sizes));
  for (const NamedBox& place : content.places) {
    if (place.kind == TUMULT_PLACE_DOOR || place.given["cost"])
      inputs += join(bytes_of(place.kind), bytes_of(place.box));
  }
  for (const OffMeshLink& link : content.links)
    inputs += join(bytes_of(link.from), bytes_of(link.to), link.both_ways ? "2" : "1");
  return join(hash_text(inputs), ".navmesh");
}

fs::path folder_for(const MeshContent& content) {
  if (content.cache.is_text()) return std::u8string(content.cache.text().begin(), content.cache.text().end());
  // A level of a few tiles is baked in a moment.
  constexpr int few = 16;
  const Tiling tiling(content);
  if (!content.cache.flag() || tiling.across * tiling.deep <= few) return {};
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", ".cache"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::path(folder) / below / "tumult";
  }
  return {};
}

// Several processes of a sweep may do this at once, so the file appears whole or not at all.
void store(const fs::path& path, const std::string& bytes) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const fs::path draft = fs::path(path).concat(join(".", std::to_string(std::random_device()())));
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (file) fs::rename(draft, path, ignored);
  fs::remove(draft, ignored);
}

}  // namespace

TileSet bake_or_recall(const MeshContent& content) {
  const fs::path folder = folder_for(content);
  if (folder.empty()) return bake(content);
  const fs::path path = folder / name_for(content);
  std::ifstream file(path, std::ios::binary);
  const std::string kept(std::istreambuf_iterator<char>(file), {});
  // The tiles are followed by a space and their hash.
  const std::string_view tiles = std::string_view(kept).substr(0, kept.rfind(' '));
  if (tiles.size() < kept.size() && kept.substr(tiles.size() + 1) == hash_text(tiles))
    return read_tiles(tiles, content.file.place());
  TileSet set = bake(content);
  const std::string written = write_tiles(set);
  if (!set.tiles.empty()) store(path, join(written, " ", hash_text(written)));
  return set;
}

}  // namespace tumult::navmesh
