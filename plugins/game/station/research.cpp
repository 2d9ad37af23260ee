// Scientists calm the growing anomalies first, and then study the rest away.
#include "research.hpp"

namespace tumult::station {

void Research::play(const Turn& turn, Dispatcher& dispatcher) const {
  const Anomalies& anomalies = turn.station.anomalies;
  dispatcher.send(
      turn, science, anomalies.room.all(), [&](Row anomaly) { return anomalies.instability[anomaly] > 0; },
      [&](Row, Row anomaly) { reduce(anomalies.instability[anomaly], turn.seconds); });
  dispatcher.send(
      turn, science, anomalies.room.all(), [](Row) { return true; },
      [&](Row, Row anomaly) { reduce(anomalies.severity[anomaly], turn.seconds / study_); });

  for (Row anomaly = 0; anomaly < anomalies.size(); ++anomaly) {
    anomalies.growing[anomaly] = anomalies.instability[anomaly] > 0;
    float& severity = anomalies.severity[anomaly];
    severity += anomalies.growing[anomaly] ? turn.seconds / grows_ : -turn.seconds / fades_;
    if (severity >= 1) explode(turn, anomaly);
    if (severity >= 1 || severity <= 0) turn.call.remove(anomalies.table, anomalies.table.id(anomaly));
  }
}

void Research::explode(const Turn& turn, Row anomaly) const {
  constexpr float blast_damage = 60;
  constexpr float blast_repairs = 180;
  const Station& station = turn.station;
  const Id room = station.anomalies.room[anomaly];
  station.rooms.fire[station.row_of(room)] += blast_repairs;
  station.rooms.short_circuit[station.row_of(room)] += blast_repairs;
  for (Row person = 0; person < station.crew.size(); ++person) {
    if (station.crew.alive[person] && station.crew.room[person] == room)
      station.crew.hurt(person, blast_damage, cause_);
  }
  exploded_.emit(turn.call, [&](Json& record) {
    record.field("room", turn.room_name(room));
    record.field("text", join("An anomaly explodes in ", turn.room_name(room)));
  });
}

}  // namespace tumult::station
