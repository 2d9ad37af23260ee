#include "content/files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <tumult/paths.hpp>

#include "content/diagnostics.hpp"
#include "loader/library.hpp"

namespace tumult::kernel {
namespace {

constexpr std::string_view shipped_prefix = "tumult:";

/// The path from an archive's root, or from "tumult:", with no "." or "..". `file` is where it was typed.
std::string archive_path(std::string_view path, std::string_view file) {
  const bool rooted = path.starts_with('/') || path.starts_with(shipped_prefix);
  const std::string whole = rooted || file.empty() ? std::string(path) : join(file, "/../", path);
  const std::string_view root = whole.starts_with(shipped_prefix) ? shipped_prefix : "/";
  std::string steps;
  for (std::string_view rest = std::string_view(whole).substr(root == "/" ? 0 : root.size()); !rest.empty();) {
    const std::string_view step = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(step.size() + 1, rest.size()));
    if (step == "..") {
      steps.erase(steps.empty() ? 0 : steps.rfind('/'));
    } else if (!step.empty() && step != ".") {
      steps.append("/").append(step);
    }
  }
  return join(root, std::string_view(steps).substr(steps.empty() ? 0 : 1));
}

}  // namespace

bool ends_in_any_case(std::string_view name, std::string_view suffix) {
  const auto same = [](char left, char right) {
    return std::tolower(left, std::locale::classic()) == std::tolower(right, std::locale::classic());
  };
  return name.size() >= suffix.size() && std::equal(suffix.rbegin(), suffix.rend(), name.rbegin(), same);
}

std::string read_file(const std::string& path, std::uintmax_t largest) {
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(to_path(path), fault);
  if (fault) throw Error(join("cannot read ", path, ": ", fault.message()));
  if (size > largest) throw Error(join(path, " is larger than the limit of ", std::to_string(largest >> 20U), " MB"));
  std::string bytes(size, '\0');
  if (!std::ifstream(to_path(path), std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error(join("cannot read ", path, ": ", std::generic_category().message(errno)));
  }
  return bytes;
}

std::vector<std::string> files_under(const std::string& folder, std::string_view suffix) {
  std::error_code fault;
  std::vector<std::string> paths;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk entry(to_path(folder), fault); !fault && entry != Walk(); entry.increment(fault)) {
    const std::string name = to_text(entry->path().filename());
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (ends_in_any_case(name, suffix) && !entry->is_directory()) {
      paths.push_back(to_text(entry->path()));
    }
  }
  if (fault) throw Error(join("cannot read the folder ", folder, ": ", fault.message()));
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string resolve_path(std::string_view path, Place place, PathSpace space) {
  const bool in_file = place.file != nullptr && place.line != 0;
  if (space == PathSpace::archive) return archive_path(path, in_file ? place.file : "");
  if (path.starts_with(shipped_prefix)) return join(data_folder(), "/", path.substr(shipped_prefix.size()));
  const std::filesystem::path base = in_file ? to_path(place.file).parent_path() : "";
  return to_text(std::filesystem::weakly_canonical(std::filesystem::absolute(base / to_path(path))));
}

std::string find_scenario(const std::string& name) {
  if (std::filesystem::exists(to_path(name))) return name;
  constexpr std::string_view ending = ".yaml";
  const std::string folder = data_folder() + "/scenarios/";
  if (std::string path = join(folder, name, ending); std::filesystem::exists(to_path(path))) {
    return to_text(std::filesystem::canonical(to_path(path)));
  }
  if (to_path(name).has_extension() || !std::filesystem::exists(to_path(folder))) return name;
  const std::vector<std::string> paths = files_under(folder, ending);
  std::vector<std::string_view> names;
  names.reserve(paths.size());
  for (const std::string_view path : paths) {
    names.push_back(path.substr(folder.size(), path.size() - folder.size() - ending.size()));
  }
  throw Error(unknown_name("scenario", name, names));
}

}  // namespace tumult::kernel
