// The text is JSON: the effects as a list, and for each role the table of its row, or nothing for a point.
#include "saved_end.hpp"

#include <cctype>
#include <tumult/unstable/effects.hpp>

namespace tumult::events {
namespace {

/// Says whether `body()` went without an error.
template <class Body>
bool compile_late(const Call& call, Body body) {
  const auto run = [](void* self, tumult_call* raw) { return guard(raw, *static_cast<Body*>(self)); };
  return call.kernel().compile_late(call.raw(), {run, &body}) == TUMULT_OK;
}

/// An effect as JSON, in which each word that the patch renames as a table or a column has its new name.
std::string with_renames(Value effect, Value renamed) {
  const auto present = [renamed](std::string_view word) {
    for (const Value entry : renamed["tables"]) {
      if (entry.key() == word) return entry.text();
    }
    for (const Value entry : renamed["columns"]) {
      if (entry.key().substr(entry.key().find('.') + 1) == word) return entry.text();
    }
    return std::string_view();
  };
  const std::string text = Json().value(effect).text();
  const auto in_word = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; };
  std::string result;
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::max(at + (*at == '\\' ? 2 : 1), std::find_if_not(at, text.end(), in_word));
    const std::string_view word(std::exchange(at, end), end);
    result += present(word).empty() ? word : present(word);
  }
  return result;
}

}  // namespace

std::string end_as_text(Value effects, const Roles& roles) {
  if (!effects) return {};
  Json out;
  out.object([&] {
    effects.is_list() ? out.field("end", effects) : out.array("end", [&] { out.value(effects); });
    out.object("roles", [&] {
      for (const Role& role : roles.all())
        out.field(role.source.key(), role.query.table() ? role.query.table().name() : "");
    });
  });
  return out.text();
}

bool run_saved_end(const Call& call, std::string_view text, Table occurrences, Row row, const Cast& cast) {
  const Setup setup(call.scope());
  Value saved;
  if (!compile_late(call, [&] { saved = setup.parse_yaml(Source(std::string(text), {})); })) return false;
  Vocabulary names{.table = occurrences};
  CastInputs cells{};
  for (const Value role : saved["roles"]) {
    const std::size_t each = names.inputs.size();
    if (each == most_roles) return false;
    const bool is_point = role.text().empty();
    names.inputs.push_back(is_point ? input<Vec3>(role.key().data())
                                    : input<Id>(role.key().data(), setup.find_table(role.text())));
    cells[each] = is_point ? static_cast<const void*>(&cast.places[each]) : &cast.ids[each];
  }
  bool whole = true;
  for (const Value source : saved["end"]) {
    Effects effect;
    // A renamed word may here be another table's column, so the effect as it was is tried next.
    const std::string renamed = with_renames(source, Value(call.load().renamed));
    const auto compile_renamed = [&] { effect = Effects(setup, setup.parse_yaml(Source(renamed, {})), names); };
    const bool sound =
        (!source["say"] && renamed != Json().value(source).text() && compile_late(call, compile_renamed)) ||
        compile_late(call, [&] { effect = Effects(setup, source, names); });
    if (sound) effect.run(call, Batch::of(row).with(cells.data()));
    whole = whole && sound;
  }
  return whole;
}

}  // namespace tumult::events
