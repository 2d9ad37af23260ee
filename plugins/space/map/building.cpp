// Walls and floors that change in play: the command map.build, and the table that saves what it did.
//
// The table holds only what differs from the drawing, so that a patch reaches all the rest.
#include <tumult/services/expressions.hpp>
#include <tumult/unstable/covered_cells.hpp>
#include <unordered_map>

#include "state.hpp"

namespace tumult::map {
namespace {

class Building {
 public:
  Building(Setup& setup, MapState& state) : state_(state) {
    const Read<CoveredCells::Cell> covered = CoveredCells::define(setup);
    covered_ = Sender(covered.table(), covered);
    const Table table = setup.spawns(setup.table("built", "Cells that play has changed", {.flags = TUMULT_PRIVATE}));
    cell_ = setup.column<std::array<std::uint16_t, 2>>(table, "cell", "Its x and y");
    kind_ = setup.column<std::uint8_t>(table, "kind", "0 floor, 1 barrier, 3 wall, 255 as it is drawn");
    cost_ = setup.column<std::uint8_t>(table, "cost", "Its cost to cross, in tenths; 0 as it is drawn");
    setup.command({"map.build",
                   "Builds or destroys walls, or changes the cost of floor. Doors stay as they are",
                   {{"at", "any", "A cell as [x, y], or a place, for all of its cells", optional},
                    {"box", "list of integer 0..4095", "In place of at: [left, top, right, bottom]", optional},
                    {"as", "one of wall|barrier|floor", "What the cells become", optional},
                    {"cost", "number 0.1..25", "What they cost to cross, where plain floor costs 1", optional}}},
                  [this](Call& call, Value params, Json& out) { build(call, params, out); });
  }

  /// Changes only the cells in which the save differs from the grid.
  void restore(Call& call) {
    for (auto& entry : built_) entry.second.id = Id::none;
    for (Row row = 0; row < cell_.table().rows(); ++row) {
      const Cell cell{cell_[row][0], cell_[row][1]};
      const std::uint8_t kind = kind_[row];
      const bool is_known = kind == floor_cell || kind == wall_cell || kind == barrier_cell || kind == kind_as_drawn;
      if (!is_known || !state_.grid.holds(cell) || state_.grid.is_door(cell)) continue;
      Built& built = entry_for(cell);
      built.id = cell_.table().id(row);
      change(call, built, kind != kind_as_drawn ? kind : built.drawn_kind,
             cost_[row] != cost_as_drawn ? cost_[row] : built.drawn_cost);
    }
    std::erase_if(built_, [this](const auto& entry) {
      if (entry.second.id == Id::none) apply(entry.second, entry.second.drawn_kind, entry.second.drawn_cost);
      return entry.second.id == Id::none;
    });
  }

 private:
  static constexpr std::uint8_t kind_as_drawn = 255;
  static constexpr std::uint8_t cost_as_drawn = 0;

  struct Built {
    Cell cell;
    std::uint8_t drawn_kind;
    std::uint8_t drawn_cost;
    Id id = Id::none;
  };

  std::vector<Cell> cells_given(const Call& call, Value params) const {
    const Layout& layout = state_.layout;
    if (static_cast<bool>(params["at"]) == static_cast<bool>(params["box"])) throw Error("give either `at` or `box`");
    if (params["box"]) return cells_in_box(layout.grid, params["box"]);
    const Cell middle = cell_given(call, layout, params["at"]);
    if (!params["at"].is_text()) return {middle};
    std::vector<Cell> cells;
    const std::uint32_t place = layout.find(symbol(params["at"].text()));
    for (std::uint32_t index = 0; index < layout.places[place].cells; ++index)
      cells.push_back(layout.cell_of(place, index));
    return cells;
  }

  void build(const Call& call, Value params, Json& out) {
    const Grid& grid = state_.grid;
    if (!params["as"] && !params["cost"]) throw Error("give `as`, or `cost`, or both");
    std::vector<Cell> cells = cells_given(call, params);
    if (std::erase_if(cells, [&](Cell cell) { return grid.is_door(cell); }) > 0 && cells.empty()) {
      throw Error("that is a door, which cannot be built over: lock it with `map.door`");
    }
    const std::string_view as = params["as"].text();
    std::size_t changed = 0;
    for (const Cell cell : cells) {
      const std::uint8_t kind = as == "wall"      ? wall_cell
                                : as == "barrier" ? barrier_cell
                                : as == "floor"   ? floor_cell
                                                  : grid.at(cell);
      const std::uint8_t cost = params["cost"] ? to_cost(params["cost"].number()) : grid.cost(cell);
      if (kind == grid.at(cell) && cost == grid.cost(cell)) continue;
      if (grid.is_floor(cell) && kind != floor_cell) covered_.send(call, Id::none, as_saved(cell));
      change(call, entry_for(cell), kind, cost);
      ++changed;
    }
    out.object([&] { out.field("changed", changed); });
  }

  Built& entry_for(Cell cell) {
    return built_.try_emplace(cell.packed(), Built{cell, state_.grid.at(cell), state_.grid.cost(cell)}).first->second;
  }

  static std::array<std::uint16_t, 2> as_saved(Cell cell) {
    return {static_cast<std::uint16_t>(cell.x), static_cast<std::uint16_t>(cell.y)};
  }

  /// Changes the grid and the table.
  void change(const Call& call, Built& built, std::uint8_t kind, std::uint8_t cost) const {
    const Table table = cell_.table();
    apply(built, kind, cost);
    if (kind == built.drawn_kind && cost == built.drawn_cost)
      return call.remove(table, std::exchange(built.id, Id::none));
    const Row row = built.id != Id::none ? table.row(built.id) : call.spawn(table);
    built.id = table.id(row);
    cell_[row] = as_saved(built.cell);
    kind_[row] = kind != built.drawn_kind ? kind : kind_as_drawn;
    cost_[row] = cost != built.drawn_cost ? cost : cost_as_drawn;
  }

  void apply(const Built& built, std::uint8_t kind, std::uint8_t cost) const {
    Grid& grid = state_.layout.grid;
    if (kind == grid.at(built.cell) && cost == grid.cost(built.cell)) return;
    const bool was_drawn_as_floor = built.drawn_kind == floor_cell;
    grid.changed_cells -= grid.is_floor(built.cell) != was_drawn_as_floor ? 1 : 0;
    state_.set_cell(built.cell, kind, cost);
    grid.changed_cells += grid.is_floor(built.cell) != was_drawn_as_floor ? 1 : 0;
  }

  MapState& state_;
  Write<std::array<std::uint16_t, 2>> cell_;
  Write<std::uint8_t> kind_;
  Write<std::uint8_t> cost_;
  Sender<CoveredCells::Cell> covered_;
  /// By packed cell. No answer depends on the order in which cells are put back.
  std::unordered_map<std::uint32_t, Built> built_;
};

}  // namespace

void add_building(const Setup& setup, MapState& state) {
  setup.part().make<Building>(state);
  provide_function<bool, Vec3, Vec3, Vec3>(
      state.tables.reader(setup),
      {"reachable_without", "Whether there would be a way between two positions if a wall were built at a third"},
      [&state](Call& call, std::span<const Row> rows, bool* results, const Vec3* from, const Vec3* to,
               const Vec3* wall) {
        const Grid& grid = state.grid;
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = state.pathfinder.connected_without(call, grid.cell_of(from[at]), grid.cell_of(to[at]),
                                                           grid.cell_of(wall[at]));
        }
      });
}

}  // namespace tumult::map
