// Joins the link's parts to their sockets, and decides when each gets its turn on the host's thread.
#include "link/link.hpp"

#include "commands/rpc.hpp"
#include "link/gate.hpp"
#include "link/publisher.hpp"
#include "link/service.hpp"

namespace tumult::kernel {
namespace {

using std::chrono::milliseconds;

constexpr std::int64_t largest_json = 16U << 20U;
constexpr std::int64_t largest_frame = 1U << 30U;
constexpr std::size_t usual_history_bytes = 64U << 20U;
constexpr int most_waiting_requests = 16;
/// Smaller replies are bounded well enough by ZeroMQ's count of 1,000 for each client.
constexpr std::size_t bulky_reply = 16U << 10U;

/// New peers and subscriptions are seen to this often, which leaves a request only one socket to wake.
constexpr milliseconds between_tendings{4};
/// One call serves for about this long at most, and a host that does not wait is then left alone for `rest` times as
/// long, and at least this long.
constexpr milliseconds longest_turn{1};
constexpr int rest = 4;

std::string refusal_of(std::string_view request, const char* reason) {
  return answer(request, [reason](std::string_view, Value, Value) -> std::string { throw Error(reason); });
}

/// The parts of a link that belong to one world, and that a reload replaces.
struct Served {
  Served(World& served, Observer& link, std::size_t history_bytes, LinkState& state,
         std::function<void(Json&)> write_status)
      : world(served),
        observer(link),
        history(world, history_bytes),
        service(world, history, state, std::move(write_status)) {
    world.observers.push_back(&observer);
  }
  Served(const Served&) = delete;
  Served& operator=(const Served&) = delete;
  ~Served() {
    std::erase(world.observers, &observer);
    world.publisher.clear();
  }

  World& world;
  Observer& observer;
  History history;
  Service service;
};

class ZeroMqLink final : public Link, public Observer {
 public:
  ZeroMqLink(World& world, const tumult_link_options& options)
      : state_{options.flags,
               {sizeof(tumult_pace), (options.flags & TUMULT_LINK_PAUSED) != 0 ? 1U : 0U, options.speed}},
        history_bytes_(options.history_bytes != 0 ? options.history_bytes : usual_history_bytes),
        gate_(context_, options),
        commands_(context_, zmq::socket_type::router),
        clients_(context_, commands_, Peers::Idlers::stay),
        publisher_(context_, published_),
        served_(take_on(world)) {
    publisher_.follow(world, served_->history);
    const bool control = (options.flags & TUMULT_LINK_CONTROL) != 0;
    commands_.set(zmq::sockopt::maxmsgsize, control ? largest_frame : 2 * largest_json);
    commands_.set(zmq::sockopt::rcvhwm, most_waiting_requests);
    commands_.set(zmq::sockopt::router_mandatory, true);
    // A client that reconnects under its routing id stays the same client, so its retries are known.
    commands_.set(zmq::sockopt::router_handover, true);
    endpoint_ = gate_.bind_commands(commands_);
    world.publisher = gate_.bind_publisher(publisher_.socket());
  }
  ZeroMqLink(const ZeroMqLink&) = delete;
  ZeroMqLink& operator=(const ZeroMqLink&) = delete;

  ~ZeroMqLink() override {
    try {
      if (!publisher_.wanted("link.closed")) return;
      Json members;
      served_->service.write_ending(members);
      World& world = served_->world;
      members.key("outcomes").raw(world.failure.empty() ? run_command(world, "outcomes", {}) : "null");
      publisher_.announce("link.closed", members.text());
    } catch (const std::exception&) {
      // An outcome has failed, and clients find the game gone.
    }
  }

  const std::string& endpoint() const override { return endpoint_; }
  const tumult_pace& pace() const override { return state_.pace; }

  void announce_end(std::string reason) override { state_.announced_end = std::move(reason); }

  void move_to(World& next, const std::function<void()>& load) override {
    std::vector<std::pair<std::string_view, std::string>> told;
    {
      const Records::Listener listener(
          next.records, [](std::string_view) { return true; },
          [&told](const TopicStore& topic, std::string_view json) { told.emplace_back(topic.name, json); });
      load();
    }
    std::unique_ptr<Served> served = take_on(next);
    served->service.trigger().take_over(served_->service.trigger());
    next.publisher = served_->world.publisher;
    served_ = std::move(served);
    publisher_.follow(next, served_->history);
    publisher_.announce("link.loaded", R"("reloaded":true,"text":"The content was reloaded")");
    for (const auto& [topic, json] : told) {
      if (publisher_.wanted(topic)) publisher_.send_record(topic, json);
    }
  }

  void serve(double wait_seconds) override {
    LinkClock::time_point now = LinkClock::now();
    if (!(wait_seconds > 0) && now < next_turn_) return;
    const auto wait = std::chrono::duration<double>(wait_seconds > 0 ? std::min(wait_seconds, 86400.0) : 0);
    const auto deadline = now + std::chrono::duration_cast<LinkClock::duration>(wait);
    for (tend(now); !receive(std::min<LinkClock::duration>(deadline - now, between_tendings)); tend(now)) {
      const bool signalled = zmq_errno() == EINTR;
      now = LinkClock::now();
      next_turn_ = now + longest_turn;
      if (now >= deadline || signalled) return;
    }
    const LinkClock::time_point began = LinkClock::now();
    do {
      respond();
      now = LinkClock::now();
    } while (wait.count() == 0 && now - began < longest_turn && receive({}));
    next_turn_ = now + std::max<LinkClock::duration>(longest_turn, rest * (now - began));
    publisher_.send_snapshots(now);
  }

  void after_tick() override {
    served_->service.trigger().after_tick();
    tend(LinkClock::now());
  }
  void loaded() override { publisher_.announce("link.loaded", R"("text":"A save was loaded")"); }

 private:
  std::unique_ptr<Served> take_on(World& world) {
    return std::make_unique<Served>(world, *this, history_bytes_, state_, [this](Json& out) {
      publisher_.write_status(out.field("dropped_replies", dropped_replies_));
    });
  }

  void tend(LinkClock::time_point now) {
    if (now >= next_tending_) {
      next_tending_ = now + between_tendings;
      gate_.admit();
      clients_.check(now, replies_.releases(), dropped_replies_);
      publisher_.tend(now);
    }
    publisher_.send_snapshots(now);
  }

  bool receive(LinkClock::duration wait) {
    commands_.set(zmq::sockopt::rcvtimeo, static_cast<int>(std::chrono::ceil<milliseconds>(wait).count()));
    return receive_frames(commands_, message_, 0);
  }

  /// How many frames come before the request: routing ids, any id that a REQ correlates by, and a REQ's empty frame.
  std::size_t envelope_size() const {
    constexpr std::size_t longest_made_id = 5;
    for (std::size_t index = 1; index < message_.size(); ++index) {
      const std::string_view frame = message_[index].to_string_view();
      const std::size_t first = frame.find_first_not_of(" \t\r\n");
      const bool is_json = frame.size() > longest_made_id && first != std::string_view::npos &&
                           (frame[first] == '{' || frame[first] == '[');
      if (is_json || (index > 1 && message_[index - 1].empty())) return index;
    }
    return 1;
  }

  /// Who sent it, through any proxies. An id that a REQ correlates by is left out, as a retry has a new one.
  std::string client_of(std::size_t envelope) const {
    const bool correlated =
        envelope > 2 && message_[envelope - 1].empty() && message_[envelope - 2].size() == sizeof(std::uint32_t);
    std::string client;
    for (std::size_t index = 0; index < envelope - (correlated ? 2 : 0); ++index)
      client += message_[index].to_string_view();
    return client;
  }

  /// A message is its envelope, the request, and any raw frames.
  void respond() {
    const std::size_t envelope = envelope_size();
    const std::string client = client_of(envelope);
    const std::string_view request = message_.at(envelope).to_string_view();
    Frames frames;
    for (std::size_t index = envelope + 1; index < message_.size(); ++index) {
      frames.push_back(message_[index].to_string_view());
    }
    Exchange exchange{client, frames};
    std::string reply =
        request.size() > largest_json
            ? refusal_of(R"({"method":""})", "a request's JSON has at most 16 MB; send columns as frames")
            : served_->service.reply_to(request, exchange);

    const bool bulky = reply.size() > bulky_reply || !exchange.reply_frames.empty();
    if (bulky && replies_.full()) {
      ++dropped_replies_;
      reply =
          refusal_of(request, "the request was served, but its answer was dropped: clients have 256 MB yet to read");
      exchange.reply_frames.clear();
    }
    // A REQ socket can send nothing more until it has had some reply, even to a notification.
    if (!reply.empty() || (envelope > 1 && message_[envelope - 1].empty()))
      send_reply(envelope, reply, exchange.reply_frames);
    message_.clear();
  }

  void send_reply(std::size_t envelope, std::string_view reply, const Frames& frames) {
    if (!send_frame(commands_, std::move(message_.front()), true)) {
      ++dropped_replies_;
      return;
    }
    for (std::size_t index = 1; index < envelope; ++index) send_frame(commands_, std::move(message_[index]), true);
    send_frame(commands_, reply.size() > bulky_reply ? replies_.frame(reply) : zmq::message_t(reply), !frames.empty());
    for (const std::string_view& frame : frames) send_frame(commands_, replies_.frame(frame), &frame != &frames.back());
  }

  LinkState state_;
  std::size_t history_bytes_;
  PublishedBacklogs published_;
  Backlog replies_{256U << 20U};
  zmq::context_t context_;
  Gate gate_;
  zmq::socket_t commands_;
  Peers clients_;
  Publisher publisher_;
  std::unique_ptr<Served> served_;
  std::string endpoint_;
  std::vector<zmq::message_t> message_;
  std::uint64_t dropped_replies_ = 0;
  LinkClock::time_point next_turn_;
  LinkClock::time_point next_tending_;
};

}  // namespace

std::unique_ptr<Link> open_link(World& world, const tumult_link_options& options) {
  if (!(options.speed >= 0)) throw Error("the speed must be 0 or more");
  return std::make_unique<ZeroMqLink>(world, options);
}

}  // namespace tumult::kernel
