#include "storage/store.hpp"

#include <utility>

#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

constexpr std::uint32_t most_lanes = 65536;
constexpr std::size_t most_tables = 16384;
constexpr std::size_t most_columns = 16384;
constexpr std::uint32_t table_kinds = TUMULT_GLOBAL | TUMULT_QUEUE | TUMULT_SAME_TICK;

bool given(const char* text) { return text != nullptr && *text != '\0'; }

/// The flags of a definition that stay with what it defines.
std::uint32_t lasting(std::uint32_t flags) {
  return (flags & ~(TUMULT_FROM_CONTENT | TUMULT_NO_INITIAL)) | ((flags & TUMULT_PRIVATE) != 0 ? TUMULT_GUARDED : 0);
}

std::string described(const Definer& definer) {
  const std::string who = definer.for_content ? "the scenario" : "the plugin " + backquoted(definer.plugin);
  return definer.place.file != nullptr ? join(who, " (", where(definer.place), ")") : who;
}

[[noreturn]] void throw_defined_twice(const std::string& what, const Definer& first, const Definer& second) {
  throw Error(join(what, " is defined by ", described(first), " and again by ",
                   described({second.plugin, {}, second.for_content}), "; give one of them another name"));
}

Definer definer_of(const char* name, std::uint32_t flags, const std::string& plugin, Place place) {
  if (!given(name)) throw Error("a table or a column needs a name");
  if (std::strchr(name, '.') != nullptr) throw Error(join("the name ", backquoted(name), " may not hold a dot"));
  return {plugin, place, (flags & TUMULT_FROM_CONTENT) != 0};
}

}  // namespace

std::string stored_name(const char* name, std::uint32_t flags, const std::string& plugin) {
  return join((flags & TUMULT_PRIVATE) != 0 ? plugin + "." : "", given(name) ? name : "");
}

std::string shape_of(std::uint32_t type, std::uint32_t lanes) {
  return join(type < type_names.size() ? type_names[type] : "?", lanes > 1 ? " x " + std::to_string(lanes) : "");
}

TableStore& Store::define(const tumult_table_spec& spec, const std::string& plugin) {
  const Definer definer = definer_of(spec.name, spec.flags, plugin, spec.place);
  TableStore& table = this->table(stored_name(spec.name, spec.flags, plugin));
  const std::string subject = "the table " + backquoted(table.name);
  TableStore* owner = given(spec.owner) ? &use(spec.owner, subject, spec.place) : nullptr;
  if (table.defined) {
    // Content that says nothing of a table's kind only adds to it.
    const bool extends = definer.for_content && (spec.flags & table_kinds) == 0 && owner == nullptr;
    const bool was_extended = table.definer.for_content && (table.flags & table_kinds) == 0 && table.owner == nullptr;
    const bool same = (table.flags & table_kinds) == (spec.flags & table_kinds) && table.owner == owner;
    const bool rivals = !definer.for_content && !table.definer.for_content && table.definer.plugin != plugin;
    if (rivals || !(same || extends || (was_extended && !definer.for_content))) {
      throw_defined_twice(subject, table.definer, definer);
    }
    if (definer.for_content) return table;
  } else {
    if (defined_.size() == most_tables) throw Error(join("a world may have ", std::to_string(most_tables), " tables"));
    defined_.push_back(&table);
  }
  table.defined = true;
  table.flags |= lasting(spec.flags);
  table.help = given(spec.help) ? spec.help : "";
  table.definer = definer;
  if (owner != nullptr && table.owner == nullptr) {
    for (const tumult_table* above = owner; above != nullptr; above = above->owner) {
      if (above == &table) throw Error(subject + " would own itself");
    }
    table.owner = owner;
    table.owners = &define({sizeof(tumult_column_spec), TUMULT_ID, 1, (table.flags & TUMULT_GUARDED) | TUMULT_OWNING,
                            table.name, "owner", "The row that this one belongs to", spec.owner},
                           plugin);
  }
  if ((spec.flags & TUMULT_QUEUE) != 0 && table.senders == nullptr) {
    queues_.push_back(&table);
    table.senders =
        &define({sizeof(tumult_column_spec), TUMULT_ID, 1, 0, table.name, "sender", "Who sent the message"}, plugin);
  }
  return table;
}

ColumnStore& Store::define(const tumult_column_spec& spec, const std::string& plugin) {
  const Definer definer = definer_of(spec.name, spec.flags, plugin, spec.place);
  if (!given(spec.table)) throw Error("a column needs a table");
  TableStore& table = use(spec.table, join("the column ", backquoted(spec.name)), spec.place);
  ColumnStore& column = table.column(stored_name(spec.name, spec.flags, plugin));
  const std::string subject = "the column " + backquoted(column.full_name());
  const std::string_view help = given(spec.help) ? spec.help : "";
  if (spec.type == TUMULT_ANY_TYPE || spec.type > TUMULT_ID || spec.lanes == 0 || spec.lanes > most_lanes) {
    throw Error(join(subject, " needs a type, and from 1 to ", std::to_string(most_lanes), " lanes"));
  }
  const bool fresh = !column.defined();
  if (fresh && table.stores().size() == most_columns) {
    throw Error(join("the table ", backquoted(table.name), " may have ", std::to_string(most_columns), " columns"));
  }
  // Each instance of one plugin repeats the same definition.
  const bool repeated = column.definer.plugin == plugin && column.help == help;
  if (!fresh && !definer.for_content && !column.definer.for_content && !repeated) {
    throw_defined_twice(subject, column.definer, definer);
  }
  if (!fresh && (column.type != spec.type || column.lanes != spec.lanes)) {
    throw Error(join(subject, " is defined as ", shape_of(column.type, column.lanes), " by ", described(column.definer),
                     ", so ", described({plugin, {}, definer.for_content}), " cannot make it ",
                     shape_of(spec.type, spec.lanes)));
  }
  set_initial(column, spec);
  column.type = spec.type;
  column.lanes = spec.lanes;
  column.flags |= lasting(spec.flags) | ((table.flags & TUMULT_PRIVATE) != 0 ? TUMULT_GUARDED : 0);
  if (fresh) table.add(column);
  if (fresh || !definer.for_content) {
    column.definer = definer;
    column.help = help;
  }
  if (given(spec.names) && (column.names == nullptr || !definer.for_content)) column.names = texts_.copy(spec.names);
  if (given(spec.unit)) column.unit = texts_.copy(spec.unit);
  if (spec.low < spec.high) std::tie(column.low, column.high) = std::tie(spec.low, spec.high);
  if (given(spec.target)) {
    const TableStore* target = &use(spec.target, column.full_name(), spec.place);
    if (column.target != nullptr && column.target != target) {
      throw Error(join(subject, " already points into ", backquoted(column.target->name)));
    }
    column.target = target;
  }
  if ((column.flags & TUMULT_GUARDED) != 0 && column.owners_initial.value_or(column.initial) != column.initial) {
    throw Error(join(subject, " is kept by ", described(column.definer), ", so the scenario cannot give it a value"));
  }
  return column;
}

void Store::set_initial(ColumnStore& column, const tumult_column_spec& spec) {
  std::string lane(cell_bytes(spec.type), '\0');
  if (spec.type == TUMULT_SYMBOL) {
    const Symbol initial = symbols.intern(given(spec.initial_text) ? spec.initial_text : "");
    std::memcpy(lane.data(), &initial, sizeof(initial));
  } else if (!store_number(spec.type, spec.initial, lane.data())) {
    throw Error(join("the initial value of ", backquoted(column.full_name()), " does not fit ", type_names[spec.type]));
  }
  std::string bytes;
  for (std::uint32_t count = 0; count < spec.lanes; ++count) bytes += lane;
  if ((spec.flags & TUMULT_NO_INITIAL) == 0) {
    ((spec.flags & TUMULT_FROM_CONTENT) != 0 ? column.contents_initial : column.owners_initial) = bytes;
  }
  column.initial = column.contents_initial.value_or(column.owners_initial.value_or(bytes));
  static_cast<tumult_column&>(column).initial = column.initial.data();
}

ColumnStore& Store::former(const tumult_table* table, std::string_view name) {
  ColumnStore& column = formers_.emplace_back();
  static_cast<tumult_column&>(column) = {.size = sizeof(tumult_column), .name = texts_.copy(name), .table = table};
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

void Store::seal(Diagnostics& diagnostics, const std::function<std::string(std::string_view)>& advice) {
  for (const Expectation& expected : std::exchange(expectations_, {})) {
    if (diagnostics.full()) break;
    try {
      check(expected);
    } catch (const Error& error) {
      const bool lacks_column = expected.table->defined && !expected.column->defined();
      const std::string hint = !expected.table->defined ? advice(expected.table->name)
                               : lacks_column           ? advice(expected.column->name)
                                                        : "";
      diagnostics.error(expected.place, join(expected.user, " cannot have what it asks for: ", error.what(), hint));
    }
  }
  std::sort(defined_.begin(), defined_.end(),
            [](const TableStore* left, const TableStore* right) { return std::string_view(left->name) < right->name; });
  for (TableStore* table : defined_) {
    if ((table->flags & TUMULT_GLOBAL) != 0) table->spawn(1);
    for (auto& [name, column] : table->by_name()) {
      const bool owning = (column.flags & TUMULT_OWNING) != 0 && column.is_key() && column.target != nullptr;
      if (owning) store_of(column.target).owned.push_back(&column);
      if ((column.flags & TUMULT_HOST_WROTE) != 0 && column.row_bytes() == 1) table->host_wrote = &column;
    }
  }
}

void Store::collect_texts() {
  std::size_t looked_at = 0;
  for (const TableStore* table : defined_) {
    for (const ColumnStore* column : table->stores()) {
      // A plugin may keep a symbol in a wider cell of its own, as a leaf's memory does.
      const bool opaque =
          (column->flags & TUMULT_GUARDED) != 0 && column->type >= TUMULT_U8 && column->type <= TUMULT_I64;
      if (column->type != TUMULT_SYMBOL && !(opaque && column->row_bytes() >= sizeof(Symbol))) continue;
      symbols.hold(column->bytes(), std::max(cell_bytes(column->type), sizeof(std::uint32_t)));
      looked_at += column->bytes().size();
    }
  }
  symbols.drop_unheld(looked_at);
}

TableStore& Store::table(std::string_view name) {
  const auto [entry, fresh] = by_name_.try_emplace(std::string(name), memory_);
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
