#include "common/page.hpp"

#include "common/files.hpp"

namespace tumult::tools {
namespace {

std::string page_file(const std::string& name) { return read_whole_file(join(tumult_data_folder(), "/page/", name)); }

/// In JSON a `<` can only be inside a string, where its escape means the same and cannot end the script element.
void append_to_script(std::string& page, std::string_view json) {
  for (const char byte : json) byte == '<' ? page += "\\u003c" : page += byte;
}

}  // namespace

void require_room_for_page(const std::string& name, const std::string& path) {
  // A page is known by its head, up to its title, which must therefore stay the same from release to release.
  const std::string frame = page_file(name);
  require_room_for(path, "a Tumult report", [&frame](std::string_view start) {
    return start.starts_with(frame.substr(0, frame.find("</title>") + 1));
  });
}

std::string assemble_page(const std::string& name, const std::map<std::string, std::string_view>& data) {
  const std::string frame = page_file(name);
  std::string page;
  std::size_t at = 0;
  for (std::size_t open = 0; (open = frame.find("{{", at)) != std::string::npos;) {
    const std::size_t close = frame.find("}}", open);
    const std::string slot = frame.substr(open + 2, close - open - 2);
    page.append(frame, at, open - at);
    data.contains(slot) ? append_to_script(page, data.at(slot)) : void(page += page_file(slot));
    at = std::min(close, frame.size() - 2) + 2;
  }
  return page.append(frame, at);
}

}  // namespace tumult::tools
