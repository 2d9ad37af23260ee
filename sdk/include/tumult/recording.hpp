// Reads the lines of a recording. docs/saves.md gives the format.
#pragma once

#include <tumult/recording.h>

#include <exception>
#include <tumult/value.hpp>

namespace tumult {

/// Calls `visit(line, record, place)` for each line, as tumult_read_recording does. Throws an Error that names the line
/// if the file is no recording, or is damaged.
template <class Visit>
void for_each_record(const std::string& path, Visit&& visit) {
  std::exception_ptr thrown;
  auto take = [&](const char* line, const tumult_value* record, std::uint32_t number) -> tumult_status {
    try {
      visit(std::string(line), Value(record), Place{path.c_str(), number, 1});
      return TUMULT_OK;
    } catch (...) {
      thrown = std::current_exception();
      return TUMULT_REFUSED;
    }
  };
  const auto pass = [](void* self, const char* line, const tumult_value* record, std::uint32_t number) {
    return (*static_cast<decltype(take)*>(self))(line, record, number);
  };
  if (tumult_read_recording(path.c_str(), pass, &take) == TUMULT_OK) return;
  if (thrown) std::rethrow_exception(thrown);
  throw Error(tumult_error());
}

}  // namespace tumult
