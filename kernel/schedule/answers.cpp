#include "schedule/answers.hpp"

#include <algorithm>

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

struct AnswerHeader {
  std::uint64_t question;
  std::uint64_t length;
};

}  // namespace

tumult_status Answers::ask(Task& task, std::uint64_t question, tumult_callback game, std::span<char> answer) {
  const bool changes_nothing = question != 0;
  // The game may act on a question, or answer it otherwise a second time, so it is not asked in a run that is undone.
  if (task.on_trial) throw Error("the game is not asked on trial");
  const std::array<std::uint64_t, 2> asker{task.begin, changes_nothing ? question : task.asks++};
  const auto key = [&] { return checksum(bytes_of(std::span(asker.data(), asker.size())), checksum(task.name)); };
  if (game.run != nullptr && asks_game) {
    const tumult_status status = game.run(game.self, &task);
    if (status != TUMULT_OK || (keepers == 0 && !building_) || task.kind == Task::Kind::query) return status;
    const std::scoped_lock lock(mutex_);
    given_.push_back({key(), given_bytes_.size(), answer.size()});
    given_bytes_.append(answer.data(), answer.size());
    return TUMULT_OK;
  }
  const std::scoped_lock lock(mutex_);
  const auto found = expected_.empty() ? expected_.end() : expected_.find(key());
  if (found == expected_.end()) {
    ++unanswered_;
    return TUMULT_REFUSED;
  }
  if (found->second.front().size() != answer.size())
    throw Error("the game was asked something else when this was recorded");
  std::ranges::copy(found->second.front(), answer.begin());
  if (changes_nothing && found->second.size() == 1) return TUMULT_OK;
  found->second.pop_front();
  if (found->second.empty()) expected_.erase(found);
  return TUMULT_OK;
}

void Answers::finish_building() {
  close();
  from_building_ = std::exchange(latest_, {});
  building_ = false;
}

void Answers::close() {
  latest_.clear();
  if (given_.empty() && expected_bytes_.empty()) return;
  std::sort(given_.begin(), given_.end());
  for (const auto& [question, offset, length] : given_) {
    const AnswerHeader header{question, length};
    latest_.append(bytes_of(std::span(&header, 1))).append(given_bytes_, offset, length);
  }
  latest_ += expected_bytes_;
  given_.clear();
  given_bytes_.clear();
  expect({});
}

void Answers::expect(std::string_view bytes) {
  expected_.clear();
  bytes = expected_bytes_.assign(bytes);
  while (!bytes.empty()) {
    AnswerHeader header{};
    std::memcpy(&header, bytes.data(), std::min(sizeof(header), bytes.size()));
    if (bytes.size() < sizeof(header) || header.length > bytes.size() - sizeof(header))
      throw Error("the answers are cut short");
    expected_[header.question].emplace_back(bytes.substr(sizeof(header), header.length));
    bytes.remove_prefix(sizeof(header) + header.length);
  }
}

}  // namespace tumult::kernel
