// The ways in which Tiled writes a layer's tiles: as a list, as CSV, or as base64 that may be compressed.
#define ZLIB_CONST
#include <zlib.h>

#include <charconv>
#include <tumult/decimals.hpp>
#include <tumult/unstable/base64.hpp>

#include "element.hpp"

namespace tumult::map::tiled {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::uint32_t to_tile_id(std::string_view text, Place place) {
  std::uint32_t id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  if (error != std::errc{} || end != text.data() + text.size())
    throw Error(place, join(backquoted(text), " is not a tile's id"));
  return id;
}

/// Unpacks zlib or gzip, but never to more than the size that is expected.
std::string inflated(std::string_view packed, std::size_t size, Place place) {
  constexpr int either_header = 32;
  std::string bytes(size, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  const bool whole =
      inflateInit2(&stream, MAX_WBITS + either_header) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!whole) throw Error(place, "this layer's compressed data is damaged, or holds more tiles than the layer has");
  bytes.resize(stream.total_out);
  return bytes;
}

}  // namespace

std::optional<double> to_number(std::string_view text) {
  constexpr double largest = 1e15;
  text = without_blanks(text);
  double number = 0;
  const auto [end, error] = read_decimal(text.data(), text.data() + text.size(), number);
  const bool is_number = error == std::errc{} && end == text.data() + text.size() && std::abs(number) < largest;
  return is_number ? std::optional(number) : std::nullopt;
}

bool is_true(const Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  if (found == properties.end()) return false;
  const std::string& text = found->second.text;
  return !text.empty() && to_number(text) != 0.0 && !is_same_word(text, "false") && !is_same_word(text, "no");
}

std::vector<std::uint32_t> read_tile_ids(const Element& holder, const Element& format, std::size_t count) {
  const Place place = holder.place();
  const std::string_view encoding = format.text("encoding");
  const std::string_view compression = format.text("compression");
  std::string_view text = without_blanks(holder.is_xml() ? holder.xml.child_value() : holder.text("data"));
  std::vector<std::uint32_t> ids;
  if (encoding == "base64") {
    if (!compression.empty() && compression != "zlib" && compression != "gzip") {
      throw Error(place, join("this layer is compressed with ", backquoted(compression),
                              ": in the map's properties, set Tile Layer Format to CSV, zlib or gzip"));
    }
    std::optional<std::string> decoded = base64::decode(text);
    if (!decoded) throw Error(place, "this layer's data is not base64");
    const std::string bytes = compression.empty() ? std::move(*decoded) : inflated(*decoded, 4 * count, place);
    ids.resize(bytes.size() / 4);
    for (std::size_t at = 0; at < 4 * ids.size(); ++at)
      ids[at / 4] |= std::uint32_t{static_cast<unsigned char>(bytes[at])} << (at % 4 * 8);
  } else if (!encoding.empty() && encoding != "csv") {
    throw Error(place, join("the encoding ", backquoted(encoding), " is neither `csv` nor `base64`"));
  } else if (!holder.is_xml()) {
    for (const Value id : holder.json["data"]) ids.push_back(to_tile_id(id.text(), id.place()));
  } else if (encoding.empty()) {
    for (const Element& tile : holder.children("tile", "")) ids.push_back(to_tile_id(tile.text("gid", "0"), place));
  } else {
    for (std::size_t comma = 0; !text.empty(); text.remove_prefix(std::min(comma + 1, text.size()))) {
      comma = std::min(text.find(','), text.size());
      ids.push_back(to_tile_id(without_blanks(text.substr(0, comma)), place));
    }
  }
  if (ids.size() != count) {
    throw Error(place, join("this layer should hold ", std::to_string(count), " tiles, but holds ",
                            std::to_string(ids.size())));
  }
  return ids;
}

}  // namespace tumult::map::tiled
