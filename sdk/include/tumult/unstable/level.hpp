// What the grid and the navigation mesh share: the tables `doors`, `areas` and `map`, and the losses of sound.
//
// A door or an area has a number, which is its position in the content, and a row, which it keeps through patches.
#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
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

  std::size_t door_count() const { return doors_.size(); }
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

/// The locks as a level last saw them, so that it can follow each door that is locked or unlocked. At first it has seen
/// every door locked.
class LockWatch {
 public:
  explicit LockWatch(const LevelTables& level) : level_(level), by_number_(level.door_count(), 1) {}

  /// Calls `follow(door)` for each whose lock differs from when it was last seen, and then `finish()` if any did.
  /// Chunks may call this at once: the first does the work while the others wait. Whatever writes a lock runs alone.
  template <class Follow, class Finish>
  void update(const Call& call, const Follow& follow, const Finish& finish) {
    const Read<bool> locked = level_.doors.locked;
    const std::uint64_t changes = locked.changes() + level_.door_moves();
    // A call's own writes are counted only when it ends.
    if (changes_.load(std::memory_order_acquire) == changes && call.kernel().may_write(call.raw(), locked.raw()) == 0)
      return;
    const std::lock_guard lock(turn_);
    const std::string_view now(reinterpret_cast<const char*>(locked.all().data()), locked.all().size());
    bool changed = false;
    each_suspect(now, [&](Row row) {
      const std::uint32_t door = number_of_row_[row];
      by_row_[row] = now[row];
      if (std::exchange(by_number_[door], now[row]) == now[row]) return;
      changed = true;
      follow(door);
    });
    if (changed) finish();
    changes_.store(changes, std::memory_order_release);
  }

  bool is_locked(std::uint32_t door) const { return door < by_number_.size() && by_number_[door] != 0; }

 private:
  /// Visits the rows that may have changed. Nothing says which were written, but comparing blocks of bytes is quick.
  template <class Visit>
  void each_suspect(std::string_view now, const Visit& visit) {
    constexpr std::size_t block = 256;
    const auto rows = level_.door_rows();
    if (std::exchange(door_moves_, level_.door_moves()) != level_.door_moves()) {
      by_row_.assign(rows.size(), 2);
      number_of_row_.resize(rows.size());
      for (std::uint32_t door = 0; door < rows.size(); ++door) number_of_row_[rows[door]] = door;
    }
    for (std::size_t first = 0; first < rows.size(); first += block) {
      if (now.substr(first, block) == std::string_view(by_row_).substr(first, block)) continue;
      for (std::size_t row = first; row < std::min(first + block, rows.size()); ++row) {
        if (now[row] != by_row_[row]) visit(static_cast<Row>(row));
      }
    }
  }

  const LevelTables& level_;
  std::string by_number_;
  std::string by_row_;
  std::vector<std::uint32_t> number_of_row_;
  std::uint64_t door_moves_ = UINT64_MAX;
  std::atomic<std::uint64_t> changes_ = UINT64_MAX;
  std::mutex turn_;
};

/// For a provider's C functions.
inline std::span<const Vec3> as_positions(const float* floats, std::uint64_t count = 1) {
  return {reinterpret_cast<const Vec3*>(floats), count};
}
inline std::span<Vec3> as_positions(float* floats, std::uint64_t count = 1) {
  return {reinterpret_cast<Vec3*>(floats), count};
}

}  // namespace tumult
