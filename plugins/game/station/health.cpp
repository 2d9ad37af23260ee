// The kitchen only just keeps up with a full crew, and medics can be outrun, so help from outside matters.
#include "health.hpp"

namespace tumult::station {
namespace {

constexpr float worst_need = 100;
constexpr float wants_serving = 40;
/// Cooks stop when this many portions are waiting.
constexpr float full_counter = 3;
constexpr float spilt_blood = 50;

/// A passenger takes up the work and the weapon of one who has died, so that a station can recover from a bad fight.
void fill_vacancy(const Crew& crew, Row dead) {
  if (crew.department[dead] == civilian.symbol() || crew.stay[dead] > 0) return;
  for (Row person = 0; person < crew.size(); ++person) {
    if (crew.department[person] != civilian.symbol() || !crew.standing(person)) continue;
    crew.department[person] = crew.department[dead];
    crew.weapon[person] = std::max(crew.weapon[person], crew.weapon[dead]);
    return;
  }
}

}  // namespace

Health::Health(const Setup& setup) : Rules(setup) {
  setup.outcome("deaths", "How many of the crew are dead", [alive = setup.read<bool>("crew", "alive")](Call&) {
    return std::count(alive.all().begin(), alive.all().end(), false);
  });
}

void Health::heal(const Turn& turn, Dispatcher& dispatcher) const {
  const Crew& crew = turn.station.crew;
  for (const float least : {critical_damage, 1.0F}) {
    dispatcher.send(
        turn, medical, crew.room.all(),
        [&](Row patient) { return crew.alive[patient] && crew.damage[patient] >= least; },
        [&](Row, Row patient) {
          reduce(crew.damage[patient], healing_ * dispatcher.effort(turn, *turn.station.stores.medicine));
        });
  }
}

void Health::feed(const Turn& turn) {
  const Crew& crew = turn.station.crew;
  float cooks = 0;
  for (Row person = 0; person < crew.size(); ++person) {
    if (crew.department[person] != kitchen.symbol() || !crew.standing(person)) continue;
    if (turn.station.rooms.powered[turn.station.row_of(crew.room[person])]) ++cooks;
  }
  serve(turn, hunger_, crew.hunger, *turn.station.stores.meals, cooks);
  serve(turn, thirst_, crew.thirst, *turn.station.stores.drinks, cooks);
}

void Health::serve(const Turn& turn, const Appetite& appetite, Write<float> need, float& portions, float cooks) {
  const Crew& crew = turn.station.crew;
  if (portions < full_counter) portions += cooks * turn.seconds / appetite.prepared;
  const float growth = worst_need * turn.seconds / appetite.fills;
  const std::span<float> needs = need.all();
  queue_.clear();
  for (Row person = 0; person < crew.size(); ++person) {
    if (!crew.alive[person]) continue;
    needs[person] = std::min(worst_need, needs[person] + growth);
    if (needs[person] >= worst_need) crew.hurt(person, wasting_ * turn.seconds, appetite.cause);
    if (portions >= 1 && needs[person] >= wants_serving && !crew.critical[person]) queue_.push_back(person);
  }
  std::sort(queue_.begin(), queue_.end(),
            [&](Row one, Row other) { return needs[one] != needs[other] ? needs[one] > needs[other] : one < other; });
  for (const Row person : queue_) {
    if (portions < 1) break;
    --portions;
    needs[person] = 0;
  }
}

void Health::settle(const Turn& turn) const {
  const Crew& crew = turn.station.crew;
  for (Row person = 0; person < crew.size(); ++person) {
    if (!crew.alive[person]) continue;
    const bool critical = crew.damage[person] >= critical_damage;
    if (critical && !crew.critical[person])
      turn.station.puddles.spill(turn.call, crew.room[person], blood_, spilt_blood);
    crew.critical[person] = critical;
    if (critical) crew.damage[person] += bleeding_ * turn.seconds;
    if (crew.damage[person] >= fatal_damage) {
      die(turn, person);
    } else if (crew.stay[person] > 0) {
      reduce(crew.stay[person], turn.seconds);
      if (crew.stay[person] <= 0) turn.call.remove(crew.table, crew.table.id(person));
    }
  }
}

void Health::die(const Turn& turn, Row person) const {
  const Crew& crew = turn.station.crew;
  crew.alive[person] = false;
  crew.critical[person] = false;
  fill_vacancy(crew, person);
  died_.emit(turn.call, [&](Json& record) {
    const std::string_view name = turn.call.text(crew.name[person]);
    const std::string_view room = turn.room_name(crew.room[person]);
    const std::string_view cause = turn.call.text(crew.hurt_by[person]);
    record.field("name", name).field("room", room).field("cause", cause);
    record.field("text", join(name, " dies in ", room, " (", cause, ")"));
  });
}

}  // namespace tumult::station
