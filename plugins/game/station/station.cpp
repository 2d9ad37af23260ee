// An abstract space station for a director to steer. It knows nothing of chaos: events change it and metrics read it.
#include <tumult/unstable/name_sets.hpp>

#include "fighting.hpp"
#include "health.hpp"
#include "layout.hpp"
#include "research.hpp"
#include "structure.hpp"
#include "trouble.hpp"

namespace tumult::station {
namespace {

class Game {
 public:
  explicit Game(Setup& setup)
      : station_(setup),
        layout_(setup),
        dispatcher_(setup),
        structure_(setup),
        research_(setup),
        fighting_(setup),
        health_(setup),
        trouble_(setup) {
    setup.key(station_.doors.room, station_.doors.beyond, station_.doors.firelock);
    setup.name("crew.hurt_by", whole_set("hostiles.kind"));
    setup.name_set("department", true);
    for (const Department& department : departments) setup.name("department", department.name);
    setup.view([](Json& view) {
      view.field("kind", "detail").field("name", "station.mishap").field("topic", "station.mishap");
    });
    const double turn =
        setup.setting({"turn", "duration 0.001..30", "Time between the station's turns", "5s"}).number();
    const Tick period = std::max<Tick>(1, setup.to_ticks(turn));
    setup.system({.name = "station", .period = period}, [this, period](Call& call) {
      play({call, station_, static_cast<float>(call.to_seconds(period))});
    });
  }

  void start(Call& call) const { layout_.build(call, station_); }

 private:
  /// A department's jobs are offered in order of urgency: officers fight before they reset airlocks.
  void play(const Turn& turn) {
    if (station_.rooms.size() == 0) return;
    place_newcomers(turn);
    dispatcher_.begin(turn);
    trouble_.play(turn);
    health_.heal(turn, dispatcher_);
    fighting_.play(turn, dispatcher_);
    research_.play(turn, dispatcher_);
    structure_.mend(turn, dispatcher_);
    dispatcher_.dismiss(turn);
    structure_.wear(turn);
    health_.feed(turn);
    health_.settle(turn);
  }

  void place_newcomers(const Turn& turn) const {
    Dice dice = turn.dice("station.arrive");
    for (const Write<Id>& column : {station_.crew.room, station_.hostiles.room, station_.anomalies.room,
                                    station_.puddles.room, station_.doors.room, station_.doors.beyond}) {
      for (Id& room : column.all()) {
        if (station_.row_of(room) == no_row) room = station_.any_room(dice);
      }
    }
  }

  Station station_;
  StationLayout layout_;
  Dispatcher dispatcher_;
  Structure structure_;
  Research research_;
  Fighting fighting_;
  Health health_;
  Trouble trouble_;
};

}  // namespace
}  // namespace tumult::station

TUMULT_PLUGIN("station", tumult::station::Game, "A space station whose crew eat, fight, heal, repair and clean", "")
