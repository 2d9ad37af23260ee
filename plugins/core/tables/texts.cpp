// See texts.hpp.
#include "texts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <tumult/unstable/vocabulary.hpp>

#include "values.hpp"

namespace tumult::tables {

struct Placeholder {
  std::string source;
  Program value;
  Read<Symbol> row_names;
  bool repeated;  ///< An earlier one has the same source.
  std::string words_after{};
};

struct TextBuffers {
  std::string text;
  Json values;
  std::vector<tumult_id> agents;
};

namespace {

/// Adds a placeholder's value to a sentence and to JSON, or says that it has none.
bool fill_placeholder(const Call& call, const Placeholder& placeholder, const Batch& one, std::string& text, Json& json,
                      std::vector<tumult_id>& agents) {
  const Program& value = placeholder.value;
  const bool single = value.raw()->lanes == 1;
  std::string_view words;
  if (single && value.type() == TUMULT_F64) {
    const double number = value.value(call, one);
    text += Json().value(std::abs(number) < 1e12 ? std::round(number * 100) / 100 : number).text();
    json.value(number);
  } else if (single && value.type() == TUMULT_SYMBOL) {
    words = call.text(value.value<Symbol>(call, one));
    json.value(words);
  } else if (single && placeholder.row_names) {
    const Id id = value.value<Id>(call, one);
    const Row row = placeholder.row_names.table().row(id);
    if (row != no_row && placeholder.row_names.table().name() == "agents") agents.push_back(static_cast<tumult_id>(id));
    words = row == no_row ? "nobody" : call.text(placeholder.row_names[row]);
    if (row == no_row) {
      json.value(nullptr);
    } else if (words.empty()) {
      words = json.value(id).text();
    } else {
      json.value(words);
    }
  } else {
    write_value(call, value, one, json);
    words = json.text();
  }
  text += words;
  return value.faults(call).empty();
}

}  // namespace
}  // namespace tumult::tables

struct tumult_text {
  std::string id;
  std::string first_words;
  std::vector<tumult::tables::Placeholder> placeholders;
  std::unique_ptr<tumult::PerWorker<tumult::tables::TextBuffers>> buffers;  ///< Only if it has placeholders.
};

namespace tumult::tables {
namespace {

/// An id that changes only when the words do.
std::string id_from_words(std::string_view words) {
  std::array<char, 16> digits{};
  char* const end =
      std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<tumult_symbol>(symbol(words)), 16).ptr;
  return join("text.", std::string(digits.data(), end));
}

void parse_text(const Setup& setup, Value source, const Vocabulary& names, tumult_text& text) {
  for (std::string_view rest = source.text(); !rest.empty();) {
    if (rest[0] != '{' || rest.starts_with("{{")) {
      (text.placeholders.empty() ? text.first_words : text.placeholders.back().words_after) += rest[0];
      rest.remove_prefix(rest.starts_with("{{") || rest.starts_with("}}") ? 2 : 1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (close == std::string_view::npos) {
      return setup.error(source.place(), "this has a { with no }; for the brace itself, write {{");
    }
    const std::string expression(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
    const Program value = Expressions(setup).compile(Source(expression, source.place()), names);
    if (!value) continue;
    const Read<Symbol> row_names = symbol_column(Table(value.raw()->target), "name");
    if (row_names) setup.reads(row_names);
    const bool repeated =
        std::ranges::find(text.placeholders, expression, &Placeholder::source) != text.placeholders.end();
    text.placeholders.push_back({expression, value, row_names, repeated});
  }
}

tumult_filled_text fill_text(const Call& call, const tumult_text& text, const Batch& one, bool wanted) {
  tumult_filled_text filled{text.id.c_str(), text.first_words.c_str(), "{}", nullptr, 0, 0};
  if (!wanted || text.placeholders.empty()) {
    for (const Placeholder& placeholder : text.placeholders) {
      placeholder.value.run(call, one);
      if (!placeholder.value.faults(call).empty()) filled.faulted = 1;
    }
    return filled;
  }
  TextBuffers& buffers = (*text.buffers)[call];
  buffers.text = text.first_words;
  buffers.values.clear();
  buffers.agents.clear();
  buffers.values.object([&] {
    for (const Placeholder& placeholder : text.placeholders) {
      std::string words;
      Json value;
      const bool sound = fill_placeholder(call, placeholder, one, words, value, buffers.agents);
      if (!sound) filled.faulted = 1;
      buffers.text.append(sound ? words : "?").append(placeholder.words_after);
      if (!placeholder.repeated) buffers.values.key(placeholder.source).raw(sound ? value.text() : "null");
    }
  });
  filled.text = buffers.text.c_str();
  filled.values = buffers.values.text().c_str();
  filled.agents = buffers.agents.data();
  filled.agent_count = buffers.agents.size();
  return filled;
}

/// Every text as it was written, by its id.
using TextSources = std::map<std::string, std::string>;

const tumult_text* compile_text(void* self, tumult_scope* scope, const tumult_value* source, const char* id,
                                const tumult_vocabulary* names) {
  const Setup setup(scope);
  try {
    auto& text = setup.keep<tumult_text>();
    text.id = *id != '\0' ? id : id_from_words(source->text);
    if (static_cast<TextSources*>(self)->emplace(text.id, source->text).first->second != source->text) {
      setup.error(source->place, join("two different texts have the id ", backquoted(text.id)));
    }
    parse_text(setup, Value(source), keyed_by(setup, Value(source), borrow_vocabulary(names)), text);
    if (!text.placeholders.empty()) text.buffers = std::make_unique<PerWorker<TextBuffers>>(setup);
    return &text;
  } catch (const std::exception& error) {
    setup.error(source->place, error.what());
    return nullptr;
  }
}

}  // namespace

void provide_texts(const Setup& setup) {
  static constexpr tumult_texts functions{
      sizeof(functions), compile_text,
      [](void*, tumult_call* call, const tumult_text* text, const tumult_batch* one, std::uint32_t wanted,
         tumult_filled_text* filled) {
        return guard(call, [&] { *filled = fill_text(Call(call), *text, Batch(*one), wanted != 0); });
      }};
  auto& sources = setup.keep<TextSources>();
  setup.provide(TUMULT_TEXTS, "tables", &functions, &sources);
  setup.query({"tables.texts", "Every text that a player may see, by its id, for translators"},
              [&sources](Call&, Value, Json& out) {
                out.object([&] {
                  for (const auto& source : sources) out.field(source.first, source.second);
                });
              });
}

Text key_text(const Setup& setup, Value entry, const Vocabulary& names) {
  const std::string key(entry.key());
  return {setup, Source(key, entry.key_place()), "", names};
}

bool write_value(const Call& call, const Program& program, const Batch& one, Json& out) {
  visit_type(program.type(), [&]<class T>(T) {
    std::array<T, 4> lanes{};
    program.evaluate(call, one, lanes.data());
    const auto write_lanes = [&] {
      for (const T lane : std::span(lanes).first(program.raw()->lanes)) {
        if constexpr (std::is_same_v<T, Symbol>) {
          out.value(call.text(lane));
        } else {
          out.value(lane);
        }
      }
    };
    if (program.raw()->lanes == 1) return write_lanes();
    out.array(write_lanes);
  });
  return program.faults(call).empty();
}

}  // namespace tumult::tables
