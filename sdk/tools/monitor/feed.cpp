#include "monitor/feed.hpp"

#include <algorithm>
#include <random>
#include <thread>
#include <utility>
#include <zmq_addon.hpp>

namespace tumult::tools {
namespace {

constexpr std::chrono::milliseconds between_statuses{100};
constexpr std::chrono::seconds attach_timeout{5};
constexpr std::size_t most_kept_bytes = 64U << 20U;
constexpr std::size_t most_news_bytes = 4U << 20U;

/// A game that listens on every interface does not know by which name it was reached.
std::string publisher_address(const std::string& endpoint, std::string_view described) {
  if (!endpoint.starts_with("tcp://")) return endpoint + ".pub";
  return join(endpoint.substr(0, endpoint.rfind(':')), described.substr(described.rfind(':')));
}

}  // namespace

RecordFeed::RecordFeed(zmq::context_t& context, const GameAddress& address)
    : context_(context), address_(address), connection_(context, address) {}

void RecordFeed::follow() try {
  const std::optional<Document> reply = ask("link.status");
  const Value status = reply ? (*reply)["result"] : Value();
  if (status && status["run"].text() != run_) {
    const std::optional<Document> described = ask("describe", "{}", attach_timeout);
    if (!described) return;
    begin_run(status["run"].text(), (*described)["result"]);
  }
  {
    const std::lock_guard lock(mutex_);
    connected_ = static_cast<bool>(status);
    if (connected_) status_ = Json().value(status).text();
  }
  subscriber_ ? take_records() : std::this_thread::sleep_for(between_statuses);
} catch (const std::exception&) {
  // A signal has cut a wait short, or what answers is no game. The next turn tries again.
  std::this_thread::sleep_for(between_statuses);
}

std::optional<Document> RecordFeed::ask(const char* method, const std::string& params,
                                        std::chrono::milliseconds timeout) {
  const auto frames = connection_.exchange(method, Document(params), timeout);
  return frames.empty() ? std::nullopt : std::optional(Document(frames.front().to_string_view()));
}

std::optional<std::int64_t> RecordFeed::subscribe(std::string_view run, Value description) {
  subscriber_ = zmq::socket_t(context_, zmq::socket_type::sub);
  subscriber_.set(zmq::sockopt::rcvhwm, 100'000);
  // By name, because the empty prefix would also bring the snapshots that others have asked for.
  subscriber_.set(zmq::sockopt::subscribe, "link.");
  for (const Value topic : description["topics"]) subscriber_.set(zmq::sockopt::subscribe, topic["name"].text());
  // A page may resume a paused game at once, so it is told of the game only when the subscriptions have arrived.
  const std::string greeting = join("~now ", run, " ", std::to_string(std::random_device()()));
  subscriber_.set(zmq::sockopt::subscribe, greeting);
  subscriber_.set(zmq::sockopt::rcvtimeo, static_cast<int>(between_statuses.count()));
  const GameAddress found = found_address(address_);
  connect_socket(subscriber_, found, publisher_address(found.endpoint, description["publisher"].text()));
  // What comes before the answer is passed over, since the game's history has it too.
  const auto until = std::chrono::steady_clock::now() + attach_timeout;
  for (std::vector<zmq::message_t> frames; std::chrono::steady_clock::now() < until; frames.clear()) {
    if (zmq::recv_multipart(subscriber_, std::back_inserter(frames)) && frames.front().to_string_view() == greeting) {
      return Document(frames.back().to_string_view())["changes"].integer();
    }
  }
  return std::nullopt;
}

std::deque<std::string> RecordFeed::earlier_records(std::int64_t changes) {
  using namespace std::chrono_literals;
  const auto until = std::chrono::steady_clock::now() + (address_.recording ? 60s : 5s);
  std::deque<std::string> records;
  for (std::size_t bytes = 0; changes > 0 && bytes < most_kept_bytes && std::chrono::steady_clock::now() < until;) {
    const auto reply = ask("history.records", join(R"({"before":)", std::to_string(changes), "}"), attach_timeout);
    const Value stretch = reply ? (*reply)["result"] : Value();
    if (!stretch || stretch["from"].integer() >= changes) break;
    changes = stretch["from"].integer();
    const Value found = stretch["records"];
    for (std::size_t at = found.size(); at-- > 0;)
      bytes += records.emplace_front(Json().value(found.at(at)).text()).size();
  }
  return records;
}

void RecordFeed::begin_run(std::string_view run, Value description) {
  std::deque<std::string> earlier = earlier_records(subscribe(run, description).value_or(0));
  sequences_.clear();

  const std::lock_guard lock(mutex_);
  run_ = run;
  description_ = Json().value(description).text();
  records_ = std::move(earlier);
  forgotten_ = bytes_ = 0;
  for (const std::string& record : records_) bytes_ += record.size();
  missed_ = 0;
  closed_ = false;
}

void RecordFeed::take_records() {
  const auto until = std::chrono::steady_clock::now() + between_statuses;
  for (std::vector<zmq::message_t> frames; std::chrono::steady_clock::now() < until; frames.clear()) {
    if (zmq::recv_multipart(subscriber_, std::back_inserter(frames)) && frames.size() == 2) {
      keep(frames.back().to_string_view());
    }
  }
}

void RecordFeed::keep(std::string_view json) {
  const Document record(json);
  if (!record["topic"]) return;
  const std::int64_t sequence = record["sequence"].integer();
  std::int64_t& last = sequences_.try_emplace(std::string(record["topic"].text()), sequence).first->second;

  const std::lock_guard lock(mutex_);
  missed_ += std::max<std::int64_t>(0, sequence - std::exchange(last, sequence) - 1);
  closed_ = closed_ || record["topic"].text() == "link.closed";
  bytes_ += records_.emplace_back(json).size();
  for (; bytes_ > most_kept_bytes; ++forgotten_) {
    bytes_ -= records_.front().size();
    records_.pop_front();
  }
}

bool RecordFeed::connected() const {
  const std::lock_guard lock(mutex_);
  return connected_ && !closed_;
}

std::string RecordFeed::news(Value cursor) const {
  const std::lock_guard lock(mutex_);
  const bool same_run = cursor["run"].text() == run_;
  std::size_t next = std::max<std::size_t>(forgotten_, same_run ? std::clamp(cursor["next"].number(), 0.0, 1e15) : 0);
  Json out;
  out.object([&] {
    out.field("run", run_).field("connected", connected_ && !closed_).field("missed", missed_);
    out.field("endpoint", address_.endpoint).field("recording", address_.recording).key("status").raw(status_);
    if (!same_run && !run_.empty()) out.key("describe").raw(description_);
    const std::size_t limit = out.text().size() + most_news_bytes;
    out.array("records", [&] {
      for (; next - forgotten_ < records_.size() && out.text().size() < limit; ++next)
        out.raw(records_[next - forgotten_]);
    });
    out.field("next", next);
  });
  return out.text();
}

}  // namespace tumult::tools
