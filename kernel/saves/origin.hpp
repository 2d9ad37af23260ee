// What content says of the tables: their first rows, and what goes into a row that is made in play. A save carries its
// origin, so that a load into other content can tell what play changed from what it left alone.
#pragma once

#include <set>

#include "storage/store.hpp"

namespace tumult::kernel {

struct World;

struct OriginColumn {
  /// These two are empty for a value that the column's present type cannot hold.
  std::string_view initial_cell() const { return initial_fits ? initial : std::string_view(); }
  std::string_view cell(Row row) const {
    if (!unfit.empty() && unfit[row]) return {};
    return cells.empty() ? initial_cell() : std::string_view(cells).substr(row * initial.size(), initial.size());
  }
  /// Gives each of that many rows a cell of its own, to write.
  char* spread(std::size_t rows);
  bool was_drawn(Row row) const { return !drawn.empty() && drawn[row] != 0; }

  std::string name;
  std::uint32_t type;
  std::uint32_t lanes;
  std::uint32_t flags;
  std::string initial;
  std::string cells{};  ///< Empty if every row has the initial value.
  std::string drawn{};  ///< For each row, whether its cell was drawn at random; empty if none was.
  std::vector<Templates> templates{};
  std::string target{};  ///< The table that its ids are of, if any.

  // Only while an old content's column is compared with a new one of another type.
  bool initial_fits = true;
  std::vector<bool> unfit{};  ///< By row; empty if all of `cells` fit.
};

/// What one content puts in a column for each row that is made in play.
class CellsMadeInPlay {
 public:
  /// `kinds_in(name)` gives the cells of a column that templates go by, or null.
  template <class KindsIn>
  CellsMadeInPlay(const OriginColumn* column, KindsIn kinds_in) : column_(column) {
    if (column == nullptr) return;
    for (auto each = column->templates.rbegin(); each != column->templates.rend(); ++each) {
      if (const std::uint64_t* kinds = kinds_in(each->kind)) choices_.emplace_back(kinds, &*each);
    }
  }

  /// It is empty if a formula works it out.
  std::string_view operator[](Row row) const {
    for (const auto& [kinds, templates] : choices_) {
      const auto found = templates->cells.find(Symbol{kinds[row]});
      if (found != templates->cells.end()) return found->second;
    }
    return column_->initial_cell();
  }

 private:
  const OriginColumn* column_;
  std::vector<std::pair<const std::uint64_t*, const Templates*>> choices_;
};

struct OriginTable {
  std::string name;
  std::vector<tumult_id> ids;
  Row first_rows;  ///< The rows after these were derived from them as the world started, and count as made in play.
  std::vector<OriginColumn> columns{};
};

struct Origin {
  std::set<std::string> renames;  ///< Those that the content already had; see renames.hpp.
  std::vector<OriginTable> tables;
};

/// An origin as a world keeps it and a save holds it.
struct PackedOrigin {
  struct Label {
    bool operator==(const Label&) const = default;

    std::uint64_t content = 0;  ///< A hash of the content and the tables' shapes, whatever the seed.
    std::uint64_t seed = 0;     ///< The one that the first rows were made with.
    std::uint64_t start = 0;    ///< A hash of the origin that this content and seed give.
  };

  Label label;
  std::string bytes;
};

/// The origin of a world that has just started. Its tables and columns are in the order of their names.
PackedOrigin capture_origin(World& world);

std::string pack_origin(const Origin& origin);
/// Throws if it is damaged.
Origin unpack_origin(std::string_view bytes);

}  // namespace tumult::kernel
