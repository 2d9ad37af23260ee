// An XML element or a JSON object, read alike. Tiled gives the two the same keys, nearly everywhere.
#pragma once

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "document.hpp"

namespace tumult::map::tiled {

/// Whether two texts differ at most in the case of their letters.
inline bool is_same_word(std::string_view one, std::string_view other) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::ranges::equal(one, other, {}, lower, lower);
}
inline bool has_ending(std::string_view text, std::string_view ending) {
  return text.size() >= ending.size() && is_same_word(text.substr(text.size() - ending.size()), ending);
}

class XmlFile {
 public:
  explicit XmlFile(Value text) : file_(text.place().file) {
    const std::string_view bytes = text.text();
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (bytes[at] == '\n') line_starts_.push_back(static_cast<std::ptrdiff_t>(at) + 1);
    }
    const auto parsed = xml_.load_buffer(bytes.data(), bytes.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) throw Error(place_of(parsed.offset), join("this is not well-formed XML: ", parsed.description()));
  }

  pugi::xml_node root() const { return xml_.document_element(); }
  Place place_of(std::ptrdiff_t offset) const {
    const auto next = std::ranges::upper_bound(line_starts_, std::max<std::ptrdiff_t>(offset, 0));
    return {file_, static_cast<std::uint32_t>(next - line_starts_.begin()),
            static_cast<std::uint32_t>(offset - *(next - 1) + 1)};
  }

 private:
  const char* file_;
  std::vector<std::ptrdiff_t> line_starts_{0};
  pugi::xml_document xml_;
};

class Element {
 public:
  explicit Element(Value object) : json(object) {}
  Element(const XmlFile& file, pugi::xml_node node) : xml(node), file_(&file) {}

  explicit operator bool() const { return !xml.empty() || json.is_map(); }
  bool is_xml() const { return file_ != nullptr; }
  Place place() const { return is_xml() ? file_->place_of(xml.offset_debug()) : json.place(); }

  bool has(const char* key) const { return !xml.attribute(key).empty() || json[key]; }
  std::string_view text(const char* key, std::string_view otherwise = {}) const {
    return !has(key) ? otherwise : is_xml() ? xml.attribute(key).value() : json[key].text();
  }
  double number(const char* key, double otherwise = 0) const {
    const auto found = has(key) ? to_number(text(key)) : otherwise;
    if (!found) throw Error(place(), join(backquoted(key), " is ", backquoted(text(key)), ", where a number belongs"));
    return *found;
  }
  /// A whole number within limits.
  std::int64_t integer(const char* key, std::int64_t least, std::int64_t most) const {
    const double found = number(key);
    if (found == std::floor(found) && found >= static_cast<double>(least) && found <= static_cast<double>(most)) {
      return static_cast<std::int64_t>(found);
    }
    throw Error(place(), join(backquoted(key), " must be a whole number from ", std::to_string(least), " to ",
                              std::to_string(most)));
  }
  Point point(const char* x, const char* y, Point otherwise = {}) const {
    return {number(x, otherwise.x), number(y, otherwise.y)};
  }

  Element child(const char* name) const { return is_xml() ? Element(*file_, xml.child(name)) : Element(json[name]); }
  /// The elements with a tag, or with any if it is empty; or the objects in the list under a key.
  std::vector<Element> children(std::string_view tag, const char* key) const {
    std::vector<Element> found;
    for (const pugi::xml_node node : xml.children()) {
      if (node.type() == pugi::node_element && (tag.empty() || tag == node.name())) found.emplace_back(*file_, node);
    }
    for (const Value item : json[key]) found.emplace_back(item);
    return found;
  }

  pugi::xml_node xml;
  Value json;

 private:
  const XmlFile* file_ = nullptr;
};

/// The tile ids of a layer or of a chunk, in any of Tiled's encodings. `format` has `encoding` and `compression`.
std::vector<std::uint32_t> read_tile_ids(const Element& holder, const Element& format, std::size_t count);

}  // namespace tumult::map::tiled
