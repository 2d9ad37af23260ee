// The link beside bare ZeroMQ on the same transport, and a tick with a stalled subscriber beside one with none.
#include <benchmark/benchmark.h>
#include <tumult/link.h>

#include <atomic>
#include <thread>
#include <tumult/host.hpp>
#include <zmq_addon.hpp>

#include "support/scratch.hpp"

namespace {

struct LinkBench {
  support::Scratch scratch;
  std::string endpoint = "ipc://" + scratch.path("link");
  zmq::context_t clients;

  void listen(const tumult::World& world) const {
    const tumult_link_options options{
        .size = sizeof(options), .flags = TUMULT_LINK_CONTROL, .endpoint = endpoint.c_str()};
    tumult::succeed(tumult_listen(world.raw(), &options));
  }
  zmq::socket_t subscribe(std::initializer_list<const char*> topics) {
    zmq::socket_t socket(clients, zmq::socket_type::sub);
    socket.set(zmq::sockopt::linger, 0);
    for (const char* topic : topics) socket.set(zmq::sockopt::subscribe, topic);
    socket.connect(endpoint + ".pub");
    return socket;
  }
};

void serve_until_readable(const tumult::World& world, zmq::socket_t& socket) {
  while ((socket.get(zmq::sockopt::events) & ZMQ_POLLIN) == 0) tumult_serve(world.raw(), 0.001);
}

/// Each request is a step of an empty world, under a new id, so that it is run and remembered.
template <class Serve>
void time_round_trips(benchmark::State& state, LinkBench& bench, Serve serve) {
  std::atomic<bool> over = false;
  std::thread server([&] {
    while (!over) serve();
  });
  zmq::socket_t client(bench.clients, zmq::socket_type::req);
  client.connect(bench.endpoint);
  zmq::message_t reply;
  auto ask = [&, id = 0]() mutable {
    client.send(zmq::buffer(
        tumult::join(R"({"jsonrpc":"2.0","method":"step","params":{"ticks":1},"id":)", std::to_string(++id), "}")));
    benchmark::DoNotOptimize(client.recv(reply));
  };
  ask();
  for ([[maybe_unused]] auto trip : state) ask();
  if (reply.to_string_view().find("error") != std::string::npos) state.SkipWithError("the step was refused");
  over = true;
  server.join();
}

void round_trip_to_a_world(benchmark::State& state) {
  LinkBench bench;
  const tumult::World world({.text = "{}"});
  bench.listen(world);
  time_round_trips(state, bench, [&] { tumult_serve(world.raw(), 0.05); });
}

void round_trip_to_an_echo(benchmark::State& state) {
  LinkBench bench;
  zmq::context_t context;
  zmq::socket_t echo(context, zmq::socket_type::router);
  echo.set(zmq::sockopt::rcvtimeo, 50);
  echo.bind(bench.endpoint);
  zmq::message_t frame;
  time_round_trips(state, bench, [&] {
    if (echo.recv(frame)) echo.send(frame, frame.more() ? zmq::send_flags::sndmore : zmq::send_flags::none);
  });
}

constexpr std::size_t snapshot_rows = 100'000;

/// A few snapshots are always on their way, so that sending and receiving overlap.
template <class Publish>
void time_snapshots(benchmark::State& state, zmq::socket_t& subscriber, Publish publish) {
  constexpr int ahead = 4;
  std::vector<zmq::message_t> frames;
  const auto receive = [&] {
    frames.clear();
    benchmark::DoNotOptimize(zmq::recv_multipart(subscriber, std::back_inserter(frames)));
  };
  for (int count = 0; count < ahead; ++count) publish();
  for ([[maybe_unused]] auto snapshot : state) {
    publish();
    receive();
  }
  for (int count = 0; count < ahead; ++count) receive();
  state.SetBytesProcessed(state.iterations() * snapshot_rows * 4 * sizeof(float));
  if (frames.size() != 4 || frames[3].size() != snapshot_rows * sizeof(float))
    state.SkipWithError("a snapshot is wrong");
}

void snapshots_from_a_world(benchmark::State& state) {
  LinkBench bench;
  const tumult::World world(
      {.text = "plugins: {tables: {tables: {agents: {columns: {position: vec3, hunger: f32}}}}}"});
  world.call("world.spawn", tumult::join(R"({"table":"agents","count":)", std::to_string(snapshot_rows), "}"));
  bench.listen(world);
  zmq::socket_t subscriber = bench.subscribe({R"(watch{"columns":["agents.position","agents.hunger"],"every":"0s"})"});
  serve_until_readable(world, subscriber);
  zmq::multipart_t present_state(subscriber);
  time_snapshots(state, subscriber, [&] { world.step(); });
}

void snapshots_from_bare_sockets(benchmark::State& state) {
  LinkBench bench;
  zmq::context_t context;
  zmq::socket_t publisher(context, zmq::socket_type::xpub);
  publisher.set(zmq::sockopt::linger, 0);
  publisher.bind(bench.endpoint + ".pub");
  zmq::socket_t subscriber = bench.subscribe({"snapshot"});
  zmq::message_t subscription;
  benchmark::DoNotOptimize(publisher.recv(subscription));
  const std::vector<float> position(3 * snapshot_rows, 1);
  const std::vector<float> hunger(snapshot_rows, 1);
  const std::array frames{zmq::str_buffer("snapshot"), zmq::str_buffer("{}"), zmq::buffer(position),
                          zmq::buffer(hunger)};
  time_snapshots(state, subscriber, [&] { zmq::send_multipart(publisher, frames); });
}

/// Half an hour of the station, served every tick. The subscriber takes everything and reads nothing; until it has
/// been stuck for a second it costs what a healthy one does, so the timing starts after that.
void station_while_listening(benchmark::State& state, bool stalled) {
  LinkBench bench;
  const tumult::World world({.scenario = "station/combat"});
  const std::string start(world.save());
  bench.listen(world);
  const auto play = [&] {
    world.load(start);
    while (world.time() < 1800) {
      world.step();
      tumult_serve(world.raw(), 0);
    }
  };
  zmq::socket_t subscriber;
  if (stalled) {
    subscriber = bench.subscribe({"", "snapshot"});
    serve_until_readable(world, subscriber);
    zmq::socket_t client(bench.clients, zmq::socket_type::req);
    client.connect(bench.endpoint);
    for (bool cut_off = false; !cut_off;) {
      client.send(zmq::str_buffer(R"({"method":"link.status"})"));
      play();
      serve_until_readable(world, client);
      cut_off = tumult::Document(zmq::multipart_t(client).popstr())["result"]["dropped_subscribers"].number() > 0;
    }
  }
  for ([[maybe_unused]] auto round : state) play();
}

BENCHMARK(round_trip_to_a_world)->Name("roundtrip/tumult")->UseRealTime();
BENCHMARK(round_trip_to_an_echo)->Name("roundtrip/echo")->UseRealTime();
BENCHMARK(snapshots_from_a_world)->Name("snapshot/tumult")->UseRealTime();
BENCHMARK(snapshots_from_bare_sockets)->Name("snapshot/pubsub")->UseRealTime();
BENCHMARK_CAPTURE(station_while_listening, stalled, true)->Name("stalled/tumult")->UseRealTime()->Iterations(20);
BENCHMARK_CAPTURE(station_while_listening, none, false)->Name("stalled/none")->UseRealTime()->Iterations(20);

}  // namespace
