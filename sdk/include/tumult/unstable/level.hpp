// What the grid and the navigation mesh share: the tables `doors`, `areas` and `map`, and the losses of sound.
//
// A door or an area has a number, which is its position in the content, and a row, which it keeps through patches.
#pragma once

#include <algorithm>
#include <tumult/index.hpp>
#include <tumult/unstable/doors.hpp>

namespace tumult {

class LevelTables {
 public:
  /// What an area's `light` holds while it takes the level's.
  static constexpr float no_light_of_its_own = -1;

  struct Door {
    Symbol name{};
    bool open = false;
    bool locked = false;
  };
  struct Area {
    Symbol name{};
    float light = no_light_of_its_own;
  };

  LevelTables(const Setup& setup, std::vector<Door> content_doors, std::vector<Area> content_areas)
      : doors(DoorColumns::define(setup)),
        wall_loss(read_loss(setup, "wall_loss", "Decibels that a sound loses in a wall", "20")),
        closed_loss_(read_loss(setup, "closed_door_loss", "Decibels that a sound loses at a closed door", "10")),
        open_loss_(read_loss(setup, "open_door_loss", "Decibels that a sound loses at an open door", "1")),
        doors_(std::move(content_doors)),
        areas_(std::move(content_areas)) {
    const Setup own = setup.part();
    const Table areas = own.table("areas", "The named areas of the level", {.flags = TUMULT_GUARDED | TUMULT_FIXED});
    const double light = setup.setting({"light", "number 0..1", "How well lit the level is at first", "1"}).number();
    area_name_ = own.guarded_column<Symbol>(areas, "name", "Its name");
    area_light_ = own.column<float>(areas, "light", "Its own light from 0 to 1; below 0 it takes the map's");
    light_ = own.column<float>(own.table("map", "The level as a whole", {.flags = TUMULT_GLOBAL}), "light",
                               "How well lit it is, from 0 to 1, outside areas that have their own light",
                               {.initial = light});
    door_named_ = Index<Symbol>(own, doors.name);
    area_named_ = Index<Symbol>(own, area_name_);
    own.on_start([this](Call& call) { start(call); });
    own.on_restore([this](Call&) { find_rows(); });
  }
  LevelTables(const LevelTables&) = delete;
  LevelTables& operator=(const LevelTables&) = delete;

  /// A Setup that may read all that a level's answers depend on.
  Setup reader(const Setup& setup) const {
    const Setup part = setup.part();
    part.reads(doors.open, doors.locked, area_light_, light_);
    return part;
  }

  std::span<const Row> door_rows() const { return door_rows_; }
  /// Grows whenever doors change rows.
  std::uint64_t door_moves() const { return door_moves_; }
  bool is_locked(std::uint32_t door) const { return doors.locked.read()[door_rows_[door]]; }
  bool is_closed(std::uint32_t door) const { return doors.is_closed(door_rows_[door]); }
  float door_loss(Row row) const { return doors.is_closed(row) ? closed_loss_ : open_loss_; }

  /// Fills `levels`. `smallest(position, suits)` gives the number of the smallest place there for which
  /// `suits(number)`, or a number past the areas'.
  template <class Smallest>
  void light(std::span<const Vec3> positions, float* levels, Smallest&& smallest) const {
    const auto lights = area_light_.read().all();
    const float usual = std::clamp(*light_.read(), 0.0F, 1.0F);
    // With no area lit by itself, a crowd need not be looked up.
    if (lights.size() < positions.size() && std::ranges::none_of(lights, [](float own) { return own >= 0; })) {
      std::fill_n(levels, positions.size(), usual);
      return;
    }
    const auto is_lit = [&](std::uint32_t area) { return area < lights.size() && lights[area_rows_[area]] >= 0; };
    for (const Vec3& position : positions) {
      const std::uint32_t area = smallest(position, is_lit);
      *levels++ = area < lights.size() ? std::min(lights[area_rows_[area]], 1.0F) : usual;
    }
  }

  const DoorColumns doors;
  const float wall_loss;

 private:
  static float read_loss(const Setup& setup, const char* name, const char* help, const char* fallback) {
    return setup.setting({name, "number 0..200", help, fallback}).real();
  }

  void start(const Call& call) {
    Row row = call.spawn(doors.table, static_cast<Row>(doors_.size()));
    for (const Door& door : doors_) {
      doors.name[row] = door.name;
      doors.open[row] = door.open;
      doors.locked[row] = door.locked;
      door_rows_.push_back(row++);
    }
    row = call.spawn(area_name_.table(), static_cast<Row>(areas_.size()));
    for (const Area& area : areas_) {
      area_name_[row] = area.name;
      area_light_[row] = area.light;
      area_rows_.push_back(row++);
    }
    ++door_moves_;
  }

  void find_rows() {
    door_moves_ += find_rows(doors_, doors.name, door_named_, door_rows_) ? 1 : 0;
    find_rows(areas_, area_name_, area_named_, area_rows_);
  }

  /// Whether any has moved.
  template <class Named>
  static bool find_rows(const std::vector<Named>& content, Read<Symbol> column, const Index<Symbol>& index,
                        std::vector<Row>& rows) {
    const auto names = column.all();
    bool moved = false;
    for (std::size_t number = 0; number < content.size(); ++number) {
      if (rows[number] < names.size() && names[rows[number]] == content[number].name) continue;
      rows[number] = index.find(content[number].name);
      moved = true;
    }
    if (names.size() != rows.size() || std::ranges::count(rows, no_row) > 0) {
      throw Error(join("the rows of ", backquoted(column.table().name()), " are not those of the level"));
    }
    return moved;
  }

  float closed_loss_;
  float open_loss_;
  std::vector<Door> doors_;
  std::vector<Area> areas_;
  Write<Symbol> area_name_;
  Write<float> area_light_;
  Write<float> light_;
  Index<Symbol> door_named_;
  Index<Symbol> area_named_;
  std::vector<Row> door_rows_;
  std::vector<Row> area_rows_;
  std::uint64_t door_moves_ = 0;
};

/// A copy of the locks, which notices when doors have been locked or unlocked.
class LockWatch {
 public:
  /// Whether the locks differ from when it was last asked. The first time, they do.
  bool changed(const Call& call, const LevelTables& level) {
    const Read<bool> locked = level.doors.locked;
    const bool same_rows = std::exchange(door_moves_, level.door_moves()) == level.door_moves();
    const bool unwritten = std::exchange(changes_, locked.changes()) == locked.changes();
    // A call's own writes are counted only when it ends.
    if (same_rows && unwritten && call.kernel().may_write(call.raw(), locked.raw()) == 0) return false;
    const auto cells = locked.all();
    const std::string_view now(reinterpret_cast<const char*>(cells.data()), cells.size());
    if (same_rows && now == by_row_) return false;
    by_row_ = now;
    by_number_.clear();
    for (const Row row : level.door_rows()) by_number_.push_back(by_row_[row]);
    return true;
  }

  bool is_locked(std::uint32_t door) const { return door < by_number_.size() && by_number_[door] != 0; }
  /// A byte for each door, by its number.
  const std::string& all() const { return by_number_; }

 private:
  std::string by_row_;
  std::string by_number_;
  std::uint64_t door_moves_ = UINT64_MAX;
  std::uint64_t changes_ = 0;
};

/// For a provider's C functions.
inline std::span<const Vec3> as_positions(const float* floats, std::uint64_t count = 1) {
  return {reinterpret_cast<const Vec3*>(floats), count};
}
inline std::span<Vec3> as_positions(float* floats, std::uint64_t count = 1) {
  return {reinterpret_cast<Vec3*>(floats), count};
}

}  // namespace tumult
