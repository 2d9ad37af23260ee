// Sorts a chunk of agents by tree and ticks each group, halting the trees of those that died or changed tree.
#include "agents.hpp"

#include <bit>
#include <numeric>
#include <tumult/agents.hpp>

namespace trees {

using tumult::join;
using tumult::Symbol;

namespace {

constexpr const char* tree_help = "The ID of the behaviour tree that it runs, if any";

void tick_group(const Run& run, const Tree& tree, Rows rows) {
  const Scratch::Frame frame(run.scratch);
  std::array<RowList, 4> answers{run.list(rows), run.list(rows), run.list(rows), run.list(rows)};
  tree.root->tick(run, rows, {answers[0], answers[1], answers[2], answers[3]});
}

}  // namespace

Agents::Agents(const tumult::Setup& setup)
    : table_(tumult::Agents(setup).table),
      history_length_(
          setup.setting({"history", "integer 0..64", "How many past actions the inspector shows", "4"}).integer()),
      workers_(setup) {
  // Only a script that sets these should count as writing them.
  const tumult::Setup definer = setup.part();
  tree_ = definer.column<Symbol>(table_, "tree", tree_help);
  alive_ = tumult::Write<bool>(tumult::Agents(setup).alive.raw());
  setup.reads(tree_, alive_);
}

void Agents::set_default(const tumult::Setup& setup, const std::string& id) {
  setup.part().column<Symbol>(table_, "tree", tree_help, {.initial_text = id});
}

void Agents::adopt(const tumult::Setup& setup, std::deque<Tree> trees) {
  trees_ = std::move(trees);
  slots_.resize(std::bit_ceil(16 * trees_.size() + 1));
  no_tree_.index = trees_.size();
  std::uint32_t state_words = 1;
  std::uint32_t memory_words = 1;
  for (std::uint32_t index = 0; index < trees_.size(); ++index) {
    Tree& tree = trees_[index];
    while (tree.version == 0 || !by_version_.emplace(tree.version, &tree).second) ++tree.version;
    const Symbol name = setup.intern(tree.id);
    std::size_t at = static_cast<std::size_t>(name) % slots_.size();
    while (slots_[at].name != Symbol::none) at = (at + 1) % slots_.size();
    slots_[at] = {name, tree.version, index};
    state_words = std::max(state_words, tree.state_words);
    memory_words = std::max(memory_words, tree.memory_words);
  }
  const auto words = [&](const char* name, const char* help, std::uint32_t lanes) {
    return setup.column<std::uint64_t>(table_, name, help, {.lanes = lanes, .guarded = true});
  };
  version_ = setup.column<std::uint32_t>(table_, "tree_version", "A hash of the tree that its state belongs to",
                                         {.guarded = true});
  state_ = words("tree_state", "Its place in its tree", state_words);
  memory_ = words("tree_memory", "What its running leaves and timers remember", memory_words);
  if (history_length_ != 0) history_ = words("tree_history", "Its latest actions", history_length_);
}

const Tree* Agents::with_version(std::uint32_t version) const {
  const auto found = by_version_.find(version);
  return found != by_version_.end() ? found->second : nullptr;
}

inline const Agents::Slot& Agents::slot_of(const tumult::Call& call, Symbol name) const {
  if (name == Symbol::none) return no_tree_;
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = static_cast<std::size_t>(name) & mask;; at = (at + 1) & mask) {
    if (slots_[at].name == name) return slots_[at];
    if (slots_[at].name == Symbol::none) refuse_name(call, name);
  }
}

void Agents::refuse_name(const tumult::Call& call, Symbol name) const {
  std::string known;
  for (const Tree& tree : trees_) known += join(known.empty() ? "" : ", ", tree.id);
  throw tumult::Error(join("a row of ", table_.name(), " has the tree \"", call.text(name), "\", but the trees are: ",
                           known.empty() ? "none" : known, ". To run a SubTree by itself, list it under `also_run`"));
}

void Agents::check_names(const tumult::Call& call) const {
  for (const Symbol name : tree_.read().all()) slot_of(call, name);
}

bool Agents::all_alike(Row begin, Row end, const Slot& slot) const {
  const Symbol* names = tree_.read().all().data();
  const std::uint32_t* versions = version_.read().all().data();
  const bool* alive = alive_.read().all().data();
  if (names[end - 1] != slot.name) return false;
  std::uint64_t differences = 0;
  for (Row row = begin; row < end; ++row) {
    differences |= static_cast<std::uint64_t>(names[row]) ^ static_cast<std::uint64_t>(slot.name);
    differences |= versions[row] ^ slot.version;
  }
  return differences == 0 && std::memchr(alive + begin, 0, end - begin) == nullptr;
}

void Agents::tick(tumult::Call& call, Row begin, Row end) {
  if (begin == end) return;
  Worker& worker = workers_[call];
  const Scratch::Frame frame(worker.scratch);
  const Run run{call, worker.scratch, table_, Words(state_), Words(memory_), Words(history_), call.tick()};
  const std::span<const Symbol> names = tree_.read().all();
  const std::span<const bool> alive = alive_.read().all();
  const std::span<std::uint32_t> versions = version_.all();

  const Slot& first = slot_of(call, names[begin]);
  if (first.version != 0 && all_alike(begin, end, first)) {
    Row* const all = worker.scratch.list(end - begin).data;
    std::iota(all, all + (end - begin), begin);
    return tick_group(run, trees_[first.index], {all, end - begin});
  }

  worker.by_tree.assign(trees_.size() + 1, {});
  for (Row row = begin; row < end; ++row) {
    const Slot& slot = slot_of(call, alive[row] ? names[row] : Symbol::none);
    if (versions[row] != slot.version) {
      leave_tree(run, row);
      versions[row] = slot.version;
    }
    RowList& group = worker.by_tree[slot.index];
    if (group.data == nullptr) group = worker.scratch.list(end - row);
    group.push(row);
  }
  for (std::size_t index = 0; index < trees_.size(); ++index) {
    if (worker.by_tree[index].size != 0) tick_group(run, trees_[index], worker.by_tree[index]);
  }
}

void Agents::leave_tree(const Run& run, Row row) const {
  const Tree* old = tree_of(row);
  if (old == nullptr) return;
  old->root->reset(run, {&row, 1});
  clear(row);
}

void Agents::clear(Row row) const {
  for (const auto& column : {state_, memory_, history_}) {
    if (column) std::fill_n(column.lanes(row).begin(), column.raw()->lanes, 0);
  }
}

std::vector<Deed> Agents::history(Row row) const {
  std::vector<Deed> deeds;
  const std::uint64_t latest = state_.read().lanes(row)[latest_deed.word] & latest_deed.mask;
  for (std::uint32_t age = 0; age < history_length_; ++age) {
    const Deed deed = Deed::unpack(history_.read().lanes(row)[(latest + history_length_ - age) % history_length_]);
    if (deed.ending != Ending::none) deeds.push_back(deed);
  }
  return deeds;
}

std::vector<Row> Agents::restart_stale() const {
  std::vector<Row> stale;
  for (Row row = 0; row < table_.rows(); ++row) {
    if (version_[row] == 0 || tree_of(row) != nullptr) continue;
    stale.push_back(row);
    version_[row] = 0;
    clear(row);
  }
  return stale;
}

}  // namespace trees
