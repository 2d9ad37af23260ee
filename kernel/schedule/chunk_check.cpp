#include "schedule/chunk_check.hpp"

namespace tumult::kernel {
namespace {

constexpr Row most_chunks = 8;

/// The cells of the columns that a system writes.
class WrittenCells {
 public:
  explicit WrittenCells(const SystemStore& system) {
    for (ColumnStore* column : system.scope->access.written_columns()) {
      if (column->table == system.table) cells_.emplace_back(column, column->bytes());
    }
  }

  void put_back() const {
    for (const auto& [column, bytes] : cells_) std::copy(bytes.begin(), bytes.end(), column->cells.data());
  }

  /// A column that is no longer as it was, leaving out the rows from `begin` to `end`; or null.
  const ColumnStore* changed_outside(Row begin, Row end) const {
    for (const auto& [column, bytes] : cells_) {
      const std::string_view then = bytes;
      const std::size_t size = column->row_bytes();
      if (!column->bytes().starts_with(then.substr(0, begin * size)) ||
          !column->bytes().ends_with(then.substr(end * size)))
        return column;
    }
    return nullptr;
  }

 private:
  std::vector<std::pair<ColumnStore*, std::string>> cells_;
};

}  // namespace

std::string check_chunks(const SystemStore& system) {
  const Row rows = system.table->rows;
  const Row size = std::min(system.chunk, (rows + most_chunks - 1) / most_chunks);
  if (rows < 2) return {};
  const Row chunks = std::min(most_chunks, (rows + size - 1) / size);
  const auto run = [&](Row chunk) {
    Outbox unused;
    Task task(*system.scope, Task::Kind::chunk, unused);
    task.begin = chunk * size;
    task.end = std::min(task.begin + size, rows);
    task.beside_others = task.on_trial = true;
    return task.run(system.callback);
  };

  // A chunk that fails does so again when it is run in earnest.
  const WrittenCells before(system);
  bool ran = true;
  const ColumnStore* trespassed = nullptr;
  for (Row chunk = 0; chunk < chunks && ran && trespassed == nullptr; ++chunk) {
    const WrittenCells before_chunk(system);
    ran = run(chunk);
    trespassed = before_chunk.changed_outside(chunk * size, std::min((chunk + 1) * size, rows));
  }
  const WrittenCells forwards(system);
  before.put_back();
  if (trespassed != nullptr)
    return join("undeclared write of ", trespassed->full_name(), " at other rows than its own");
  for (Row chunk = chunks; chunk > 0 && ran;) ran = run(--chunk);
  const ColumnStore* differing = ran ? forwards.changed_outside(0, 0) : nullptr;
  before.put_back();
  if (differing == nullptr) return {};
  return join("undeclared read at other rows than its own: ", differing->full_name(),
              " depends on the order of its chunks");
}

}  // namespace tumult::kernel
