// The leaf of the trees benchmark, and the system that interrupts it.
#include "../chores.hpp"

#include <tumult/kinds/behaviour.hpp>

namespace {

using tumult::Row;
using tumult::Status;

struct Chore {
  using Memory = std::uint8_t;  ///< Ticks left.
  static constexpr std::array ports{
      tumult::PortSpec{"number", TUMULT_PORT_NUMBER, "Which action it is", tumult::required},
      tumult::PortSpec{"clears", TUMULT_PORT_NUMBER, "Set to 0 when it is done", tumult::optional, 1}};

  std::uint8_t number;
  tumult::Write<float> clears;
  tumult::Write<std::uint8_t> doing;

  Chore(tumult::Setup& setup, const tumult::Use& use)
      : number(static_cast<std::uint8_t>(use.port("number").number(0))),
        clears(use.port("clears").column()),
        doing(setup.write<std::uint8_t>("agents", "doing")) {}

  Status start(tumult::Call& call, Row row, Memory& left) const {
    left = chores::ticks_for(row, call.tick());
    doing[row] = number;
    return Status::running;
  }
  Status tick(tumult::Call&, Row row, Memory& left) const {
    if (--left != 0) return Status::running;
    if (clears) clears[row] = 0;
    return Status::success;
  }
};

struct Chores {
  explicit Chores(tumult::Setup& setup) {
    const tumult::Table agents = setup.rows_of("agents");
    setup.column<std::uint8_t>(agents, "doing", "The action that it last started");
    std::array<tumult::Write<float>, chores::urges.size()> urges;
    for (std::size_t index = 0; index < urges.size(); ++index) {
      urges[index] = setup.column<float>(agents, chores::urges[index], "An urge");
    }
    tumult::provide_behaviour<Chore>(setup.part(), "Chore", "Takes 3 to 12 ticks");
    setup.system({"chores.stir", tumult::Phase::begin, "", agents, tumult::chunk_rows}, [urges](tumult::Call& call) {
      chores::Urges columns{};
      for (std::size_t index = 0; index < urges.size(); ++index) columns[index] = urges[index].all().data();
      chores::stir(columns, call.begin(), call.end(), call.tick());
    });
  }
};

}  // namespace

TUMULT_PLUGIN("chores", Chores, "Timed actions and random interruptions", "trees")
