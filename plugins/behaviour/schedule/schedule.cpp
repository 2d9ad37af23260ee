// The plugin: puts its parts together, in the order in which each needs the others.
#include "upkeep.hpp"

namespace tumult::schedule {
namespace {

class Schedule {
 public:
  explicit Schedule(Setup& setup) : parts_(setup), stage_(setup, parts_), upkeep_(setup, parts_, stage_) {
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_FINISH);
    setup.on_start(
        [this](Call& call) {
          rebuild(call);
          upkeep_.start(call);
        },
        TUMULT_STAGE_DERIVE);
    setup.on_restore([this](Call& call) { rebuild(call); }, TUMULT_STAGE_REBUILD);
    setup.system({.name = "schedule", .phase = Phase::begin}, [this](Call& call) { upkeep_.tick(call); });
    add_queries(setup.part(), parts_);
    add_commands(setup, parts_, stage_, upkeep_);
    provide_follow_schedule(setup, parts_.agents);
  }

 private:
  void compile(Setup& setup) {
    if (setup.listing()) return stage_.connect(setup);
    const tumult_calendar_service& calendar =
        *setup.service<tumult_calendar_service>(TUMULT_CALENDAR_SERVICE).functions;
    parts_.start = calendar.start;
    parts_.rate = calendar.rate > 0 ? calendar.rate : 1;
    Reader reader(setup);
    parts_.scenes.connect(setup, reader);
    parts_.routes.connect(reader, parts_.rate);
    parts_.conditions.connect(reader);
    parts_.plans.connect(reader);
    parts_.cast.connect(reader);
    parts_.conditions.seal();
    stage_.connect(setup);
    if (!reader.failed()) lint(setup, parts_);
  }

  void rebuild(Call& call) {
    parts_.conditions.restore(call);
    parts_.people.restore(call);
    parts_.loading.restore(call);
    stage_.restore(call);
    upkeep_.restore();
  }

  Parts parts_;
  Stage stage_;
  Upkeep upkeep_;
};

}  // namespace
}  // namespace tumult::schedule

TUMULT_PLUGIN("schedule", tumult::schedule::Schedule,
              "Plans for people, tables of who can be in each scene, and agents for those in sight.", "agents calendar")
