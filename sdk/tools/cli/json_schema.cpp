// Turns declared settings into a JSON Schema. It is lenient where one file cannot tell: a key may come from an include,
// so none is required, and any may be null, to remove it.
#include "cli/reference.hpp"

namespace tumult::tools {
namespace {

void write_form(Value form, Value fields, Json& out);

void write_setting(Value field, Json& out) {
  out.field("description", field["help"].text());
  if (field["default"]) out.field("default", field["default"]);
  write_form(field["form"], field["fields"], out);
}

void write_properties(Value fields, Json& out) {
  out.field("additionalProperties", false).object("properties", [&] {
    for (const Value field : fields) out.object(field["name"].text(), [&] { write_setting(field, out); });
  });
}

void write_alternative(Value alternative, Value fields, Json& out) {
  const std::string_view kind = alternative["kind"].text();
  if (kind == "object") return write_properties(fields, out.field("type", "object"));
  if (kind == "list" || kind == "map") {
    out.field("type", kind == "list" ? "array" : "object");
    out.object(kind == "list" ? "items" : "additionalProperties", [&] { write_form(alternative["of"], fields, out); });
  } else if (kind == "one") {
    out.field("enum", alternative["choices"]);
  } else if (kind == "bool") {
    out.key("enum").raw(R"([true,false,"yes","no","on","off"])");
  } else if (kind == "duration") {
    out.field("type", "string").field("pattern", "^ *([0-9.e+-]+ *((game|real) +)?[a-z]+ *)+$");
  } else if (kind == "number" || kind == "integer") {
    out.field("type", kind);
    if (alternative["low"]) out.field("minimum", alternative["low"]);
    if (alternative["high"]) out.field("maximum", alternative["high"]);
  } else if (kind != "any") {
    out.key("type").raw(R"(["string","number","boolean"])");
  }
}

void write_form(Value form, Value fields, Json& out) {
  out.array("anyOf", [&] {
    for (const Value alternative : form) out.object([&] { write_alternative(alternative, fields, out); });
    out.raw(R"({"type":"null"})");
  });
}

void write_plugin(Value plugin, Json& out) {
  out.field("description", plugin["help"].text());
  const Value settings = plugin["settings"];
  for (const Value setting : settings) {
    if (setting["name"].text().empty()) return write_form(setting["form"], setting["fields"], out);
  }
  // Some plugins take a list of configs, one for each instance.
  write_properties(settings, out);
  out.object("items", [&] { write_properties(settings, out); });
}

}  // namespace

std::string scenario_json_schema(Value listing) {
  const auto write_plugins = [listing](Json& out) {
    out.object("properties", [&] {
      for (const Value plugin : listing) {
        if (plugin["file"] && !plugin["error"]) out.object(plugin["name"].text(), [&] { write_plugin(plugin, out); });
      }
    });
  };
  Json out;
  out.object([&] {
    out.field("$schema", "http://json-schema.org/draft-07/schema#").field("title", "A Tumult scenario");
    write_properties(listing.at(0)["settings"], out.field("type", "object"));
    out.array("allOf", [&] {
      out.object([&] { out.object("properties", [&] { out.object("plugins", [&] { write_plugins(out); }); }); });
    });
  });
  return out.text();
}

}  // namespace tumult::tools
