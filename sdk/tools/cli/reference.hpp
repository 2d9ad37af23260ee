// What plugins declare, for a terminal, for the reference page and for editors.
#pragma once

#include <tumult/host.hpp>

namespace tumult::tools {

/// The answer of tumult_list_plugins.
Document plugin_listing(const Options& options);

std::string reference_text(std::span<const Value> plugins);
std::string reference_markdown(std::span<const Value> plugins);

/// A JSON Schema of scenario files.
std::string scenario_json_schema(Value listing);

}  // namespace tumult::tools
