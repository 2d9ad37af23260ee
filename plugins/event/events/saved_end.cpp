// The text is JSON: the effects as a list, and for each role the table of its row, or nothing for a point.
#include "saved_end.hpp"

#include <algorithm>
#include <tumult/unstable/effects.hpp>

#include "effect_renames.hpp"

namespace tumult::events {
namespace {

/// Says whether `body()` went without an error.
template <class Body>
bool compile_late(const Call& call, Body body) {
  const auto run = [](void* self, tumult_call* raw) { return guard(raw, *static_cast<Body*>(self)); };
  return call.kernel().compile_late(call.raw(), {run, &body}) == TUMULT_OK;
}

/// Whether a cell still holds a name after the load's renames, which shows that another thing goes by it.
bool is_still_held(const Setup& setup, std::string_view name) {
  for (std::uint32_t index = 0; const tumult_table* table = setup.kernel().table_at(setup.scope(), index); ++index) {
    for (const tumult_column* column : Table(table).columns()) {
      if (column->type != TUMULT_SYMBOL || ((table->flags | column->flags) & TUMULT_PRIVATE) != 0) continue;
      const std::span cells(static_cast<const Symbol*>(column->readable), std::size_t{table->rows} * column->lanes);
      if (std::ranges::find(cells, symbol(name)) != cells.end()) return true;
    }
  }
  return false;
}

/// An effect as it may now be written. A renamed word may here be another table's column, and a renamed name another
/// thing's, so the forms with fewer renames follow. The last is the effect as it was.
std::vector<std::string> forms_of(const Setup& setup, Value effect, Value renamed) {
  const Value tables = renamed["tables"];
  const Value columns = renamed["columns"];
  const Value names = renamed["names"];
  std::vector<std::string> forms;
  const auto held = [&setup](std::string_view name) { return is_still_held(setup, name); };
  for (const EffectRenames& renames :
       {EffectRenames{tables, columns, names, held}, EffectRenames{tables, columns, names},
        EffectRenames{tables, columns, {}}, EffectRenames{{}, {}, names}, EffectRenames{}}) {
    std::string form = renames.applied_to(effect);
    if (std::ranges::find(forms, form) == forms.end()) forms.push_back(std::move(form));
  }
  return forms;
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
  const Value renamed(call.load().renamed);
  Vocabulary names{.table = occurrences};
  CastInputs cells{};
  for (const Value role : saved["roles"]) {
    const std::size_t each = names.inputs.size();
    if (each == most_roles) return false;
    const bool is_point = role.text().empty();
    const Value new_table = renamed["tables"][role.text()];
    names.inputs.push_back(is_point
                               ? input<Vec3>(role.key().data())
                               : input<Id>(role.key().data(), setup.find_table((new_table ? new_table : role).text())));
    cells[each] = is_point ? static_cast<const void*>(&cast.places[each]) : &cast.ids[each];
  }
  bool whole = true;
  for (const Value source : saved["end"]) {
    Effects effect;
    const bool sound = std::ranges::any_of(forms_of(setup, source, renamed), [&](const std::string& form) {
      return compile_late(call, [&] { effect = Effects(setup, setup.parse_yaml(Source(form, {})), names); });
    });
    if (sound) effect.run(call, Batch::of(row).with(cells.data()));
    whole = whole && sound;
  }
  return whole;
}

}  // namespace tumult::events
