// The waypoints of long paths, beyond those that fit in a walker's own row, so that it need not search again.
//
// A chunk cannot add rows, so it sends each page of waypoints as a message, and the next tick files it. Until they
// are sent the chunk keeps them at hand, as a walker may get through many in a long tick.
#pragma once

#include <tumult/services/navigation.h>

#include <optional>
#include <tumult/index.hpp>

#include "walks.hpp"

namespace tumult::movement {

/// How many waypoints a walker holds at a time.
inline constexpr std::uint32_t page_waypoints = 16;

struct WaypointPage {
  using Positions = std::array<float, std::size_t{3} * page_waypoints>;

  /// The page that begins at waypoint `first` of a path, of which those in `known` were given.
  static WaypointPage of(const tumult_path& path, std::span<const Vec3> known, std::size_t first) {
    WaypointPage page{{},
                      static_cast<std::uint16_t>(first < 64 ? path.links >> first : 0),
                      static_cast<std::uint8_t>(std::min<std::size_t>(path.waypoints - first, page_waypoints + 1))};
    for (std::size_t at = first; at < std::min<std::size_t>(known.size(), first + page_waypoints); ++at) {
      std::ranges::copy(known[at], &page.positions[3 * (at - first)]);
    }
    return page;
  }

  Positions positions{};
  std::uint16_t links = 0;
  std::uint8_t count = 0;  ///< One more than it holds, if the path goes on.
};

class LongPaths {
 public:
  /// `setup` gets the access that a chunk needs.
  LongPaths(const Setup& setup, const Walks& walks)
      : walks_(walks),
        filed_(setup.part(),
               setup.part().table("pages", "The rest of long paths",
                                  {.flags = TUMULT_PRIVATE, .owner = std::string(walks.agents.table.name())})),
        sent_(setup.part(), setup.part().table("new_pages", "Those found in the last tick",
                                               {.flags = TUMULT_PRIVATE | TUMULT_QUEUE})),
        owner_(filed_.table.find("owner")),
        sender_(sent_.table.find("sender")),
        next_(setup.private_column<std::uint32_t>(walks.agents.table, "walk_page",
                                                  "The number of its next page of waypoints")),
        last_(setup.private_column<std::uint32_t>(walks.agents.table, "walk_last_page",
                                                  "Counts the pages that it has had")),
        by_owner_(setup, owner_),
        scratch_(setup) {
    setup.reads(filed_.number, filed_.positions, filed_.links, filed_.count);
  }

  /// Gives a serial system the access that `file` needs.
  void declare_filing(const Setup& setup) const {
    setup.spawns(filed_.table);
    setup.writes(owner_, filed_.number, filed_.positions, filed_.links, filed_.count);
    setup.reads(sender_, sent_.number, sent_.positions, sent_.links, sent_.count);
  }

  /// Forgets the rest of an agent's path.
  void drop(Row row) const { next_[row] = last_[row] + 1; }
  /// Adds a page to it. `send` must follow in the same call.
  void add(const Call& call, Row row, const WaypointPage& page) const {
    std::vector<FreshPage>& fresh = scratch_[call].fresh;
    const FreshPage added{row, ++last_[row], page};
    fresh.insert(std::ranges::lower_bound(fresh, added.key(), {}, &FreshPage::key), added);
  }
  /// Sends those that were added and have not been taken.
  void send(const Call& call) const {
    const Sender sender(sent_.table, sent_.number.read(), sent_.positions.read(), sent_.links.read(),
                        sent_.count.read());
    for (const auto& [row, number, page] : scratch_[call].fresh) {
      if (number >= next_[row])
        sender.send(call, walks_.agents.table.id(row), number, page.positions, page.links, page.count);
    }
    forget_fresh(call);
  }
  /// A call that failed may have left some unsent.
  void forget_fresh(const Call& call) const { scratch_[call].fresh.clear(); }
  /// Takes its next page, if that is at hand or filed.
  std::optional<WaypointPage> take(const Call& call, Row row) const {
    Scratch& scratch = scratch_[call];
    const std::pair key(row, next_[row]);
    const auto fresh = std::ranges::lower_bound(scratch.fresh, key, {}, &FreshPage::key);
    if (fresh != scratch.fresh.end() && fresh->key() == key) {
      ++next_[row];
      return fresh->page;
    }
    for (const Row page : by_owner_.list(scratch.rows, walks_.agents.table.id(row))) {
      if (filed_.number.read()[page] != next_[row]) continue;
      ++next_[row];
      return WaypointPage{filed_.positions.read()[page], filed_.links.read()[page], filed_.count.read()[page]};
    }
    return std::nullopt;
  }

  /// Files the last tick's pages, and removes those that are of no more use.
  void file(const Call& call) const {
    const auto is_wanted = [this](Id agent, std::uint32_t number) {
      const Row row = walks_.agents.table.row(agent);
      return row != no_row && walks_.state[row] == TUMULT_WALK_UNDER_WAY && number >= next_[row];
    };
    for (Row page = 0; page < filed_.table.rows(); ++page) {
      if (!is_wanted(owner_[page], filed_.number[page])) call.remove(filed_.table, filed_.table.id(page));
    }
    for (Row message = 0; message < sent_.table.rows(); ++message) {
      if (!is_wanted(sender_[message], sent_.number.read()[message])) continue;
      const Row page = call.spawn(filed_.table);
      owner_[page] = sender_[message];
      filed_.number[page] = sent_.number.read()[message];
      filed_.positions[page] = sent_.positions.read()[message];
      filed_.links[page] = sent_.links.read()[message];
      filed_.count[page] = sent_.count.read()[message];
    }
  }

 private:
  struct FreshPage {
    Row row;
    std::uint32_t number;
    WaypointPage page;
    std::pair<Row, std::uint32_t> key() const { return {row, number}; }
  };
  struct Scratch {
    std::vector<FreshPage> fresh;  ///< Sorted.
    std::vector<Row> rows;
  };
  struct PageColumns {
    PageColumns(const Setup& setup, Table pages)
        : table(pages),
          number(setup.column<std::uint32_t>(table, "number", "Its place among its walker's pages")),
          positions(setup.column<WaypointPage::Positions>(table, "waypoints", "The positions at which the path turns")),
          links(setup.column<std::uint16_t>(table, "links", "A bit for each that is reached by a jump or a ladder")),
          count(setup.column<std::uint8_t>(table, "count", "How many there are, or 17 for more")) {}

    Table table;
    Write<std::uint32_t> number;
    Write<WaypointPage::Positions> positions;
    Write<std::uint16_t> links;
    Write<std::uint8_t> count;
  };

  const Walks& walks_;
  PageColumns filed_;
  PageColumns sent_;
  Write<Id> owner_;
  Read<Id> sender_;
  Write<std::uint32_t> next_;
  Write<std::uint32_t> last_;
  Index<Id> by_owner_;
  mutable PerWorker<Scratch> scratch_;
};

}  // namespace tumult::movement
