// Keeps what was baked in a file, named by a hash of all that went into it.
//
// The cache never changes a result. A file that is missing, damaged or cannot be written only costs a bake.
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <tumult/paths.hpp>

#include "tiles.hpp"

namespace tumult::navmesh {
namespace {

namespace fs = std::filesystem;

/// Change it with anything that changes what `bake` gives.
constexpr std::string_view recipe = "3";
constexpr std::string_view ending = ".navmesh";

template <class Plain>
std::string_view bytes_of(const Plain& plain, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(&plain), count * sizeof(plain)};
}

std::string hash_text(std::string_view bytes) { return std::to_string(hash_of(bytes)); }

std::string name_for(const MeshContent& content) {
  const auto& triangles = content.geometry.triangles;
  const std::array sizes{content.radius, content.height, content.step, content.slope, content.voxel, content.tile};
  const std::array<std::uint32_t, 2> format{DT_NAVMESH_VERSION, sizeof(dtPolyRef)};
  std::string inputs =
      join(recipe, bytes_of(format), hash_text(bytes_of(triangles[0], triangles.size())), bytes_of(sizes));
  for (const NamedBox& place : content.places)
    inputs += join(bytes_of(place.kind), bytes_of(place.box), place.given["cost"] ? "$" : "-");
  for (const OffMeshLink& link : content.links)
    inputs += join(bytes_of(link.from), bytes_of(link.to), link.both_ways ? "2" : "1");
  return join(hash_text(inputs), ending);
}

fs::path folder_for(const Setup& setup, const MeshContent& content) {
  const char* usual = setup.kernel().cache_folder(setup.scope());
  if (usual == nullptr) return {};
  if (content.cache.is_text()) return to_path(content.cache.text());
  // A level of a few tiles is baked in a moment.
  constexpr int few = 16;
  const Tiling tiling(content);
  return content.cache.flag() && tiling.across * tiling.deep > few ? to_path(usual) : fs::path();
}

/// Whether it is a bake, or the draft of one that a process left when it was killed. The folder may hold anything else.
bool is_ours(const fs::path& path) {
  const std::string name = to_text(path.filename());
  const std::size_t at = name.find(ending);
  return at != std::string::npos && at > 0 && name.find_first_not_of("0123456789") == at &&
         name.find_first_not_of(".0123456789", at + ending.size()) == std::string::npos;
}

/// Deletes the bakes that were used longest ago, until the rest fit. It spares the one that was just made.
void prune(const fs::path& newest, double megabytes) {
  std::error_code fault;
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> bakes;
  for (fs::directory_iterator entry(newest.parent_path(), fault), end; !fault && entry != end; entry.increment(fault)) {
    std::error_code gone;
    const std::uintmax_t size = is_ours(entry->path()) ? entry->file_size(gone) : 0;
    if (size > 0 && !gone) bakes.emplace_back(entry->last_write_time(gone), size, entry->path());
  }
  std::ranges::sort(bakes, std::greater());
  for (const auto& [time, size, path] : bakes) {
    megabytes -= static_cast<double>(size) / 1e6;
    if (megabytes < 0 && path != newest) fs::remove(path, fault);
  }
}

std::string read_whole(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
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

TileSet bake_or_recall(const Setup& setup, const MeshContent& content) {
  const fs::path folder = folder_for(setup, content);
  if (folder.empty()) return bake(content);
  const fs::path path = folder / name_for(content);
  const std::string kept = read_whole(path);
  // The tiles are followed by a space and their hash.
  const std::string_view tiles = std::string_view(kept).substr(0, kept.rfind(' '));
  if (tiles.size() < kept.size() && kept.substr(tiles.size() + 1) == hash_text(tiles)) {
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return read_tiles(tiles, content.file.place());
  }
  TileSet set = bake(content);
  if (set.tiles.empty()) return set;
  const std::string written = write_tiles(set);
  store(path, join(written, " ", hash_text(written)));
  prune(path, content.cache_size.number());
  return set;
}

}  // namespace tumult::navmesh
