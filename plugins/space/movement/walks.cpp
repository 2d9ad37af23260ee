#include "walks.hpp"

namespace tumult::movement {

// A tree may try again in every tick, so only the first failure in a row is told.
void Walks::tell_of_no_way(const Call& call, const Navigation& level, Row row, const Vec3& to) const {
  if (std::exchange(stuck[row], true)) return;
  no_way_.emit(call, [&](Json& record) {
    const auto written = [&](const Vec3& at) {
      return level.level().flat != 0 ? Json().list(Axes(setup_).ground(at)).text() : Json().list(at).text();
    };
    const Vec3& from = agents.position[row];
    record.field("agent", agents.table.id(row)).key("from").list(from).key("to").list(to);
    const char* const astray = level.level().flat != 0 ? ", which is in a wall," : ", which is off the ground,";
    record.field("text", join(agents.called(call, row), " has no way from ", written(from),
                              level.walkable(call, from) ? "" : astray, " to ", written(to)));
  });
}

}  // namespace tumult::movement
