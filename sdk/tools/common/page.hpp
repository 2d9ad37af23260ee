// Puts a self-contained web page together from the files in page/.
#pragma once

#include <map>
#include <string>

namespace tumult::tools {

/// The file `name`, with each `{{slot}}` replaced by its JSON from `data`, or else by the file of that name.
std::string assemble_page(const std::string& name, const std::map<std::string, std::string_view>& data);

}  // namespace tumult::tools
