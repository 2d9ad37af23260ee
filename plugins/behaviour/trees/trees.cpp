// The plugin `trees`: loads behaviour trees, and ticks each agent's once a tick.
#include <tumult/unstable/complete_providers.hpp>

#include "affects.hpp"
#include "intents.hpp"
#include "messages.hpp"
#include "private_names.hpp"
#include "tools.hpp"
#include "variable_slots.hpp"

namespace tumult::trees {

namespace {

class TreesPlugin {
 public:
  explicit TreesPlugin(Setup& setup)
      : ticking_(setup.part()),
        errors_(setup),
        runner_(ticking_, load(setup)),
        messages_(setup.part()),
        requests_(setup),
        affects_(setup, registry_, requests_),
        intents_(setup, documents_, runner_, requests_, errors_),
        variables_(
            setup
                .setting({"variables", "one of auto|shared|own",
                          "Whether what a tree creates is a column of every agent, or the tree's own. `auto` makes it "
                          "the tree's own if nothing else names it and that saves many columns",
                          "auto"})
                .text()) {
    setup.inherit(ticking_.scope());
    add_systems(setup);
    add_rehearsal(setup.part(), documents_);
    add_inspector(setup.part(), runner_);
    setup.part().query({"trees.model", "The nodes that plugins and the host add, as XML for Groot2 to import"},
                       [this](Call&, Value, Json& out) { out.object([&] { out.field("xml", registry_.model()); }); });
    // Binding a behaviour takes the hook's own call, which `Setup::on_connect` does not pass on.
    const auto connect = [](void* self, tumult_call* call) {
      return guard(call, [&] { static_cast<TreesPlugin*>(self)->build(call); });
    };
    setup.kernel().on(ticking_.scope(), TUMULT_ON_CONNECT, TUMULT_STAGE_DEFINE, {connect, this});
    ticking_.on_remove(runner_.table(), [this](Call& call, Row row) { runner_.halt(call, row); });
    // The kernel reports any other name where it was typed, but cannot say how to run a SubTree.
    setup.on_start([this](Call& call) { runner_.check_names(call, &documents_); }, TUMULT_STAGE_VERIFY);
    setup.on_restore([this](Call& call) { follow_patch(call); }, TUMULT_STAGE_REBUILD);
  }

 private:
  /// Reads the documents, finds the trees that agents may run, and gives the ID of the default one.
  std::string load(const Setup& setup) {
    for (const Value path : setup.setting({"files", "list of path", "BehaviorTree.CPP 4 XML files", "[]"})) {
      documents_.add_file(setup, path, errors_);
    }
    if (const Value xml = setup.setting({"xml", "text", "Trees written in place, as in a file", optional})) {
      documents_.add_text(setup, xml, errors_);
    }
    roots_ = documents_.outermost();
    const auto add_root = [&](const std::string& id, Place place) {
      if (documents_.find(id) == nullptr) return errors_.unknown(place, "tree", id, documents_.ids());
      if (std::find(roots_.begin(), roots_.end(), id) == roots_.end()) roots_.push_back(id);
    };
    for (const Value id :
         setup.setting({"also_run", "list of text", "Subtrees that agents may run by themselves", "[]"})) {
      add_root(std::string(id.text()), id.place());
    }
    for (const Attribute& main : documents_.mains()) add_root(main.text, main.place);

    const Value given = setup.setting(
        {"default", "text",
         "The tree of agents that are given none; by default, the main_tree_to_execute if there is just one",
         optional});
    if (!given.text().empty()) add_root(std::string(given.text()), given.place());
    setup.name_set("tree");
    for (const std::string& id : roots_) setup.name("tree", id);
    if (!given && documents_.mains().empty() && documents_.project().file != nullptr) {
      setup.warn(documents_.project(),
                 "this project has no `main_tree_to_execute`, so new agents run no tree: name one there or "
                 "in the setting `default`, which may be ''");
    }
    return !given && documents_.mains().size() == 1 ? documents_.mains().front().text : std::string(given.text());
  }

  void build(tumult_call* call) {
    behaviours_ = sized_providers<tumult_behaviour>(ticking_, TUMULT_BEHAVIOUR_ID, "behaviour");
    for (const auto& behaviour : behaviours_) {
      if (registry_.add(behaviour_type(behaviour))) continue;
      errors_.error(ticking_.config().place(), join("two nodes are called ", backquoted(behaviour.name)));
    }
    intents_.add_nodes(registry_, errors_);
    for (const auto& behaviour : ticking_.providers<tumult_behaviour>(TUMULT_GAME_BEHAVIOUR_ID))
      behaviours_.push_back(behaviour);

    VariableSlots slots(ticking_, runner_.table());
    const auto define = [&](const std::string& tree, const std::string& name, std::uint32_t type, std::uint32_t lanes,
                            ColumnOptions options) {
      if (!tree.empty()) return slots.define(tree, name, type, lanes, options);
      options.flags = TUMULT_FROM_CONTENT | TUMULT_NO_INITIAL | TUMULT_DISPOSABLE;
      return ticking_.column(runner_.table(), name, type, lanes, "A tree's variable", options);
    };
    VariableStore store{runner_.table(), define, 0, variables_ == "own"};
    if (variables_ == "auto")
      store.private_names = private_names(ticking_, runner_.table(), documents_, registry_, roots_);
    BuildContext context{call, ticking_, documents_, registry_, store, errors_};
    std::deque<Tree> trees = build_trees(context, roots_);
    for (Tree& tree : trees) slots.hand_to(tree);
    if (errors_.so_far() != 0) intents_.drop_leaves();
    intents_.define_arguments();
    runner_.adopt(ticking_, std::move(trees));
  }

  void add_systems(const Setup& setup) {
    setup.system({"trees.receive", Phase::decide}, [this](Call& call) { intents_.take_answers(call); });
    const auto largest =
        static_cast<Row>(std::min<std::size_t>(roots_.size() * usual_rows_at_once * 2, most_rows_at_once));
    ticking_.system({.name = "trees",
                     .phase = Phase::decide,
                     .after = "trees.receive",
                     .table = runner_.table(),
                     .chunk = usual_rows_at_once,
                     .largest_chunk = largest},
                    [this](Call& call) { runner_.tick(call); });
    setup.system({"trees.settle", Phase::decide, "trees"}, [this](Call& call) {
      affects_.apply(call, runner_);
      intents_.publish(call);
    });
  }

  void follow_patch(Call& call) {
    if (call.load().patched != 0) runner_.check_names(call);
    const std::vector<Row> rows = runner_.follow_patch(call);
    intents_.follow_patch(call);
    if (rows.empty()) return;
    call.warn({}, join(std::to_string(rows.size()), rows.size() == 1 ? " agent starts its" : " agents start their",
                       " tree again, as it has changed"));
    intents_.publish(call);
    for (const auto& behaviour : behaviours_) {
      if (behaviour.functions->forget == nullptr) continue;
      require(behaviour.functions->forget(behaviour.self, call.raw(), rows.data(), rows.size()));
    }
  }

  Setup ticking_;  ///< The access of the chunked system. The serial ones before and after it have more.
  TreeErrors errors_;
  TreeDocuments documents_;
  std::vector<std::string> roots_;
  NodeRegistry registry_;
  TreeRunner runner_;
  TreeMessages messages_;
  Requests requests_;
  Affects affects_;
  Intents intents_;
  std::string variables_;
  std::vector<Provider<tumult_behaviour>> behaviours_;
};

}  // namespace

}  // namespace tumult::trees

TUMULT_PLUGIN("trees", tumult::trees::TreesPlugin, "Runs BehaviorTree.CPP 4's behaviour trees for every agent",
              "agents expressions")
