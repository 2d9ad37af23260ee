// The plugin `trees`: loads behaviour trees, and ticks each agent's once a tick.
#include <tumult/services/access.hpp>

#include "affects.hpp"
#include "intents.hpp"
#include "mail.hpp"
#include "tools.hpp"

namespace trees {

using tumult::Call;
using tumult::Setup;
using tumult::Value;

namespace {

class Trees {
 public:
  explicit Trees(Setup& setup)
      : faults_(setup),
        agents_(setup),
        mail_(setup, agents_.table()),
        affects_(setup, catalogue_),
        intents_(setup, catalogue_, agents_, faults_) {
    load(setup);
    add_rehearsal(setup.part(), library_);
    add_inspector(setup.part(), agents_);
    setup.part().query(
        {"trees.model", "The nodes that plugins and the host add, as XML for Groot2 to import"},
        [this](Call&, Value, tumult::Json& out) { out.object([&] { out.field("xml", catalogue_.model()); }); });
    // Binding a behaviour takes the hook's own call, which `Setup::on_connect` does not pass on.
    const auto connect = [](void* self, tumult_call* call) {
      return tumult::guard(call, [&] { static_cast<Trees*>(self)->build(call); });
    };
    setup.kernel().on(setup.scope(), TUMULT_ON_CONNECT, TUMULT_STAGE_CONNECT, {connect, this});
    setup.on_start([this](Call& call) { agents_.check_names(call); }, TUMULT_STAGE_VERIFY);
    setup.on_restore([this](Call& call) { restart_edited(call); }, TUMULT_STAGE_REBUILD);
  }

 private:
  void load(const Setup& setup) {
    for (const Value path : setup.setting({"files", "list of path", "BehaviorTree.CPP 4 XML files", "[]"})) {
      library_.add_file(setup, path, faults_);
    }
    if (const Value xml = setup.setting({"xml", "text", "Trees written in place, as in a file", tumult::optional})) {
      library_.add_text(setup, xml, faults_);
    }
    roots_ = library_.outermost();
    const auto add_root = [&](const std::string& id, tumult::Place place) {
      if (library_.find(id) == nullptr) return faults_.unknown(place, "tree", id, library_.ids());
      if (std::find(roots_.begin(), roots_.end(), id) == roots_.end()) roots_.push_back(id);
    };
    for (const Value id :
         setup.setting({"also_run", "list of text", "Subtrees that agents may run by themselves", "[]"})) {
      add_root(std::string(id.text()), id.place());
    }
    for (const Attribute& main : library_.mains()) add_root(main.text, main.place);

    const Value given = setup.setting(
        {"default", "text",
         "The tree of agents that are given none; by default, the main_tree_to_execute if there is just one",
         tumult::optional});
    if (!given.text().empty()) {
      add_root(std::string(given.text()), given.place());
      agents_.set_default(setup, std::string(given.text()));
    } else if (!given && library_.mains().size() == 1) {
      agents_.set_default(setup, library_.mains().front().text);
    }
    for (const std::string& id : roots_) setup.name("trees", id);
  }

  void build(tumult_call* call) {
    const Setup setup(call->scope);
    behaviours_ = setup.providers<tumult_behaviour>(TUMULT_BEHAVIOUR_ID);
    for (const auto& behaviour : behaviours_) {
      if (!catalogue_.add(behaviour_type(behaviour))) {
        faults_.error(setup.config().place(), tumult::join("two nodes are called ", behaviour.name));
      }
    }
    const Store store{agents_.table(), [&](const std::string& name, std::uint32_t type, std::uint32_t lanes,
                                           const tumult::ColumnOptions& options) {
                        return setup.column(agents_.table(), name, type, lanes, "A tree's variable", options);
                      }};
    Workshop workshop{call, setup, library_, catalogue_, store, faults_};
    agents_.adopt(setup, build_trees(workshop, roots_));
    // Leaves write columns of their own plugins, which others may read through a function such as `walking`.
    for (const tumult_column* column : tumult::columns_used(setup, TUMULT_WRITE))
      workshop.sharing.written.insert(column);
    add_systems(setup, workshop.sharing.needs_one_thread());
  }

  void add_systems(const Setup& setup, bool one_thread) {
    constexpr tumult::Phase phase = tumult::Phase::decide;
    setup.system({"trees.receive", phase}, [this](Call& call) {
      mail_.sort();
      intents_.take_answers(call);
    });
    setup.system({"trees", phase, "trees.receive", agents_.table(), one_thread ? 0 : chunk_rows}, [this](Call& call) {
      for (Row begin = call.begin(); begin < call.end(); begin += chunk_rows) {
        agents_.tick(call, begin, std::min(begin + chunk_rows, call.end()));
      }
    });
    setup.system({"trees.settle", phase, "trees"}, [this](Call& call) {
      affects_.apply(call, agents_);
      intents_.publish(call);
    });
  }

  void restart_edited(Call& call) {
    agents_.check_names(call);
    const std::vector<Row> rows = agents_.restart_stale();
    if (rows.empty()) return;
    intents_.forget(call, rows);
    for (const auto& behaviour : behaviours_) {
      if (behaviour.functions->forget == nullptr) continue;
      tumult::require(behaviour.functions->forget(behaviour.self, call.raw(), rows.data(), rows.size()));
    }
  }

  Faults faults_;
  Library library_;
  Catalogue catalogue_;
  Agents agents_;
  Mail mail_;
  Affects affects_;
  Intents intents_;
  std::vector<std::string> roots_;
  std::vector<tumult::Provider<tumult_behaviour>> behaviours_;
};

}  // namespace

}  // namespace trees

TUMULT_PLUGIN("trees", trees::Trees, "Runs BehaviorTree.CPP 4's behaviour trees for every agent", "agents expressions")
