// Sorts a chunk of agents by tree and ticks each group, halting the trees of those that died or changed tree.
#include "runner.hpp"

#include <cstring>

namespace tumult::trees {

namespace {

void set_cell(const tumult_column* column, Row row, const void* cell) {
  const std::size_t size = cell_bytes(column->type, column->lanes);
  std::memcpy(static_cast<std::byte*>(column->writable) + row * size, cell, size);
}

/// Saves of format 1 have a column for each of a tree's own variables.
void take_former_variables(const Tree& tree, Row row) {
  for (const OwnVariable& variable : tree.variables) {
    const tumult_column& former = *variable.former;
    const bool saved =
        former.readable != nullptr && former.type == variable.column->type && former.lanes == variable.column->lanes;
    const void* cell = variable.initial.data();
    if (saved) cell = static_cast<const std::byte*>(former.readable) + row * cell_bytes(former.type, former.lanes);
    set_cell(variable.column, row, cell);
  }
}

}  // namespace

TreeRunner::TreeRunner(const Setup& setup, const std::string& default_tree)
    : place_(setup.config().place()),
      agents_(setup),
      updates_(setup),
      // Only a script that sets it should count as writing it.
      tree_(setup.part().column<Symbol>(table(), "tree", "The ID of the behaviour tree that it runs, if any",
                                        {.initial_text = default_tree, .names = "tree"})),
      history_length_(
          setup.setting({"history", "integer 0..64", "How many past actions the inspector shows", "4"}).integer()),
      workers_(setup) {
  setup.reads_own(tree_, agents_.alive);
  updates_.let_wake(setup);
}

void TreeRunner::adopt(const Setup& setup, std::deque<Tree> trees) {
  trees_ = std::move(trees);
  std::uint32_t state_words = 1;
  std::uint32_t memory_words = 1;
  for (Tree& tree : trees_) {
    while (tree.version == 0 || !by_version_.emplace(tree.version, &tree).second) ++tree.version;
    summaries_.push_back({setup.intern(tree.id), tree.version});
    by_name_[summaries_.back().name] = &tree;
    state_words = std::max(state_words, tree.state_words);
    memory_words = std::max(memory_words, tree.memory_words);
  }
  summaries_.emplace_back();
  const auto words = [&](const char* name, const char* help, std::uint32_t lanes) {
    return setup.private_column<std::uint64_t>(table(), name, help, {.lanes = lanes});
  };
  version_ = setup.private_column<std::uint32_t>(table(), "tree_version", "A hash of the tree that its state is for");
  shape_ =
      setup.private_column<std::uint32_t>(table(), "tree_shape", "A hash of that tree's nodes, without their values");
  state_ = words("tree_state", "Its place in its tree", state_words);
  memory_ = words("tree_memory", "What its running leaves and timers remember", memory_words);
  if (history_length_ != 0) history_ = words("tree_history", "Its latest actions", history_length_);
  saved_memory_ = Read<std::uint64_t>(setup.former_column(table(), "trees.tree_memory"));
  layouts_.emplace(setup.part(), trees_);
  setup.on_start([this](Call& call) { layouts_->write(call); }, TUMULT_STAGE_DERIVE);
}

const Tree* TreeRunner::tree_of(Row row) const {
  const auto found = by_version_.find(version_.read()[row]);
  return found != by_version_.end() ? found->second : nullptr;
}

const Tree* TreeRunner::named(Symbol name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

std::string TreeRunner::unknown_tree(const Call& call, Symbol name) const {
  std::string known;
  for (const Tree& tree : trees_) known += join(known.empty() ? "" : ", ", tree.id);
  return join("a row of ", table().name(), " has the tree ", backquoted(call.text(name)),
              ", but the trees are: ", known.empty() ? "none" : known,
              ". To run a SubTree by itself, list it under `also_run`");
}

void TreeRunner::check_names(const Call& call, const TreeDocuments* among) const {
  for (const Symbol name : tree_.all()) {
    if (name == Symbol::none || named(name) != nullptr) continue;
    if (among == nullptr || among->find(std::string(call.text(name))) != nullptr)
      return call.error(place_, unknown_tree(call, name));
  }
}

bool TreeRunner::all_in(const Tree& tree, Row begin, Row end) const {
  const Symbol* names = tree_.all().data();
  const std::uint32_t* versions = version_.read().all().data();
  const Symbol name = names[begin];
  if (names[end - 1] != name) return false;
  std::uint64_t differences = 0;
  for (Row row = begin; row < end; ++row) {
    differences |= static_cast<std::uint64_t>(names[row]) ^ static_cast<std::uint64_t>(name);
    differences |= versions[row] ^ tree.version;
  }
  return differences == 0 && std::memchr(agents_.alive.all().data() + begin, 0, end - begin) == nullptr;
}

TickContext TreeRunner::context_of(Call& call) {
  workers_[call].buffers.undecided.clear();
  return {call,
          workers_[call].scratch,
          workers_[call].buffers,
          table(),
          Words(state_),
          Words(memory_),
          Words(history_),
          call.tick(),
          updates_ ? &updates_ : nullptr};
}

void TreeRunner::tick(Call& call) {
  const Row begin = call.begin();
  const Row end = call.end();
  if (begin == end) return;
  Worker& worker = workers_[call];
  const RowStack::Frame frame(worker.scratch);
  const TickContext run = context_of(call);
  const std::span<const Symbol> names = tree_.all();

  if (const Tree* tree = named(names[begin]); tree != nullptr && all_in(*tree, begin, end)) {
    const Rows due = updates_.due(call, worker.scratch.list(end - begin).data);
    if (!due.empty()) tree->root->tick_in_a_loop(run, due, ExitLists(run, due.size()).exits());
    return;
  }

  TreeGroups& groups = groups_from(begin);
  const TreeGroups::Cells cells{begin, call.mine(tree_), call.mine(agents_.alive), call.mine(version_.read())};
  if (!groups.hold_for(cells))
    groups.sort(cells, summaries_, [&](Row row, Symbol name) { return enter(run, row, name); });
  for (const Tree& each : trees_) {
    const RowStack::Frame lists(worker.scratch);
    Rows group = groups.of(each.index);
    if (updates_ && !group.empty()) group = run.where(group, [this](Row row) { return updates_.is_due(row); });
    if (!group.empty()) each.root->tick_in_a_loop(run, group, ExitLists(run, group.size()).exits());
  }
}

TreeGroups& TreeRunner::groups_from(Row begin) {
  const std::scoped_lock lock(finding_groups_);
  return groups_[begin];
}

std::uint32_t TreeRunner::enter(const TickContext& run, Row row, Symbol name) const {
  const Tree* tree = named(name);
  if (version_[row] != (tree != nullptr ? tree->version : 0)) {
    // What the old tree was doing is halted now, so the new one must not wait for an update.
    if (version_[row] != 0 && tree != nullptr) updates_.wake(row);
    change_tree(run, row, tree);
  }
  if (tree == nullptr && name != Symbol::none) run.fault(place_, row, unknown_tree(run.call, name));
  return tree != nullptr ? tree->index : trees_.size();
}

void TreeRunner::halt(Call& call, Row row) {
  if (version_[row] != 0) change_tree(context_of(call), row, nullptr);
}

void TreeRunner::change_tree(const TickContext& run, Row row, const Tree* next) const {
  if (const Tree* old = tree_of(row)) old->root->reset(run, {&row, 1});
  clear(row);
  if (next == nullptr) return;
  version_[row] = next->version;
  shape_[row] = next->shape;
  for (const OwnVariable& variable : next->variables) set_cell(variable.column, row, variable.initial.data());
}

void TreeRunner::clear(Row row) const {
  version_[row] = shape_[row] = 0;
  for (const auto& column : {state_, memory_, history_}) {
    if (column) std::fill_n(column.lanes(row).begin(), column.raw()->lanes, 0);
  }
}

std::vector<HistoryEntry> TreeRunner::history(Row row) const {
  std::vector<HistoryEntry> entries;
  const std::uint64_t latest = state_.read().lanes(row)[latest_entry.word] & latest_entry.mask;
  for (std::uint32_t age = 0; age < history_length_; ++age) {
    const HistoryEntry entry =
        HistoryEntry::unpack(history_.read().lanes(row)[(latest + history_length_ - age) % history_length_]);
    if (entry.ending != Ending::none) entries.push_back(entry);
  }
  return entries;
}

const NodeMemory* TreeRunner::carry_memory(Row row, const MemoryLayout& saved, const Tree& tree) const {
  const bool reshaped = saved_memory_.raw()->readable != nullptr && saved_memory_.raw()->type == TUMULT_U64;
  const auto from = (reshaped ? saved_memory_ : memory_.read()).lanes(row);
  std::vector<std::uint64_t> to(memory_.raw()->lanes);
  const NodeMemory* unmatched =
      saved.carry(tree, state_.read().lanes(row), std::as_bytes(from), std::as_writable_bytes(std::span(to)));
  std::ranges::copy(to, memory_.lanes(row).begin());
  return unmatched;
}

std::vector<Row> TreeRunner::follow_patch(Call& call) {
  // A new build of a plugin may lay out its memory anew, with the content as it was.
  const bool same_layouts = layouts_->are_present();
  if (same_layouts && call.load().patched == 0) return {};
  std::map<std::uint32_t, MemoryLayout> saved_layouts = layouts_->read();
  if (!same_layouts) layouts_->write(call);

  std::map<Symbol, Symbol> renames;
  for (const Value entry : Value(call.load().renamed)["names"])
    renames.emplace(symbol(entry.key()), symbol(entry.text()));

  std::vector<Row> restarted;
  std::set<const NodeMemory*> told;
  for (Row row = 0; row < table().rows(); ++row) {
    const std::uint32_t version = version_[row];
    if (version == 0) continue;
    const Tree* tree = tree_of(row);
    // Saves of format 1 have no shapes.
    if (tree != nullptr && shape_[row] == 0) {
      shape_[row] = tree->shape;
      take_former_variables(*tree, row);
    }
    const bool same_version = tree != nullptr && tree->shape == shape_[row];
    if (!same_version) tree = named(tree_[row]);
    if (tree == nullptr || tree->shape != shape_[row]) {
      restarted.push_back(row);
      clear(row);
      continue;
    }
    const MemoryLayout& saved = saved_layouts.try_emplace(version, MemoryLayout{version}).first->second;
    const NodeMemory* unmatched = saved.is_of(*tree) ? nullptr : carry_memory(row, saved, *tree);
    if (!renames.empty() && !tree->memory.empty())
      rename_remembered(*tree, state_.read().lanes(row), std::as_writable_bytes(memory_.lanes(row)), renames);
    version_[row] = tree->version;
    if (unmatched == nullptr && (same_version || saved.bare_version == tree->bare_version)) continue;
    restarted.push_back(row);
    TickContext run = context_of(call);
    run.memory_lost = unmatched != nullptr;
    if (run.memory_lost && told.insert(unmatched).second) {
      call.warn({}, join("the memory of ", backquoted(tree->lines[unmatched->node].label), " in ", backquoted(tree->id),
                         " has changed, and the save's does not match it"));
    }
    tree->root->reset(run, {&row, 1});
  }
  return restarted;
}

}  // namespace tumult::trees
