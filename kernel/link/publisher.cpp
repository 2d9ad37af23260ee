#include "link/publisher.hpp"

#include <utility>

#include "link/parameters.hpp"

namespace tumult::kernel {
namespace {

constexpr std::size_t most_watches = 64;
constexpr std::int64_t longest_subscription = 16U << 10U;
constexpr std::string_view watch_prefix = "watch";
constexpr std::string_view greeting_prefix = "~hello";
constexpr std::string_view moment_prefix = "~now";

bool asks_for_snapshots(std::string_view topic) { return topic == "snapshot" || topic.starts_with("watch{"); }

}  // namespace

Publisher::Publisher(zmq::context_t& context, PublishedBacklogs& backlogs)
    : backlogs_(backlogs),
      socket_(context, zmq::socket_type::xpub),
      subscribers_(context, socket_, Peers::Idlers::go),
      sequences_{{"link.loaded", 0}, {"link.closed", 0}} {
  socket_.set(zmq::sockopt::xpub_verbose, true);
  socket_.set(zmq::sockopt::maxmsgsize, longest_subscription);
  // The backlogs are the limit. At its own, ZeroMQ would drop messages without a word.
  socket_.set(zmq::sockopt::sndhwm, 0);
}

void Publisher::follow(World& world, const History& history) {
  world_ = &world;
  history_ = &history;
  listener_.emplace(
      world.records, [this](std::string_view topic) { return wanted(topic); },
      [this](const TopicStore& topic, std::string_view json) { send_record(topic.name, json); });
  for (const TopicStore& topic : world.records.topics()) sequences_.emplace(topic.name, 0);
  match_topics();
  for (const auto& [topic, watch] : std::exchange(watches_, {})) add_watch(topic, watch.sequence);
}

void Publisher::tend(LinkClock::time_point now) {
  for (zmq::message_t change; receive_frame(socket_, change);) {
    const std::string_view bytes = change.to_string_view();
    if (bytes.starts_with('\1')) subscribe(std::string(bytes.substr(1)));
    if (bytes.starts_with('\0')) unsubscribe(std::string(bytes.substr(1)));
  }
  subscribers_.check(now, backlogs_.records.releases() + backlogs_.snapshots.releases(),
                     dropped_records_ + dropped_snapshots_);
}

void Publisher::subscribe(const std::string& topic) {
  if (topic.starts_with(greeting_prefix)) {
    send(backlogs_.records, topic, "{}");
  } else if (topic.starts_with(moment_prefix)) {
    send(backlogs_.records, topic, join(R"({"changes":)", std::to_string(history_->changes()), "}"));
  } else if (const auto known = watches_.find(topic); known != watches_.end()) {
    known->second.due = {};
    known->second.sent_version.reset();
  } else if (asks_for_snapshots(topic)) {
    // Starting past every earlier watch shows a gap to a subscriber that comes back.
    add_watch(topic, highest_watch_sequence_ == 0 ? 0 : highest_watch_sequence_ + 1);
  } else if (prefixes_.insert(topic).second && begins_a_topic(topic)) {
    match_topics();
  }
}

void Publisher::unsubscribe(const std::string& topic) {
  watches_.erase(topic);
  if (prefixes_.erase(topic) != 0 && begins_a_topic(topic)) match_topics();
}

bool Publisher::begins_a_topic(std::string_view prefix) const {
  const auto next = sequences_.lower_bound(prefix);
  return next != sequences_.end() && next->first.starts_with(prefix);
}

void Publisher::match_topics() {
  for (auto& entry : sequences_) {
    const std::string_view topic = entry.first;
    std::size_t length = 0;
    while (length <= topic.size() && !prefixes_.contains(topic.substr(0, length))) ++length;
    if (length <= topic.size()) {
      listened_.insert(topic);
    } else if (listened_.erase(topic) != 0) {
      // Records that nobody hears are not counted, so this shows a returning subscriber that it may have missed some.
      ++entry.second;
    }
  }
  world_->records.refresh();
}

void Publisher::add_watch(const std::string& topic, std::uint64_t sequence) {
  try {
    watches_.emplace(topic, parse_watch(topic, sequence));
  } catch (const Error& error) {
    Json refusal;
    send(backlogs_.records, topic, refusal.object([&] { refusal.field("error", error.what()); }).text());
  }
}

Publisher::Watch Publisher::parse_watch(std::string_view topic, std::uint64_t sequence) {
  if (watches_.size() == most_watches)
    throw Error(join("there are already ", std::to_string(most_watches), " watches"));
  const Parameters declared({{"columns", "list of text", "What to send", "[]"},
                             {"every", "duration 0..86400", "The least real time between two snapshots", "100ms"},
                             {"tag", "any", "Makes the topic one client's own", optional}});
  Arena arena;
  const Value asked = declared.check(
      arena, topic.starts_with(watch_prefix) ? read_json(arena, topic.substr(watch_prefix.size())) : Value());
  const std::chrono::duration<double> every(asked["every"].number());
  return {snapshot_parts(world_->store, asked["columns"]), std::chrono::duration_cast<LinkClock::duration>(every),
          sequence};
}

void Publisher::send_snapshots(LinkClock::time_point now) {
  const std::uint64_t version = history_->changes();
  if (!world_->failure.empty()) return;
  for (auto& [topic, watch] : watches_) {
    if (now < watch.due || watch.sent_version == version) continue;
    watch.due = now + watch.every;
    highest_watch_sequence_ = std::max(highest_watch_sequence_, ++watch.sequence);
    if (backlogs_.snapshots.full()) {
      ++dropped_snapshots_;
      continue;
    }
    send_snapshot(topic, watch);
    watch.sent_version = version;
  }
}

void Publisher::send_snapshot(std::string_view topic, Watch& watch) {
  std::list<std::string> unused;
  Frames frames;
  header_.clear();
  header_.object(
      [&] { frames = read_snapshot(*world_, watch.parts, {}, header_.field("sequence", watch.sequence), unused); });
  send(backlogs_.snapshots, topic, header_.text(), frames);
}

void Publisher::announce(std::string_view topic, std::string_view members) {
  if (!wanted(topic)) return;
  Json record;
  record.object([&] { record.field("time", world_->time()).field("topic", topic).raw(members); });
  send_record(topic, record.text());
}

void Publisher::send_record(std::string_view topic, std::string_view json) {
  const std::uint64_t sequence = ++sequences_.find(topic)->second;
  record_.assign(json.substr(0, json.size() - 1)).append(R"(,"sequence":)").append(std::to_string(sequence)) += '}';
  send(backlogs_.records, topic, record_);
}

void Publisher::send(Backlog& backlog, std::string_view topic, std::string_view json, const Frames& frames) {
  if (&backlog == &backlogs_.records && backlog.full()) {
    ++dropped_records_;
    return;
  }
  send_frame(socket_, zmq::message_t(topic), true);
  send_frame(socket_, backlog.frame(json), !frames.empty());
  for (const std::string_view& frame : frames) send_frame(socket_, backlog.frame(frame), &frame != &frames.back());
}

void Publisher::write_status(Json& out) const {
  out.field("subscribers", subscribers_.count()).field("watches", watches_.size());
  out.field("dropped_records", dropped_records_).field("dropped_snapshots", dropped_snapshots_);
  out.field("dropped_subscribers", subscribers_.disconnected());
}

}  // namespace tumult::kernel
