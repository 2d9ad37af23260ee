// Texts that hold {expressions}, from C++. List `tables` among the plugin's needs, and compile in connect:
//
//   line = Text(setup, config["text"], "event.Wedding", {.table = occurrences});
//   const FilledText filled = line.fill(call, Batch::of(row));
//   topic.emit(call, [&](Json& record) { filled.write(record); });
#pragma once

#include <tumult/unstable/texts.h>

#include <tumult/services/expressions.hpp>

namespace tumult {

/// A topic's fields, with those that `FilledText::write` adds.
inline std::vector<Field> with_text_fields(std::vector<Field> fields, const char* text_help) {
  fields.push_back({"text", "text", text_help});
  fields.push_back({"text_id", "text", "What a translation knows the text by", optional});
  fields.push_back({"values", "map of any", "The values of the text's expressions, if it has any", optional});
  return fields;
}

struct FilledText : tumult_filled_text {
  /// Writes the members "text", "text_id" and, if there are any, "values".
  void write(Json& out) const {
    out.field("text", text);
    if (*id != '\0') out.field("text_id", id);
    if (std::string_view(values) != "{}") out.key("values").raw(values);
  }
};

/// A compiled text. It is false, and fills in as empty, if its source was absent.
class Text {
 public:
  Text() = default;
  Text(const Setup& setup, Value source, const std::string& id, const Vocabulary& names = {}) {
    if (!source) return;
    const auto found = setup.providers<tumult_texts>(TUMULT_TEXTS);
    if (found.empty()) throw Error("this plugin must list `tables` among its needs");
    service_ = found.front();
    const tumult_vocabulary raw = names.raw();
    text_ = service_.functions->compile(service_.self, setup.scope(), source.raw(), id.c_str(), &raw);
  }

  explicit operator bool() const { return text_ != nullptr; }

  /// See tumult_texts.
  FilledText fill(const Call& call, const Batch& one = {}, bool wanted = true) const {
    FilledText filled{{"", "", "{}", nullptr, 0, 0}};
    if (text_ == nullptr) return filled;
    require(service_.functions->fill(service_.self, call.raw(), text_, one.raw(), wanted ? 1 : 0, &filled));
    return filled;
  }

 private:
  Provider<tumult_texts> service_;
  const tumult_text* text_ = nullptr;
};

}  // namespace tumult
