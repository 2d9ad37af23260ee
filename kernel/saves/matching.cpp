// A row with a key is matched by that alone, and rows with the same key in their order. Rows with none are matched
// first to those with all the same values, so that reordering them changes nothing, and then in order to those of their
// kind. A global's one row has no key. At each step, a row that points at a merged row is matched last, as if it
// pointed at the heir.
//
// A save of format 1 does not say what its content was. Its rows are matched by their keys as they now are, or else by
// id; and since that format kept every text, a name that it never knew is one that the patch adds.
#include "saves/matching.hpp"

#include <unordered_set>
#include <utility>

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

using Columns = std::vector<const ColumnPatch*>;
/// Rows, each after the hash by which it is to be matched.
using Candidates = std::vector<std::pair<std::uint64_t, Row>>;

/// Calls `pair(left_row, right_row)` for rows of equal hash, in order.
template <class Pair>
void pair_up(Candidates left, Candidates right, Pair pair) {
  std::sort(left.begin(), left.end());
  std::sort(right.begin(), right.end());
  auto other = right.begin();
  for (const auto& [hash, row] : left) {
    while (other != right.end() && other->first < hash) ++other;
    if (other != right.end() && other->first == hash) pair(row, other++->second);
  }
}

/// Replaces each id that is not zero with `change(id, offset)`.
template <class Change>
void change_ids(std::string& cells, Change change) {
  for (std::size_t at = 0; at < cells.size(); at += sizeof(tumult_id)) {
    tumult_id id = 0;
    std::memcpy(&id, cells.data() + at, sizeof(id));
    if (id != 0) id = change(id, at);
    std::memcpy(cells.data() + at, &id, sizeof(id));
  }
}

/// One content's side of a table's columns.
struct Side {
  const OriginColumn& of(const ColumnPatch& column) const {
    if (is_now) return *column.now;
    return through_heirs && column.inherited ? *column.inherited : *column.before;
  }

  std::uint64_t hash(const Columns& columns, Row row) const {
    std::uint64_t sum = 0;
    for (const ColumnPatch* column : columns) {
      sum = checksum(of(*column).was_drawn(row) ? std::string_view() : of(*column).cell(row), sum);
    }
    return sum;
  }

  bool is_now;
  bool through_heirs = false;
};

constexpr Side old_side{false};
constexpr Side inherited_side{false, true};
constexpr Side new_side{true};

class RowMatcher {
 public:
  RowMatcher(TablePatch& table, const std::unordered_set<Symbol>* saved_texts)
      : table_(table),
        store_(*table.store),
        saved_texts_(saved_texts),
        count_(table.is_new ? static_cast<Row>(table.now->ids.size()) : table.now->first_rows),
        taken_(table.before != nullptr ? table.before->first_rows : 0),
        settled_(count_) {
    table.ids.resize(table.now->ids.size());
    table.was.resize(table.now->ids.size(), no_row);
    by_name_ = store_.key.empty();
    key_ = by_name_ && store_.names() != nullptr ? columns_of({store_.names(), store_.owners}) : columns_of(store_.key);
    if ((store_.flags & TUMULT_GLOBAL) != 0 || std::ranges::any_of(key_, &ColumnPatch::is_new)) key_.clear();
  }

  void match() {
    if (table_.before != nullptr) {
      Columns all;
      for (const ColumnPatch& column : table_.columns) all.push_back(&column);
      // Where a rename merges two rows, the one that already had the name is kept.
      if (!table_.renamed.empty()) match_first_rows(old_side, true, key_, table_.renamed);
      match_first_rows(old_side, true, key_);
      for (const Columns& columns : {all, columns_of({store_.kind, store_.owners})}) {
        match_first_rows(old_side, false, columns);
        match_first_rows(inherited_side, false, columns);
      }
    }
    if (!table_.is_new) adopt_rows_of_the_same_key();
    // This follows adoption, so that no row comes to have the key of one that play gave the heir.
    if (table_.before != nullptr) match_first_rows(inherited_side, true, key_);
    if (saved_texts_ != nullptr && !table_.is_new) settle_by_first_format();
    note_lost();
    const auto added = static_cast<Row>(std::count(settled_.begin(), settled_.end(), false));
    Row next = table_.first_added = store_.spawn(added);
    for (Row row = 0; row < count_; ++row) {
      if (!settled_[row]) table_.ids[row] = store_.ids[next++];
    }
  }

 private:
  Columns columns_of(const std::vector<ColumnStore*>& stores) const {
    Columns columns;
    for (const ColumnStore* store : stores) {
      const auto found = std::ranges::find(table_.columns, store, &ColumnPatch::store);
      if (found != table_.columns.end()) columns.push_back(&*found);
    }
    return columns;
  }

  bool has_key(Side side, Row row) const {
    if (key_.empty() || (!side.is_now && key_.front()->before == nullptr)) return false;
    const OriginColumn& first = side.of(*key_.front());
    return !first.was_drawn(row) && (!by_name_ || first.cell(row).find_first_not_of('\0') != std::string_view::npos);
  }

  void settle(Row row, tumult_id id) {
    settled_[row] = true;
    table_.ids[row] = id;
  }

  void match_first_rows(Side old, bool keyed, Columns columns, std::span<const Row> except = {}) {
    std::erase_if(columns,
                  [](const ColumnPatch* column) { return column->before == nullptr || !column->in_saves_ids; });
    const auto is_inherited = [](const ColumnPatch* column) { return column->inherited.has_value(); };
    if (old.through_heirs && std::ranges::none_of(columns, is_inherited)) return;
    Candidates old_rows;
    Candidates new_rows;
    for (Row row = 0; row < taken_.size(); ++row) {
      if (taken_[row] || has_key(old, row) != keyed || std::ranges::binary_search(except, row)) continue;
      old_rows.emplace_back(old.hash(columns, row), row);
    }
    for (Row row = 0; row < count_; ++row) {
      if (!settled_[row] && has_key(new_side, row) == keyed) new_rows.emplace_back(new_side.hash(columns, row), row);
    }
    pair_up(std::move(old_rows), std::move(new_rows), [this](Row old_row, Row new_row) {
      taken_[old_row] = true;
      table_.was[new_row] = old_row;
      settle(new_row, table_.before->ids[old_row]);
    });
  }

  /// For each of the world's rows, whether its id is among these.
  std::vector<bool> rows_among(std::span<const tumult_id> ids) const {
    std::vector<bool> among(store_.rows);
    for (const tumult_id id : ids) {
      if (const Row row = tumult_row_of(&store_, id); row != no_row) among[row] = true;
    }
    return among;
  }

  /// A row that play has already made is not added again.
  void adopt_rows_of_the_same_key() {
    Candidates new_rows;
    for (Row row = 0; row < count_; ++row) {
      if (!settled_[row] && has_key(new_side, row)) new_rows.emplace_back(new_side.hash(key_, row), row);
    }
    if (new_rows.empty()) return;
    const std::vector<bool> matched = rows_among(table_.ids);
    Candidates living;
    for (Row row = 0; row < store_.rows; ++row) {
      std::uint64_t sum = 0;
      for (const ColumnPatch* column : key_)
        sum = checksum({column->store->cell(row), column->store->row_bytes()}, sum);
      if (!matched[row]) living.emplace_back(sum, row);
    }
    pair_up(std::move(living), std::move(new_rows), [this](Row row, Row new_row) { settle(new_row, store_.ids[row]); });
  }

  void settle_by_first_format() {
    const bool never_removed = (store_.flags & (TUMULT_FIXED | TUMULT_IRREPLACEABLE)) != 0;
    const std::vector<bool> matched = rows_among(table_.ids);
    for (Row row = 0; row < count_; ++row) {
      if (settled_[row]) continue;
      const tumult_id id = table_.now->ids[row];
      if (!has_key(new_side, row)) {
        const Row holder = tumult_row_of(&store_, id);
        if (slot_of(id) < store_.slots) settle(row, holder != no_row && matched[holder] ? 0 : id);
      } else if (!never_removed &&
                 (key_.front()->store->type != TUMULT_SYMBOL || saved_texts_->contains(first_key(row)))) {
        settle(row, 0);
      }
    }
  }

  Symbol first_key(Row row) const {
    Symbol name{};
    std::memcpy(&name, key_.front()->now->cell(row).data(), sizeof(name));
    return name;
  }

  void note_lost() {
    const std::vector<bool> matched = rows_among(table_.ids);
    const auto first_rows = table_.before != nullptr ? rows_among(std::span(table_.before->ids).first(taken_.size()))
                                                     : std::vector<bool>(store_.rows);
    // Only where the start derives no rows can it be said of every other row that content did not make it.
    const bool all_are_first = table_.is_fixed() && count_ == table_.now->ids.size();
    for (Row row = 0; row < store_.rows; ++row) {
      if (!matched[row] && (first_rows[row] || all_are_first)) table_.lost.push_back(store_.ids[row]);
    }
  }

  TablePatch& table_;
  TableStore& store_;
  const std::unordered_set<Symbol>* saved_texts_;  // Only for format 1.
  Row count_;                                      // Of the new content's rows that are to be matched.
  std::vector<bool> taken_;                        // By row of `before`.
  std::vector<bool> settled_;                      // By row of `now`.
  Columns key_;
  bool by_name_ = false;
};

/// Takes tables in an order that lets ids be compared: each after those that it points into, where there is no circle.
class TableMatcher {
 public:
  TableMatcher(const Loading& loading, std::span<TablePatch> tables) {
    for (TablePatch& table : tables) states_.emplace(table.store, State{&table});
    if (loading.save.reader.format != 1) return;
    saved_texts_.emplace();
    for (std::size_t at = 0; at < loading.save.texts.size();) {
      const std::string_view text = loading.save.texts.data() + at;
      saved_texts_->insert({symbol(text), loading.renames.name(symbol(text))});
      at += text.size() + 1;
    }
  }

  void match(const tumult_table* store) {
    State& state = states_.at(store);
    if (std::exchange(state.begun, true)) return;
    for (const ColumnPatch& column : state.table->columns) {
      if (column.store->target != nullptr) match(column.store->target);
    }
    translate_ids(*state.table);
    RowMatcher(*state.table, saved_texts_ ? &*saved_texts_ : nullptr).match();
    const std::vector<tumult_id>& ids = state.table->now->ids;
    for (Row row = 0; row < ids.size(); ++row) state.rows.emplace_back(ids[row], row);
    std::sort(state.rows.begin(), state.rows.end());
    state.heirs = heirs_of(*state.table);
    std::erase_if(state.heirs, [](const auto& entry) { return entry.second == 0; });
    state.done = true;
  }

  void translate_ids(TablePatch& table) {
    for (ColumnPatch& column : table.columns) {
      const State* target = column.store->type == TUMULT_ID && column.store->target != nullptr
                                ? &states_.at(column.store->target)
                                : nullptr;
      if (column.in_saves_ids || (target != nullptr && !target->done)) continue;
      column.in_saves_ids = true;
      if (target == nullptr) continue;
      translate(column, *target);
      inherit(column, target->heirs);
    }
  }

 private:
  struct State {
    TablePatch* table;
    bool begun = false;
    bool done = false;
    Candidates rows{};  // Of `now`, by id.
    Heirs heirs{};      // Of merged rows only.
  };

  static void translate(ColumnPatch& column, const State& target) {
    const auto in_save = [&target](tumult_id id) -> tumult_id {
      const auto found = std::lower_bound(target.rows.begin(), target.rows.end(), std::pair(id, Row{0}));
      return found != target.rows.end() && found->first == id ? target.table->ids[found->second] : 0;
    };
    column.unmatched.resize(column.now->cells.size() / column.store->row_bytes());
    change_ids(column.now->cells, [&](tumult_id id, std::size_t at) {
      const tumult_id saved = in_save(id);
      if (saved == 0) column.unmatched[at / column.store->row_bytes()] = true;
      return saved;
    });
    for (Templates& templates : column.now->templates) {
      for (auto& entry : templates.cells) {
        bool matched = true;
        change_ids(entry.second, [&](tumult_id id, std::size_t) {
          const tumult_id saved = in_save(id);
          matched = matched && saved != 0;
          return saved;
        });
        if (!matched) entry.second.clear();
      }
    }
  }

  static void inherit(ColumnPatch& column, const Heirs& heirs) {
    if (column.before == nullptr || heirs.empty()) return;
    column.inherited = *column.before;
    change_ids(column.inherited->cells, [&heirs](tumult_id id, std::size_t) {
      const auto found = heirs.find(id);
      return found != heirs.end() ? found->second : id;
    });
  }

  std::map<const tumult_table*, State> states_;
  std::optional<std::unordered_set<Symbol>> saved_texts_;
};

}  // namespace

Heirs heirs_of(const TablePatch& table) {
  Heirs heirs;
  for (const tumult_id id : table.lost) heirs.emplace(id, 0);
  const ColumnStore* names = table.store->names();
  if (names == nullptr || table.before == nullptr || table.renamed.empty()) return heirs;
  const ColumnStore* owners = table.store->owners;
  const auto key_of = [&](Row row) {
    return std::pair(names->words()[row], owners != nullptr ? owners->words()[row] : 0);
  };
  std::unordered_map<std::uint64_t, tumult_id> by_name;
  std::map<std::pair<std::uint64_t, tumult_id>, tumult_id> by_name_and_owner;
  for (const tumult_id id : table.ids) {
    const Row row = tumult_row_of(table.store, id);
    if (row == no_row || names->words()[row] == 0) continue;
    by_name.emplace(names->words()[row], id);
    by_name_and_owner.emplace(key_of(row), id);
  }
  for (const Row old_row : table.renamed) {
    const auto lost = heirs.find(table.before->ids[old_row]);
    if (lost == heirs.end()) continue;
    const auto key = key_of(tumult_row_of(table.store, lost->first));
    const auto sibling = by_name_and_owner.find(key);
    lost->second = sibling != by_name_and_owner.end() ? sibling->second : by_name[key.first];
  }
  return heirs;
}

void match_rows(const Loading& loading, std::span<TablePatch> tables) {
  TableMatcher matcher(loading, tables);
  for (const TablePatch& table : tables) matcher.match(table.store);
  for (TablePatch& table : tables) matcher.translate_ids(table);
}

}  // namespace tumult::kernel
