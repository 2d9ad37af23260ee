// Walls and floors that change in play: the command map.build, and the table that saves what it did.
#include <unordered_map>

#include "state.hpp"

namespace tumult::map {
namespace {

class Building {
 public:
  Building(Setup& setup, MapState& state) : state_(state) {
    const Table table = setup.spawns(setup.table("built", "Cells that play has changed", {.flags = TUMULT_PRIVATE}));
    cell_ = setup.column<std::array<std::uint16_t, 2>>(table, "cell", "Its x and y");
    kind_ = setup.column<std::uint8_t>(table, "kind", "0 floor, 1 barrier, 3 wall");
    cost_ = setup.column<std::uint8_t>(table, "cost", "Its cost to cross, in tenths");
    setup.command({"map.build",
                   "Builds or destroys walls, or changes the cost of floor. Doors stay as they are",
                   {{"at", "any", "A cell as [x, y], or a place, for all of its cells", optional},
                    {"box", "list of integer 0..4095", "In place of at: [left, top, right, bottom]", optional},
                    {"as", "one of wall|barrier|floor", "What the cells become", optional},
                    {"cost", "number 0.1..25", "What they cost to cross, where plain floor costs 1", optional}}},
                  [this](Call& call, Value params, Json& out) { build(call, params, out); });
  }

  /// Changes only the cells in which the save differs from the grid.
  void restore(Call&) {
    for (auto& entry : built_) entry.second.row = no_row;
    for (Row row = 0; row < cell_.table().rows(); ++row) {
      const Cell cell{cell_[row][0], cell_[row][1]};
      const bool is_known = kind_[row] == floor_cell || kind_[row] == wall_cell || kind_[row] == barrier_cell;
      if (!is_known || cost_[row] == 0 || !state_.grid.holds(cell) || state_.grid.is_door(cell)) continue;
      Built& built = entry_for(cell);
      built.row = row;
      apply(built, kind_[row], cost_[row]);
    }
    std::erase_if(built_, [this](const auto& entry) {
      if (entry.second.row == no_row) apply(entry.second, entry.second.drawn_kind, entry.second.drawn_cost);
      return entry.second.row == no_row;
    });
  }

 private:
  struct Built {
    Cell cell;
    std::uint8_t drawn_kind;
    std::uint8_t drawn_cost;
    Row row = no_row;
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
      Built& built = entry_for(cell);
      if (built.row == no_row) built.row = call.spawn(cell_.table());
      cell_[built.row] = {static_cast<std::uint16_t>(cell.x), static_cast<std::uint16_t>(cell.y)};
      kind_[built.row] = kind;
      cost_[built.row] = cost;
      apply(built, kind, cost);
      ++changed;
    }
    out.object([&] { out.field("changed", changed); });
  }

  Built& entry_for(Cell cell) {
    return built_.try_emplace(cell.packed(), Built{cell, state_.grid.at(cell), state_.grid.cost(cell)}).first->second;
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
  /// By packed cell. No answer depends on the order in which cells are put back.
  std::unordered_map<std::uint32_t, Built> built_;
};

}  // namespace

void add_building(const Setup& setup, MapState& state) { setup.part().make<Building>(state); }

}  // namespace tumult::map
