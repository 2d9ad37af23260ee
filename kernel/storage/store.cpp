#include "storage/store.hpp"

#include <utility>

#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

constexpr std::uint32_t most_lanes = 65536;
constexpr std::size_t most_tables = 16384;
constexpr std::size_t most_columns = 16384;
constexpr std::uint32_t table_kinds = TUMULT_GLOBAL | TUMULT_QUEUE;

bool given(const char* text) { return text != nullptr && *text != '\0'; }

}  // namespace

std::string shape_of(std::uint32_t type, std::uint32_t lanes) {
  return join(type < type_names.size() ? type_names[type] : "?", lanes > 1 ? " x " + std::to_string(lanes) : "");
}

TableStore& Store::define(const tumult_table_spec& spec, const std::string& plugin) {
  if (!given(spec.name)) throw Error("a table needs a name");
  TableStore& table = this->table(spec.name);
  TableStore* owner =
      given(spec.owner) ? &use(spec.owner, join("the table ", backquoted(spec.name)), spec.place) : nullptr;
  if (table.defined) {
    if ((table.flags & table_kinds) != (spec.flags & table_kinds) || table.owner != owner) {
      throw Error(
          join("the table ", backquoted(spec.name), " is already defined as another kind, or with another owner"));
    }
    table.flags |= spec.flags;
    return table;
  }
  if (defined_.size() == most_tables) throw Error(join("a world may have ", std::to_string(most_tables), " tables"));
  for (const tumult_table* above = owner; above != nullptr; above = above->owner) {
    if (above == &table) throw Error(join("the table ", backquoted(spec.name), " would own itself"));
  }
  table.defined = true;
  table.flags = spec.flags;
  table.help = given(spec.help) ? spec.help : "";
  table.plugin = plugin;
  table.owner = owner;
  defined_.push_back(&table);
  if (owner != nullptr) {
    owner->children.push_back(&table);
    define({sizeof(tumult_column_spec), TUMULT_ID, 1, spec.flags & TUMULT_GUARDED, spec.name, "owner",
            "The row that this one belongs to", spec.owner},
           plugin);
  }
  if ((spec.flags & TUMULT_QUEUE) != 0) {
    queues_.push_back(&table);
    define({sizeof(tumult_column_spec), TUMULT_ID, 1, 0, spec.name, "sender", "Who sent the message"}, plugin);
  }
  return table;
}

ColumnStore& Store::define(const tumult_column_spec& spec, const std::string& plugin) {
  if (!given(spec.name) || !given(spec.table)) throw Error("a column needs a name and a table");
  TableStore& table = use(spec.table, join("the column ", backquoted(spec.name)), spec.place);
  ColumnStore& column = table.column(spec.name);
  if (spec.type == TUMULT_ANY_TYPE || spec.type > TUMULT_ID || spec.lanes == 0 || spec.lanes > most_lanes) {
    throw Error(join(column.full_name(), " needs a type, and from 1 to ", std::to_string(most_lanes), " lanes"));
  }
  const bool fresh = !column.defined();
  if (fresh && table.stores().size() == most_columns) {
    throw Error(join("the table ", backquoted(table.name), " may have ", std::to_string(most_columns), " columns"));
  }
  if (!fresh && (column.type != spec.type || column.lanes != spec.lanes)) {
    throw Error(join(column.full_name(), " is already defined as ", shape_of(column.type, column.lanes),
                     ", so it cannot be ", shape_of(spec.type, spec.lanes)));
  }
  if (fresh || spec.initial != 0 || given(spec.initial_text)) {
    std::string lane(size_of_type(spec.type), '\0');
    if (spec.type == TUMULT_SYMBOL) {
      const Symbol initial = symbols.intern(given(spec.initial_text) ? spec.initial_text : "");
      std::memcpy(lane.data(), &initial, sizeof(initial));
    } else if (!store_number(spec.type, spec.initial, lane.data())) {
      throw Error(join("the initial value of ", column.full_name(), " does not fit ", type_names[spec.type]));
    }
    column.initial.clear();
    for (std::uint32_t count = 0; count < spec.lanes; ++count) column.initial += lane;
  }
  column.type = spec.type;
  column.lanes = spec.lanes;
  column.flags |= spec.flags;
  if (column.help.empty() && given(spec.help)) column.help = spec.help;
  if (given(spec.target)) {
    const TableStore* target = &use(spec.target, column.full_name(), spec.place);
    if (column.target != nullptr && column.target != target) {
      throw Error(join(column.full_name(), " already points into ", backquoted(column.target->name)));
    }
    column.target = target;
  }
  if (fresh) {
    column.plugin = plugin;
    table.add(column);
  }
  return column;
}

TableStore& Store::use(std::string_view table, const std::string& user, Place place) {
  TableStore& used = this->table(table);
  if (!used.defined) expectations_.push_back({&used, nullptr, TUMULT_ANY_TYPE, 0, user, place});
  return used;
}

ColumnStore& Store::use(const tumult_column_spec& spec, const std::string& user, Place place) {
  TableStore& used = table(spec.table);
  ColumnStore& column = used.column(spec.name);
  if (!column.defined() || spec.type != TUMULT_ANY_TYPE) {
    expectations_.push_back({&used, &column, spec.type, spec.lanes, user, place});
  }
  return column;
}

void Store::check(const Expectation& expected) {
  existing(expected.table->name);
  if (expected.column == nullptr) return;
  const ColumnStore& column = expected.table->existing(expected.column->name);
  if ((expected.type != TUMULT_ANY_TYPE && expected.type != column.type) ||
      (expected.lanes != 0 && expected.lanes != column.lanes)) {
    throw Error(join(column.full_name(), " is ", shape_of(column.type, column.lanes), ", not ",
                     shape_of(expected.type, expected.lanes)));
  }
}

void Store::seal(Diagnostics& diagnostics) {
  for (const Expectation& expected : std::exchange(expectations_, {})) {
    if (diagnostics.full()) break;
    try {
      check(expected);
    } catch (const Error& error) {
      diagnostics.error(expected.place, join(expected.user, " cannot have what it asks for: ", error.what()));
    }
  }
  std::sort(defined_.begin(), defined_.end(),
            [](const TableStore* left, const TableStore* right) { return std::string_view(left->name) < right->name; });
  for (TableStore* table : defined_) {
    if ((table->flags & TUMULT_GLOBAL) != 0) table->spawn(1);
  }
}

TableStore& Store::table(std::string_view name) {
  const auto [entry, fresh] = by_name_.try_emplace(std::string(name));
  if (fresh) static_cast<tumult_table&>(entry->second) = {.size = sizeof(tumult_table), .name = entry->first.c_str()};
  return entry->second;
}

TableStore* Store::find(std::string_view name) {
  const auto found = by_name_.find(name);
  return found != by_name_.end() && found->second.defined ? &found->second : nullptr;
}

TableStore& Store::existing(std::string_view name) {
  if (TableStore* found = find(name)) return *found;
  std::vector<std::string_view> known;
  for (const TableStore* table : defined_) known.emplace_back(table->name);
  throw Error(unknown_name("table", name, known));
}

}  // namespace tumult::kernel
