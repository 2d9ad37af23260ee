// A small world that uses all that the kernel offers: ants forage in chunks, deliver by message, die and are born.
#include <tumult/plugin.hpp>

namespace {

using namespace tumult;

class Colony {
 public:
  explicit Colony(Setup& setup)
      : ants_(setup.table("ants", "Ants")),
        trails_(setup.table("trails", "Where an ant has been", {.owner = "ants"})),
        energy_(setup.column<float>(ants_, "energy", "Left to live on", {.initial = 10})),
        caste_(setup.column<Symbol>(ants_, "caste", "Its job", {.initial_text = "worker"})),
        trail_owner_(setup.write<Id>("trails", "owner")),
        food_(setup.column<double>(setup.table("nest", "The nest", {.flags = TUMULT_GLOBAL}), "food", "In store")),
        amount_(setup.column<float>(setup.table("finds", "Food found", {.flags = TUMULT_QUEUE}), "amount", "How much")),
        died_(setup.topic("ant.death", "An ant died", {{"ant", "integer", "Which"}, {"text", "text", "In words"}})),
        first_ants_(setup.setting({"ants", "integer 0..", "How many there are at first", "40"}).integer()) {
    const Setup foraging = setup.part();
    foraging.writes(energy_);
    foraging.spawns(ants_);
    foraging.system({.name = "forage", .table = ants_, .chunk = 16}, [this](Call& call) { forage(call); });
    const Setup storing = setup.part();
    storing.reads(amount_);
    storing.writes(food_);
    storing.system({.name = "store"}, [this](Call&) {
      // The order of the messages shows in the result.
      for (const float amount : amount_.read().all()) *food_ = *food_ * 0.99 + amount;
    });
    setup.spawns(ants_);
    setup.system({.name = "hatch", .after = "store", .period = 3},
                 [this](Call& call) { hatch(call, first_ants_ / 8); });
    setup.command(
        {"nest.feed", "Adds food", {{"amount", "number 0..", "How much"}, {"as", "one of gift|loan", "", "gift"}}},
        [this](Call& call, Value params, Json& out) { feed(call, params, out); });
    setup.outcome("ants", "Alive", [this](Call&) { return ants_.rows(); });
  }

  void start(Call& call) { hatch(call, first_ants_); }

 private:
  void forage(Call& call) {
    for (Row row = call.begin(); row < call.end(); ++row) {
      const Id ant = ants_.id(row);
      Dice dice(call, symbol("forage"), ant);
      energy_[row] -= dice.uniform();
      if (dice.chance(0.3)) Sender(amount_.table(), amount_).send(call, ant, dice.uniform());
      if (energy_[row] > 0) continue;
      call.remove(ants_, ant);
      died_.emit(call, [&](Json& out) { out.field("ant", ant).field("text", "An ant dies"); });
    }
  }

  void hatch(Call& call, std::uint32_t count) {
    const Row ant = call.spawn(ants_, count);
    const Row trail = call.spawn(trails_, count);
    for (Row index = 0; index < count; ++index) trail_owner_[trail + index] = ants_.id(ant + index);
  }

  void feed(Call& call, Value params, Json& out) {
    if (params["as"].text() == "loan") {
      call.remove(ants_, ants_.ids());
      throw Error("ants take no loans");
    }
    *food_ += params["amount"].number();
    if (*food_ > 1e6) call.end_run("The nest is full");
    out.value(*food_);
  }

  Table ants_;
  Table trails_;
  Write<float> energy_;
  Write<Symbol> caste_;
  Write<Id> trail_owner_;
  Write<double> food_;
  Write<float> amount_;
  Topic died_;
  std::uint32_t first_ants_;
};

}  // namespace

TUMULT_PLUGIN("colony", Colony, "Ants", "")
