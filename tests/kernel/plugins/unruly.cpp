// Breaks the rule that its setting names.
#include <csignal>
#include <tumult/plugin.hpp>

namespace {

using namespace tumult;

int shared_by_all_worlds = 0;

class Unruly {
 public:
  explicit Unruly(Setup& setup)
      : fault_(setup.word("fault", "none", "What it does wrong")),
        count_(setup.column<double>(setup.table("tally", "", {.flags = TUMULT_GLOBAL}), "count", "")),
        things_(setup.table("things", "")) {
    const Setup own = setup.part();
    if (fault_ == "write") own.reads(count_);
    if (fault_ != "write" && fault_ != "read") own.writes(count_);
    own.system({.name = "misbehave"}, [this](Call& call) { misbehave(call); });
    if (fault_ == "doze") {
      setup.system({.name = "doze", .table = setup.table("post", "", {.flags = TUMULT_QUEUE}), .period = 2},
                   [](Call&) {});
    }
    own.command({"unruly.again", ""}, [](Call& call, Value, Json&) { call.queue("unruly.again", "{}"); });
  }

  void restore(Call& /*call*/) const {
    if (fault_ == "restore" && *count_ > 2) throw Error("it cannot go on from here");
  }

 private:
  void misbehave(Call& call) {
    const double before = *count_.read();
    *count_ = before + 1;
    if (fault_ == "hidden") *count_ += ++hidden_;
    if (fault_ == "global") *count_ += ++shared_by_all_worlds;
    if (fault_ == "spawn") call.spawn(things_);
#ifdef SIGKILL
    if (fault_ == "crash") std::raise(SIGKILL);
#endif
    if (fault_ == "throw" && call.tick() == 3) throw Error("the bolts sheared");
  }

  std::string fault_;
  Write<double> count_;
  Table things_;
  int hidden_ = 0;
};

}  // namespace

TUMULT_PLUGIN("unruly", Unruly, "Breaks rules", "")
