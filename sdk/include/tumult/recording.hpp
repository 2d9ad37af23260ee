// Reads the lines of a recording. docs/saves.md gives the format.
#pragma once

#include <tumult/recording.h>

#include <fstream>
#include <memory>
#include <tumult/paths.hpp>
#include <tumult/value.hpp>

namespace tumult {

inline constexpr int recording_format = 1;

/// Calls `visit(line, record, place)` for each line, the header first. A last line that a crash has cut short is left
/// out. Throws an Error that names the line if the file is no recording, or is damaged.
template <class Visit>
void for_each_record(const std::string& path, Visit&& visit) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr const char* foreign = "this is not a Tumult recording; `tumult run --record` makes one";
  std::ifstream file(to_path(path), std::ios::binary);
  if (!file || std::filesystem::is_directory(to_path(path))) throw Error("cannot read " + path);
  bool begun = false;
  Place place{path.c_str(), 1, 1};
  for (std::string line; std::getline(file, line); ++place.line) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    const std::unique_ptr<const tumult_value, void (*)(const tumult_value*)> parsed(
        tumult_parse_json(line.data(), line.size()), tumult_free_json);
    const Value record(parsed.get());
    if (!begun && (record["topic"].text() != "recording.header" || !record["describe"].is_map()))
      throw Error(place, foreign);
    if (!begun && record["format"].number() > recording_format) {
      throw Error(place, join("the recording is in format ", record["format"].text(), ", from a newer Tumult"));
    }
    if (!parsed && file.eof()) return;
    if (!parsed) throw Error(place, tumult_error());
    if (!record["topic"].is_text() || !record["time"].is_number())
      throw Error(place, "a record needs a `time` and a `topic`");
    begun = true;
    visit(line, record, place);
  }
  if (!begun) throw Error(Place{path.c_str(), 1, 1}, foreign);
}

}  // namespace tumult
