#include "schedule/outbox.hpp"

#include "schedule/task.hpp"

namespace tumult::kernel {
namespace {

bool named_before(const TableStore* left, const TableStore* right) { return std::strcmp(left->name, right->name) < 0; }

}  // namespace

void Outbox::remove(TableStore& table, std::span<const tumult_id> ids) {
  used_ = true;
  for (const tumult_id id : ids) removals_.push_back({&table, id});
}

void Outbox::send(TableStore& queue, std::span<const tumult_id> senders, std::span<const tumult_column* const> columns,
                  const void* const* cells) {
  if (senders.empty()) return;
  used_ = true;
  const std::size_t first = bytes_.size();
  bytes_.resize(first + senders.size() * queue.row_bytes());
  char* const start = bytes_.data() + first;
  const std::size_t count = senders.size();
  for (const ColumnStore* column : queue.stores()) {
    const auto given = std::ranges::find(columns, column);
    const void* from = given != columns.end() ? cells[given - columns.begin()] : nullptr;
    if (from == nullptr && column == queue.senders) from = senders.data();
    char* const to = start + count * column->offset;
    from != nullptr ? void(std::memcpy(to, from, count * column->row_bytes())) : column->fill(to, count);
  }
  ((queue.flags & TUMULT_SAME_TICK) != 0 ? same_tick_messages_ : messages_).push_back({&queue, count, first});
}

void Outbox::emit(const TopicStore& topic, std::string_view members) {
  used_ = true;
  records_.push_back({&topic, bytes_.size(), members.size()});
  bytes_ += members;
}

void Outbox::queue(QueuedCommand command) {
  used_ = true;
  commands_.push_back({bytes_.size(), command.method.size(), command.params.size()});
  bytes_.append(command.method).append(command.params);
}

QueuedCommand Outbox::take_command() {
  const Command command = commands_[commands_taken_++];
  const char* const method = bytes_.data() + command.offset;
  return {{method, command.method_length}, {method + command.method_length, command.params_length}};
}

Outbox& Outbox::inner() {
  if (!inner_) inner_ = std::make_unique<Outbox>();
  inner_->clear();
  return *inner_;
}

void Outbox::add(Fault fault) {
  used_ = true;
  faults_.push_back(std::move(fault));
}

void Outbox::end(std::string_view reason) {
  used_ = true;
  if (ending_.empty()) ending_ = reason.empty() ? "the scenario ended" : reason;
}

void Outbox::clear() {
  used_ = false;
  removals_.clear();
  messages_.clear();
  same_tick_messages_.clear();
  faults_.clear();
  records_.clear();
  bytes_.clear();
  commands_.clear();
  commands_taken_ = 0;
  ending_.clear();
}

void Outbox::take(Outbox& other) {
  if (other.empty()) return;
  used_ = true;
  removals_.insert(removals_.end(), other.removals_.begin(), other.removals_.end());
  for (const auto list : {&Outbox::messages_, &Outbox::same_tick_messages_}) {
    for (const Batch& each : other.*list)
      (this->*list).push_back({each.queue, each.count, each.offset + bytes_.size()});
  }
  for (Fault& fault : other.faults_) faults_.push_back(std::move(fault));
  for (const Record& each : other.records_) records_.push_back({each.topic, each.offset + bytes_.size(), each.length});
  for (const Command& each : std::span(other.commands_).subspan(other.commands_taken_))
    commands_.push_back({each.offset + bytes_.size(), each.method_length, each.params_length});
  bytes_ += other.bytes_;
  if (ending_.empty()) ending_ = other.ending_;
  other.clear();
}

void Outbox::remove_rows() {
  const TableStore::BeforeRemoving run_hooks = [this](TableStore& table, std::span<const tumult_id> ids) {
    run_removal_hooks(table, ids, *this);
  };
  // Hooks may ask for more.
  while (!removals_.empty()) {
    removing_.clear();
    std::swap(removals_, removing_);
    std::sort(removing_.begin(), removing_.end(), [](const Removal& left, const Removal& right) {
      return left.table == right.table ? left.id < right.id : named_before(left.table, right.table);
    });
    for (auto removal = removing_.begin(); removal != removing_.end();) {
      TableStore* table = removal->table;
      doomed_.clear();
      for (; removal != removing_.end() && removal->table == table; ++removal) {
        if (doomed_.empty() || doomed_.back() != removal->id) doomed_.push_back(removal->id);
      }
      table->remove(doomed_, run_hooks);
    }
  }
}

void Outbox::deliver_messages() {
  deliver_same_tick_messages();
  deliver(messages_);
}

void Outbox::deliver(std::vector<Batch>& batches) {
  // Queues are independent of each other, so their order here, by address, cannot show.
  const auto before = [](const Batch& left, const Batch& right) {
    return std::tie(left.queue, left.offset) < std::tie(right.queue, right.offset);
  };
  if (!std::ranges::is_sorted(batches, before)) std::sort(batches.begin(), batches.end(), before);
  for (auto first = batches.begin(); first != batches.end();) {
    TableStore& queue = *first->queue;
    std::size_t count = 0;
    auto last = first;
    for (; last != batches.end() && last->queue == &queue; ++last) count += last->count;
    const Row first_row = queue.spawn(count);
    for (const ColumnStore* column : queue.stores()) {
      char* to = column->cell(first_row);
      for (const Batch& batch : std::span(first, last)) {
        to = std::copy_n(bytes_.data() + batch.offset + batch.count * column->offset, batch.count * column->row_bytes(),
                         to);
      }
    }
    if ((queue.flags & TUMULT_SAME_TICK) == 0) sort_by_sender(queue, first_row);
    first = last;
  }
  batches.clear();
}

void Outbox::sort_by_sender(const TableStore& queue, Row first) {
  const std::uint64_t* const senders = queue.senders->words();
  if (std::is_sorted(senders + first, senders + queue.rows)) return;
  order_.clear();
  for (Row row = first; row < queue.rows; ++row) order_.emplace_back(senders[row], row);
  std::sort(order_.begin(), order_.end());
  for (const ColumnStore* column : queue.stores()) {
    reordered_.clear();
    for (const auto& [sender, row] : order_) reordered_.append(column->cell(row), column->row_bytes());
    std::copy(reordered_.begin(), reordered_.end(), column->cell(first));
  }
}

void Outbox::publish_records(Records& records, double time) {
  for (const Record& record : records_) {
    records.publish(*record.topic, time, std::string_view(bytes_).substr(record.offset, record.length));
  }
  records_.clear();
}

}  // namespace tumult::kernel
