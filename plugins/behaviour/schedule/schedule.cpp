// The plugin: puts its parts together, in the order in which each needs the others.
#include "review_queue.hpp"

namespace tumult::schedule {
namespace {

class Schedule {
 public:
  explicit Schedule(Setup& setup) : data_(setup), sync_(setup, data_), reviews_(setup, data_, sync_) {
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_FINISH);
    setup.on_start([this](Call& call) {
      data_.conditions.make_rows(call);
      data_.people.start(call);
    });
    setup.on_start([this](Call& call) { start(call); }, TUMULT_STAGE_DERIVE);
    setup.on_start([this](Call& call) { sync_.add_templates(call); }, TUMULT_STAGE_VERIFY);
    setup.on_restore([this](Call& call) { restore(call); }, TUMULT_STAGE_REBUILD);
    setup.system({.name = "schedule", .phase = Phase::begin}, [this](Call& call) { reviews_.tick(call); });
    on_skip(setup, "schedule", SkipStage::move, [this](Call& call, double) { reviews_.pass_slice(call); });
    add_queries(setup.part(), data_);
    add_commands(setup, data_, sync_, reviews_);
    provide_follow_schedule(setup, data_.agents);
  }

 private:
  void compile(Setup& setup) {
    if (setup.listing()) return sync_.connect(setup);
    ContentReader reader(setup);
    data_.specs.gather(setup, data_.people.table());
    data_.scenes.connect(setup, reader);
    data_.routes.connect(reader, data_.rate);
    data_.locks.connect(setup, data_.scenes);
    data_.conditions.connect(reader);
    data_.plans.connect(reader);
    data_.specs.connect(reader);
    data_.conditions.seal();
    sync_.connect(setup);
    if (!reader.failed()) lint(setup, data_);
  }

  void start(Call& call) {
    sync_.start(call);
    data_.conditions.start(call);
    rebuild(call);
    reviews_.restore();
    reviews_.start(call);
  }

  void restore(Call& call) {
    const bool patched = call.load().patched != 0;
    if (patched) data_.people.follow_patch(call);
    rebuild(call);
    if (patched) sync_.follow_patch(call);
    reviews_.restore();
    if (patched) reviews_.test_everyone(call);
  }

  void rebuild(Call& call) {
    data_.conditions.restore();
    data_.people.rebuild(call);
    data_.loading.restore(call);
  }

  ScheduleData data_;
  AgentSync sync_;
  ReviewQueue reviews_;
};

}  // namespace
}  // namespace tumult::schedule

TUMULT_PLUGIN("schedule", tumult::schedule::Schedule,
              "Plans for people, tables of who can be in each scene, and agents for those in sight.",
              "agents calendar expressions sheets")
