// Reads the lines of a recording, packed or not.
#pragma once

#include <functional>
#include <tumult/value.hpp>

namespace tumult::kernel {

using LineVisitor = std::function<void(const std::string& line, Value record, Place place)>;

/// See tumult_read_recording. Throws an Error that names the line if the file is no recording, or is damaged.
void read_recording(const std::string& path, const LineVisitor& visit);

}  // namespace tumult::kernel
