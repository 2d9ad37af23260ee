#include "recording/reader.hpp"

#include <fstream>
#include <optional>
#include <tumult/paths.hpp>
#include <utility>

#include "bytes.hpp"
#include "recording/format.hpp"
#include "recording/packing.hpp"

namespace tumult::kernel {
namespace {

constexpr const char* not_a_recording = "this is not a Tumult recording; `tumult run --record` makes one";

void check_header(Value record) {
  if (record["topic"].text() != "recording.header" || !record["describe"].is_map()) throw Error(not_a_recording);
  if (record["format"].number() > recording_format) {
    throw Error(join("the recording is in format ", record["format"].text(), ", from a newer Tumult"));
  }
}

/// The record lasts until the arena's next.
Value read_record(Arena& arena, std::string_view line) {
  arena.clear();
  const Value record = read_json(arena, line);
  if (!record["topic"].is_text() || !record["time"].is_number()) throw Error("a record needs a `time` and a `topic`");
  return record;
}

}  // namespace

void read_recording(const std::string& path, const LineVisitor& visit) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream file(to_path(path), std::ios::binary);
  if (!file || std::filesystem::is_directory(to_path(path))) throw Error("cannot read " + path);
  bool begun = false;
  bool visiting = false;  // What the visitor throws has its own place.
  Place place{path.c_str(), 1, 1};
  Arena arena;
  std::optional<Unpacker> unpacker;
  const auto hand_over = [&](const std::string& line, Value record) {
    visiting = true;
    visit(line, record, place);
    visiting = false;
  };
  for (std::string line; std::getline(file, line); ++place.line) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    if (begun && file.eof() && !is_json(line)) return;
    try {
      if (!std::exchange(begun, true)) check_header(is_json(line) ? read_json(arena, line) : Value());
      const Value record = read_record(arena, line);
      if (record["topic"].text() != "recording.packed") {
        hand_over(line, record);
        continue;
      }
      const std::string block = from_base64(record["data"].text());
      if (to_hex(checksum(block)) != record["checksum"].text()) throw Error("these packed lines are damaged");
      if (!unpacker) unpacker.emplace();
      unpacker->unpack(block, [&](const std::string& inner) { hand_over(inner, read_record(arena, inner)); });
    } catch (const Error& error) {
      if (visiting) throw;
      throw Error(place, error.what());
    }
  }
  if (!begun) throw Error(Place{path.c_str(), 1, 1}, not_a_recording);
}

}  // namespace tumult::kernel
