// Makes the starting rows that a Tiled map's objects stand for, and puts objects' properties into columns.
#include <set>
#include <tumult/unstable/archetypes.hpp>
#include <tumult/unstable/name_sets.hpp>

#include "state.hpp"

namespace tumult::map {
namespace {

class StartingRows {
 public:
  StartingRows(const Setup& setup, const Layout& layout) : layout_(layout) {
    setup.on_connect([this](Setup& own) { find_tables(own); }, TUMULT_STAGE_FINISH);
    setup.on_start([this](Call& call) { spawn(call); });
    // By then the scenario's rows exist too, so a property may name any row.
    setup.on_start([this](Call& call) { fill(call); }, TUMULT_STAGE_DERIVE);
  }

 private:
  void find_tables(const Setup& setup) {
    std::set<std::string> told;
    const auto check = [&](Table table, const tiled::Properties& properties) {
      for (const auto& [name, property] : properties) {
        if (!table || table.find(name) != nullptr || !told.insert(join(table.name(), ".", name)).second) continue;
        setup.warn(property.place, join(backquoted(table.name()), " has no column ", backquoted(name),
                                        ", so this property is left out"));
      }
    };
    for (const DrawnRow& row : layout_.rows) {
      check(tables_.emplace_back(table_of(setup, row.recipe, told.insert(std::string(row.recipe.key())).second)),
            row.properties);
    }
    for (const auto& door : layout_.door_properties) check(setup.find_table("doors"), door.second);
    for (const auto& area : layout_.area_properties) check(setup.find_table("areas"), area.second);
  }

  Table table_of(const Setup& setup, Value recipe, bool report) {
    const Value archetype = recipe["archetype"];
    if (static_cast<bool>(archetype) == static_cast<bool>(recipe["table"])) {
      if (report) setup.error(recipe.key_place(), "give either `archetype` or `table`");
      return {};
    }
    if (archetype && !archetypes_ && !setup.providers<tumult_recipes>(TUMULT_RECIPES).empty())
      archetypes_.emplace(setup);
    const Table table = !archetype    ? setup.find_table(recipe["table"].text())
                        : archetypes_ ? archetypes_->table_of(symbol(archetype.text()))
                                      : Table{};
    if (!report) return table;
    if (!table && archetype) setup.unknown(archetype.place(), "archetype", archetype.text());
    if (!table && !archetype) setup.rows_of(std::string(recipe["table"].text()), recipe["table"].place());
    if (table && (table.raw()->flags & (TUMULT_GUARDED | TUMULT_GLOBAL | TUMULT_QUEUE)) != 0) {
      setup.error(recipe.key_place(), join("content cannot add rows to ", backquoted(table.name())));
    }
    return table;
  }

  void spawn(const Call& call) {
    ids_.clear();
    for (const DrawnRow& drawn : layout_.rows) {
      const Table table = tables_[ids_.size()];
      const Value archetype = drawn.recipe["archetype"];
      const Row row = archetype && archetypes_ ? archetypes_->spawn(call, symbol(archetype.text())) : call.spawn(table);
      ids_.push_back(table.id(row));
      const tumult_column* name = table.find("name");
      const tumult_column* position = table.find("position");
      if (name != nullptr && name->type == TUMULT_SYMBOL && !drawn.name.empty())
        Write<Symbol>{name}[row] = call.intern(drawn.name);
      if (position == nullptr || position->type != TUMULT_F32) continue;
      if (position->lanes == 3) Write<Vec3>{position}[row] = drawn.position;
      if (position->lanes == 2) Write<Vec2>{position}[row] = layout_.grid.axes.ground(drawn.position);
    }
  }

  void fill(const Call& call) const {
    for (std::size_t index = 0; index < ids_.size(); ++index) {
      fill(call, tables_[index], tables_[index].row(ids_[index]), layout_.rows[index].properties);
    }
    // In a start hook, a door's or an area's row is its number.
    for (const auto& [door, properties] : layout_.door_properties)
      fill(call, call.find_table("doors"), door, properties);
    for (const auto& [area, properties] : layout_.area_properties)
      fill(call, call.find_table("areas"), area, properties);
  }

  /// The numbers of a vector, typed as "0, 1" or "[0, 1]", each made like `model`. None if anything else is there.
  static std::vector<tumult_value> numbers_in(std::string_view text, tumult_value model) {
    constexpr std::string_view between = "[], ";
    std::vector<tumult_value> lanes;
    for (std::size_t at = 0; (at = text.find_first_not_of(between, at)) != text.npos;) {
      const std::string_view word = text.substr(at, text.find_first_of(between, at) - at);
      const auto number = tiled::to_number(word);
      if (!number) return {};
      model.kind = TUMULT_NUMBER;
      model.number = *number;
      lanes.push_back(model);
      at += word.size();
    }
    return lanes;
  }

  static void fill(const Call& call, Table table, Row row, const tiled::Properties& properties) {
    for (const auto& [name, property] : properties) {
      const tumult_column* column = table.find(name);
      if (column == nullptr || row == no_row || (property.text.empty() && column->type != TUMULT_SYMBOL)) continue;
      if ((column->flags & TUMULT_GUARDED) != 0) {
        call.warn(property.place, join("content cannot set ", backquoted(name), ", so this property is left out"));
        continue;
      }
      // Whatever type Tiled gave the property, its text is read as the column's.
      tumult_value value{TUMULT_TEXT, 0, nullptr, "", property.text.c_str(), 0, property.place, property.place};
      const auto number = tiled::to_number(property.text);
      if (column->type == TUMULT_BOOL) value.kind = TUMULT_FLAG;
      if (column->type == TUMULT_BOOL) value.number = tiled::is_true(properties, name) ? 1 : 0;
      if (number && column->type != TUMULT_BOOL && column->type != TUMULT_SYMBOL && column->type != TUMULT_ID) {
        value.kind = TUMULT_NUMBER;
        value.number = *number;
      }
      const std::vector<tumult_value> lanes =
          column->lanes > 1 ? numbers_in(property.text, value) : std::vector<tumult_value>();
      if (!lanes.empty()) {
        value = {TUMULT_LIST,   static_cast<std::uint32_t>(lanes.size()), lanes.data(), "", "", 0, property.place,
                 property.place};
      }
      if (column->names != nullptr) call.expect_name(needed_in(column->names), property.text, property.place);
      call.parse_cell(column, Value(&value),
                      static_cast<char*>(column->writable) + row * cell_bytes(column->type, column->lanes));
    }
  }

  const Layout& layout_;
  std::optional<Archetypes> archetypes_;
  std::vector<Table> tables_;
  std::vector<Id> ids_;
};

}  // namespace

void add_starting_rows(const Setup& setup, const Layout& layout) { setup.keep<StartingRows>(setup.part(), layout); }

}  // namespace tumult::map
