// Reads the records of a recording.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <tumult/host.hpp>

namespace tumult::tools {

/// Calls `visit(line, record)` for each line. A last line that a crash has cut short is left out.
template <class Visit>
void for_each_record(const std::string& path, Visit&& visit) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) throw Error("cannot read " + path);
  bool begun = false;
  std::size_t number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    Document record;
    try {
      record = Document(line);
    } catch (const HostError& error) {
      if (begun && file.eof()) return;
      if (begun || line.starts_with('{')) throw Error(fmt::format("{}:{}:1: error: {}", path, number, error.what()));
    }
    if (!begun && (record["topic"].text() != "recording.header" || !record["describe"].is_map())) break;
    if (!begun && record["format"].integer() != 1)
      throw Error(join(path, " is not in recording format 1; was it made by a newer Tumult?"));
    if (!record["topic"].is_text() || !record["time"].is_number()) {
      throw Error(fmt::format("{}:{}:1: error: a record needs a `time` and a `topic`", path, number));
    }
    begun = true;
    visit(line, record);
  }
  if (!begun) throw Error(join(path, " is not a Tumult recording; `tumult run --record` makes one"));
}

}  // namespace tumult::tools
