// The game's functions, rays, paths, metrics and events.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Tumult;

static class AnswerTests
{
    static World Recording(string file, GamePlugin plugin, string content)
    {
        World world = World.Create(new WorldOptions { Text = content, Plugin = plugin, StopOnFault = true });
        world.Record(file);
        return world;
    }

    public static void FunctionsOfEveryTypeAnswerInBatchesAndAReplayNeedsNoGame()
    {
        const string content = @"
plugins:
  expressions:
    host_functions:
      wind: {result: number}
      weapon: {params: [id], result: text}
      lift: {params: [vec3, number], result: vec3}
      either: {params: [bool, text, id], result: id of crew}
  tables:
    tables:
      crew: {columns: {rank: 0, holds: symbol, at: vec3, friend: id of crew}, rows: [{rank: index, count: 3}]}
    rules:
      ask: {table: crew, do: 'holds = weapon(self); at = lift(at, wind() + rank); friend = either(rank > 0, holds, self)'}";
        int calls = 0;
        GamePlugin plugin = new GamePlugin()
            .Function<double>("wind", (call, speeds) => speeds.Fill(10))
            .Function<Id, Symbol>("weapon", (call, who, names) =>
            {
                calls++;
                names[..2].Fill(call.Intern("Äxt"));
            })
            .Function<Vector3, double, Vector3>("lift", (call, from, by, to) =>
            {
                for (int i = 0; i < to.Length; i++) to[i] = from[i] + Vector3.UnitZ * (float)by[i];
            })
            .Function<bool, Symbol, Id, Id>("either", (call, keen, holds, who, chosen) =>
            {
                for (int i = 0; i < who.Length; i++) chosen[i] = keen[i] && holds[i] == Symbol.Of("Äxt") ? who[i] : Id.None;
            }, target: "crew");
        using (World world = Recording("functions.jsonl", plugin, content))
        {
            Expect.NoGarbage(() => world.Step(), warmUp: 1, times: 1);
            Table crew = world.Table("crew");
            Expect.Equal(calls, 2);
            Expect.Items(crew.Column<Vector3>("at").Read().ToArray().Select(at => at.Z), 20, 22, 24);
            Expect.Cells(crew.Column<Id>("friend").Read(), Id.None, crew.Ids[1], Id.None);
        }
        Expect.Replays("functions.jsonl");
        Expect.Throws<ArgumentException>(() => plugin.Function<float>("f", (call, results) => { }), "double");
    }

    public static void RaysDecideWhoSeesAndAReplayNeedsNoGame()
    {
        const string content = @"
tick: 100ms
plugins:
  senses: {field_of_view: 360, sights: {Thief: {if: name == 'Thief'}}}
  tables:
    tables:
      agents: {columns: {seen: 0}, rows: [{name: Thief}, {position: [5, 0, 0]}, {position: [-5, 0, 0]}]}
    rules:
      note: {table: agents, do: seen = sees('Thief')}";
        GamePlugin plugin = new GamePlugin().Rays((call, from, to, clear) =>
        {
            for (int i = 0; i < from.Length; i++) clear[i] = from[i].X > 2 == to[i].X > 2;
        });
        using (World world = Recording("rays.jsonl", plugin, content))
        {
            world.Step(10);
            Expect.Cells(world.Column<float>("agents", "seen").Read(), 0, 0, 1);
        }
        Expect.Replays("rays.jsonl");
    }

    public static void WalkersFollowTheGamesPathHoweverLongAndAReplayNeedsNoGame()
    {
        const string content = @"
tick: 100ms
plugins:
  movement: {speed: 5}
  tables:
    tables:
      agents:
        columns: {goal: vec3, failed: false}
        rows: [{tree: Go, goal: [100, 0, 0]}, {tree: Go, goal: [-5, 0, 0]}]
  trees:
    xml: <root BTCPP_format='4'><BehaviorTree ID='Go'><GoTo target='{goal}' within='0.1' _onFailure='failed = true'/></BehaviorTree></root>";
        Vector3[] zigzag = Enumerable.Range(1, 100).Select(x => new Vector3(x, x % 2 * 2, 0)).ToArray();
        GamePlugin plugin = new GamePlugin().Paths(
            (call, from, to, paths) =>
            {
                for (int i = 0; i < from.Length; i++)
                {
                    if (to[i].X > 0) paths.Set(i, zigzag.AsSpan(Math.Min((int)from[i].X, 99)));
                }
            },
            (call, from, to, radii, clear) =>
            {
                for (int i = 0; i < from.Length; i++) clear[i] = Math.Abs(to[i].X - from[i].X) <= 1;
            });
        using (World world = Recording("paths.jsonl", plugin, content))
        {
            Column<Vector3> position = world.Column<Vector3>("agents", "position");
            while (position.Read()[0].X < 99.9f && world.Time < 100) world.Step();
            Expect.True(Math.Abs(world.Time - 100 * Math.Sqrt(5) / 5) < 3, $"{world.Time} s is the time that the zigzag takes");
            Expect.Cells(world.Column<bool>("agents", "failed").Read(), false, true);
        }
        Expect.Replays("paths.jsonl");
    }

    public static void TheDirectorMeasuresAndActsThroughTheGameAndAReplayDoesNotAskIt()
    {
        const string content = @"
plugins:
  director: {policy: greedy, first_decision: 10s, every: 10s, gap: 10s}
  events:
    Raid: {chaos: {Hostile: 4}, plugin: wave, with: {enemies: 4}, duration: 1min}
    Siege: {chaos: {Hostile: 12}, plugin: wave, with: {enemies: 12}}
  story: {beats: {Attack: {goal: {Hostile: 12}, lasts: 1h}}, stories: {Night: [Attack]}}";
        double enemies = 0;
        var ends = new List<(Symbol, double)>();
        GamePlugin plugin = new GamePlugin()
            .Metric("Hostile", (call, director) => enemies, scale: 4)
            .Event("wave",
                start: (call, wave) => (enemies += wave.Size * wave.Settings["enemies"].Number) > 0,
                canStart: (call, settings) => settings["enemies"].Number < 10,
                tick: (call, wave) => wave.Age < 5,
                end: (call, wave) => ends.Add((wave.Event, wave.Age)));
        using (World world = Recording("director.jsonl", plugin, content)) world.Step(300);
        Expect.Equal(enemies, 12);
        Expect.Items(ends, Enumerable.Repeat((Symbol.Of("Raid"), 5.0), 3).ToArray());
        Expect.Replays("director.jsonl", new WorldOptions { Plugin = plugin });
        Expect.Equal((enemies, ends.Count), (12, 3));
    }
}
