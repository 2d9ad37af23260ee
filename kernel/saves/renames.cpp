#include "saves/renames.hpp"

#include "saves/body.hpp"

namespace tumult::kernel {
namespace {

std::string listed(Value kind, Value entry) { return join(kind.key(), "\n", entry.key(), "\n", entry.text()); }

/// Follows each rename through later ones. `key_of(old_key, name)` gives the key under which `name` would be renamed.
/// Those that are not in the save, and that no other leads to, are also put in `idle`.
template <class Map, class KeyOf, class InSave>
Map chained(const Map& steps, KeyOf key_of, InSave in_save, Map& idle) {
  std::set<std::string> led_to;
  for (const auto& [old_key, name] : steps) led_to.insert(key_of(old_key, name));
  Map whole = steps;
  for (auto& [old_key, name] : whole) {
    for (std::size_t links = 0; links < steps.size(); ++links) {
      const auto next = steps.find(key_of(old_key, name));
      if (next == steps.end() || in_save(next->first)) break;
      name = next->second;
    }
    if (!in_save(old_key) && !led_to.contains(old_key)) idle.emplace(old_key, name);
  }
  return whole;
}

}  // namespace

std::set<std::string> listed_renames(Value renamed) {
  std::set<std::string> all;
  for (const Value kind : renamed) {
    for (const Value entry : kind) all.insert(listed(kind, entry));
  }
  return all;
}

bool holds_table_names(const ColumnStore& column) {
  return column.names != nullptr && std::string_view(column.names) == "table";
}

Renames::Renames(Value renamed, const std::set<std::string>& already_applied, const SaveBody& save,
                 ContentNames& content)
    : content_(&content) {
  const auto pending = [&](const char* kind) {
    Map steps;
    for (const Value entry : renamed[kind]) {
      if (!already_applied.contains(listed(renamed[kind], entry))) steps.emplace(entry.key(), entry.text());
    }
    return steps;
  };
  const auto itself = [](const std::string&, const std::string& name) { return name; };
  const Map steps = pending("names");
  for (std::size_t at = 0; !steps.empty() && at < save.texts.size();) {
    const std::string_view text = save.texts.data() + at;
    if (steps.contains(text)) saved_names_.emplace(text);
    at += text.size() + 1;
  }
  names_ = chained(
      steps, itself, [this](const std::string& name) { return saved_names_.contains(name); }, idle_.names);
  for (const auto& [old_name, name] : names_) symbols_.emplace(symbol(old_name), symbol(name));
  tables_ = chained(
      pending("tables"), itself,
      [&save](const std::string& name) {
        return std::ranges::find(save.tables, name, &SavedTable::name) != save.tables.end();
      },
      idle_.tables);
  for (const auto& [old_name, name] : tables_) table_symbols_.emplace(symbol(old_name), symbol(name));

  std::set<std::string> saved_columns;
  for (const SavedTable& saved : save.tables) {
    for (const SavedColumn& column : saved.columns) saved_columns.insert(join(table(saved.name), ".", column.name));
  }
  const auto in_same_table = [](const std::string& key, const std::string& name) {
    return key.substr(0, key.find('.') + 1) + name;
  };
  columns_ = chained(
      pending("columns"), in_same_table, [&](const std::string& key) { return saved_columns.contains(key); },
      idle_.columns);
}

std::string_view Renames::table(std::string_view saved) const {
  const auto found = tables_.find(saved);
  return found != tables_.end() ? std::string_view(found->second) : saved;
}

std::string_view Renames::column(TableStore& table, std::string_view saved) const {
  if (columns_.empty() && names_.empty()) return saved;
  const std::array prefixes{join(table.name, "."),
                            join((table.original != nullptr ? table.original : &table)->name, ".")};
  for (const std::string& prefix : prefixes) {
    if (const auto found = columns_.find(join(prefix, saved)); found != columns_.end()) return found->second;
  }
  if (table.find(saved) != nullptr) return saved;
  const auto composed = [&](std::string_view old_part, std::string_view part) -> const ColumnStore* {
    const std::size_t at = old_part.empty() ? std::string_view::npos : saved.rfind(old_part);
    return at != std::string_view::npos
               ? table.find(join(saved.substr(0, at), part, saved.substr(at + old_part.size())))
               : nullptr;
  };
  for (const auto& [key, name] : columns_) {
    const std::size_t start = key.find('.') + 1;
    if (std::ranges::find(prefixes, key.substr(0, start)) == prefixes.end()) continue;
    const ColumnStore* found = composed(std::string_view(key).substr(start), name);
    if (found != nullptr && (found->flags & TUMULT_GUARDED) != 0) return found->name;
  }
  for (const auto& [old_name, name] : names_) {
    if (const ColumnStore* found = composed(old_name, name)) return found->name;
  }
  return saved;
}

const std::map<Symbol, Symbol>& Renames::symbols_of(const ColumnStore* column) const {
  return column != nullptr && holds_table_names(*column) ? table_symbols_ : symbols_;
}

Symbol Renames::name(Symbol saved, const ColumnStore* column) const {
  const std::map<Symbol, Symbol>& renames = symbols_of(column);
  const auto found = renames.find(saved);
  if (found == renames.end()) return saved;
  const Symbol renamed = found->second;
  const bool is_anothers = &renames == &symbols_ && column != nullptr && content_->has(*column, saved) &&
                           (renamed == Symbol::none || !content_->has(*column, renamed));
  return is_anothers ? saved : renamed;
}

std::size_t Renames::apply(const ColumnStore& column, char* cells, std::size_t bytes) const {
  if (symbols_of(&column).empty()) return 0;
  std::size_t count = 0;
  for (std::size_t at = 0; at < bytes; at += sizeof(Symbol)) {
    Symbol saved{};
    std::memcpy(&saved, cells + at, sizeof(saved));
    const Symbol renamed = name(saved, &column);
    std::memcpy(cells + at, &renamed, sizeof(renamed));
    count += renamed != saved ? 1 : 0;
  }
  return count;
}

void Renames::intern_in(Symbols& symbols) const {
  for (const auto& entry : names_) symbols.intern(entry.second);
  for (const auto& entry : tables_) symbols.intern(entry.second);
}

Value Renames::as_value(Arena& arena) const {
  std::vector<Node> kinds;
  for (const auto& [kind, map] :
       {std::pair("names", &names_), std::pair("tables", &tables_), std::pair("columns", &columns_)}) {
    std::vector<Node> entries;
    for (const auto& [old_name, name] : *map) entries.emplace_back(arena.text(name, {})).key = arena.copy(old_name);
    kinds.emplace_back(arena.parent(TUMULT_MAP, entries, {})).key = kind;
  }
  return arena.keep(arena.parent(TUMULT_MAP, kinds, {}));
}

}  // namespace tumult::kernel
