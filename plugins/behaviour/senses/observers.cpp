// The agents' columns and the settings that give their usual values.
#include "observers.hpp"

#include <algorithm>

namespace tumult::senses {

Vec3 Observers::position_from(Value list) const {
  if (!is_position(list)) throw Error(list.place(), "a position is [x, y] or [x, y, z]");
  return axes.position_given(list);
}

Observers::Observers(const Setup& setup) : Agents(setup), axes(setup), typed_at_(setup.config().place()) {
  // Defining a column declares writing it, which would make every cache of positions stale in every tick.
  const Setup definer = setup.part();
  watch_area = definer.column<Symbol>(table, "watch_area", "If set, it minds only what is in or near this area",
                                      {.names = watch_areas});
  setup.name_set(watch_areas);

  const auto personal = [&](const Field& field) {
    const Value usual = setup.setting(field);
    return std::pair(definer.column<float>(table, field.name, field.help, {.initial = usual.number()}), usual.real());
  };
  std::tie(sight_range, usual_range) =
      personal({"sight_range", "number 0..100000", "Metres that an agent sees in full light", "50"});
  float degrees = 0;
  std::tie(field_of_view, degrees) =
      personal({"field_of_view", "number 0..360", "Degrees from one edge of an agent's view to the other", "150"});
  usual_width_ = {degrees};
  std::tie(vertical_view_, degrees) =
      personal({"vertical_view", "number 0..180", "Degrees from the bottom of an agent's view to its top", "135"});
  usual_height_ = {degrees};
  hearing = personal({"hearing", "number 0..100", "Multiplies how far an agent hears", "1"}).first;
  reaction_time_ =
      personal({"reaction_time", "duration 0..3600", "How long an alert agent takes to react", "250ms"}).first;
  watch_margin = personal({"watch_margin", "number 0..", "Metres beyond its `watch_area` that it minds", "10"}).first;
  setup.reads(position, facing, alive, awake, watch_area, sight_range, field_of_view, vertical_view_, hearing,
              reaction_time_, watch_margin);

  sleepiness_source_ = setup.setting({"sleepiness", "expression", "How sleepy an agent is, from 0 to 1", optional});
  sleepy_delay_ =
      setup.setting({"sleepy_delay", "duration 0..3600", "What full sleepiness, or sleep, adds to a reaction", "1s"})
          .real();
  for (const Value area : setup.setting(
           {"areas",
            "map of object",
            "Boxes that `watch_area` may name, beside the map's areas",
            "{}",
            {{"from", "list of number", "One corner: [x, y, z]"}, {"to", "list of number", "The opposite corner"}}})) {
    Box box{position_from(area["from"]), position_from(area["to"])};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (box.low[axis] > box.high[axis]) std::swap(box.low[axis], box.high[axis]);
    }
    setup.name(watch_areas, area.key());
    boxes_.emplace_back(setup.intern(area.key()), box);
  }
}

void Observers::connect(const Setup& setup, const Navigation& navigation) {
  navigation_ = navigation;
  for (const tumult_named_place& place : navigation.places()) setup.name(watch_areas, place.name);
  const Setup of_anyone = setup.part();
  sleepiness_ = Expressions(of_anyone).number(sleepiness_source_, {.table = table});
  setup.inherit_any_row(of_anyone.scope());
}

void Observers::reactions(const Call& call, std::span<const Row> rows, std::vector<float>& seconds) const {
  seconds.assign(rows.size(), 0);
  if (sleepiness_ && !rows.empty()) sleepiness_.evaluate(call, Batch(rows), seconds.data());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const float sleepiness = awake[rows[index]] ? std::clamp(seconds[index], 0.0F, 1.0F) : 1;
    seconds[index] = std::max(0.0F, reaction_time_[rows[index]]) + sleepiness * sleepy_delay_;
  }
}

std::optional<float> Observers::metres_to(Symbol area, const Vec3& at) const {
  for (const auto& [name, box] : boxes_) {
    if (name == area) return box.distance_to(at);
  }
  const std::uint32_t place = navigation_.find_place(area);
  return place != TUMULT_NO_PLACE ? std::optional(navigation_.distance_to(place, at)) : std::nullopt;
}

float Observers::metres_outside(const Call& call, Row row, const Vec3& at) const {
  const Symbol area = watch_area[row];
  if (const auto metres = metres_to(area, at)) return *metres;
  call.fault(typed_at_, table, table.id(row),
             join("the watch_area ", backquoted(call.text(area)), " is neither on the map nor in `senses.areas`"));
  return static_cast<float>(math::infinity);
}

}  // namespace tumult::senses
