// Puts a self-contained web page together from the files in page/.
#pragma once

#include <map>
#include <string>

namespace tumult::tools {

/// The file `name`, with each `{{slot}}` replaced by its JSON from `data`, or else by the file of that name.
std::string assemble_page(const std::string& name, const std::map<std::string, std::string_view>& data);

/// Throws unless a page made from the file `name` may be written at `path`.
void require_room_for_page(const std::string& name, const std::string& path);

}  // namespace tumult::tools
