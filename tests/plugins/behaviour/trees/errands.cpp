// Behaviours for the tests of trees, written as a stranger would write them.
#include <tumult/kinds/behaviour.hpp>

namespace {

using tumult::Call;
using tumult::Row;
using tumult::Status;

/// Holds the agent's one errand for some ticks.
struct Errand {
  using Memory = std::uint32_t;  ///< Ticks so far.
  static constexpr std::array ports{tumult::PortSpec{"ticks", TUMULT_PORT_NUMBER, "How long it takes", "1000"},
                                    tumult::PortSpec{"to", TUMULT_PORT_TEXT, "Where it leads", "town"}};

  tumult::Port ticks;
  tumult::Port to;
  std::uint32_t token;
  tumult::Write<std::uint32_t> owner;
  tumult::Write<tumult::Symbol> errand;

  Errand(tumult::Setup&, const tumult::Use& use, tumult::Write<std::uint32_t> owners,
         tumult::Write<tumult::Symbol> errands)
      : ticks(use.port("ticks")), to(use.port("to")), token(use.token()), owner(owners), errand(errands) {}

  Status start(Call&, Row row, Memory&) const {
    owner[row] = token;
    errand[row] = to.symbol(row);
    return Status::running;
  }
  Status tick(Call& call, Row row, Memory& so_far) const {
    if (++so_far < ticks.number(row)) return Status::running;
    halt(call, row, so_far);
    return Status::success;
  }
  void halt(Call&, Row row, Memory&) const {
    if (owner[row] == token) errand[row] = tumult::Symbol::none;
  }
  static void forget(Call&, std::span<const Row> rows, tumult::Write<std::uint32_t>,
                     tumult::Write<tumult::Symbol> errands) {
    for (const Row row : rows) errands[row] = tumult::Symbol::none;
  }
};

/// Runs the child that a variable gives.
struct Pick {
  static constexpr std::array ports{tumult::PortSpec{"child", TUMULT_PORT_NUMBER, "Its index", tumult::required},
                                    tumult::PortSpec{"ended", TUMULT_PORT_TEXT, "The last to end", "{ended}", 1}};
  tumult::Port child;
  tumult::Write<tumult::Symbol> ended;
  std::vector<tumult::Symbol> names;

  Pick(tumult::Setup& setup, const tumult::Use& use) : child(use.port("child")), ended(use.port("ended").column()) {
    for (const char* name : use.children()) names.push_back(setup.intern(name));
  }
  void choose(Call&, const tumult::AgentBatch& batch) const {
    for (std::size_t at = 0; at < batch.size(); ++at)
      batch.child(at) = static_cast<std::uint8_t>(child.number(batch.rows()[at]));
  }
  void child_ended(Call&, const tumult::AgentBatch& batch, std::uint32_t index) const {
    for (const Row row : batch.rows()) ended[row] = names[index];
  }
};

struct Errands {
  tumult::Write<std::uint32_t> owner;
  tumult::Write<tumult::Symbol> errand;

  explicit Errands(tumult::Setup& setup) {
    const tumult::Table agents = setup.rows_of("agents");
    owner = setup.column<std::uint32_t>(agents, "errand_owner", "The use that started it");
    errand = setup.column<tumult::Symbol>(agents, "errand", "Where it is going");
    tumult::provide_behaviour<Errand>(setup, "Errand", "Goes somewhere & comes back", owner, errand);
    tumult::provide_behaviour<Pick>(setup, "Pick", "Runs one child");
  }
};

}  // namespace

TUMULT_PLUGIN("errands", Errands, "Behaviours for tests", "trees")
