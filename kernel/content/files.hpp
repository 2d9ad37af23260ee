// Reading from the file system. Each function throws an Error that names the file.
#pragma once

#include <tumult/basics.hpp>
#include <tumult/replaceable.hpp>
#include <vector>

namespace tumult::kernel {

inline constexpr std::uintmax_t largest_content_file = 256U << 20U;

std::string read_file(const std::string& path, std::uintmax_t largest);

/// Sorted paths of the files under `folder` that end in `suffix`, in any letter case. Hidden ones are left out.
std::vector<std::string> files_under(const std::string& folder, std::string_view suffix);

/// Where paths lead. An archive is the host's own files, whose paths are worked out with no look at the disk.
enum class PathSpace { disk, archive };

/// A path as typed at `place`: relative to that file, or to the shipped content if it begins with "tumult:".
std::string resolve_path(std::string_view path, Place place, PathSpace space = PathSpace::disk);

/// The file that a scenario's path or shipped name stands for.
std::string find_scenario(const std::string& name);

bool ends_in_any_case(std::string_view name, std::string_view suffix);

}  // namespace tumult::kernel
