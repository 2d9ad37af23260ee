using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;
using Tumult;

static class NodeTests
{
    static World Start(GamePlugin plugin, string leaves, string tree, int agents = 2, int threads = 1) => World.Create(new WorldOptions
    {
        Plugin = plugin,
        Threads = threads,
        CheckAccess = threads == 1 && agents == 3,
        Text = $@"
plugins:
  tables: {{tables: {{agents: {{columns: {{wins: 0, rank: i32, armed: true}}, rows: [{{tree: T, rank: index, count: {agents}}}]}}}}}}
  trees:
    host_leaves: {{{leaves}}}
    xml: <root BTCPP_format='4'><BehaviorTree ID='T'>{tree}</BehaviorTree></root>",
    });

    static ReadOnlySpan<float> Wins(World world) => world.Column<float>("agents", "wins").Read();

    static World OddOnesWin(int agents, int threads)
    {
        var plugin = new GamePlugin();
        ColumnKey<int> rank = plugin.Reads<int>("agents", "rank");
        plugin.Condition("IsOdd", (call, batch, answers) =>
        {
            for (int i = 0; i < batch.Count; i++) answers[i] = call.Read(rank)[call.RowOf(rank, batch.Id(i))] % 2 == 1;
        });
        return Start(plugin, "IsOdd: {kind: condition}", "<IsOdd _onSuccess='wins += 1'/>", agents, threads);
    }

    public static void AConditionIsAnsweredWithinTheTickOnAnyNumberOfThreads()
    {
        using World small = OddOnesWin(3, 1), alone = OddOnesWin(20000, 1), shared = OddOnesWin(20000, 4);
        using World fork = shared.Fork();
        var beside = new Thread(() => fork.Step(5));
        beside.Start();
        foreach (World world in new[] { shared, small, alone }) world.Step(5);
        beside.Join();
        Expect.Equal(fork.Hash(), alone.Hash());
        Expect.Cells(Wins(small), 0, 5, 0);
        Expect.Equal(Wins(shared).ToArray().Sum(), 50000);
        Expect.Equal(shared.Hash(), alone.Hash());
        Expect.NoGarbage(() => shared.Step(), warmUp: 1, times: 3);
    }

    public static void AForkAsksAboutItsOwnRowsAndOutlivesTheOriginal()
    {
        World original = OddOnesWin(2, 1);
        using World fork = original.Fork();
        fork.Command("world.write", "{\"table\": \"agents\", \"columns\": {\"rank\": [1, 2]}}");
        original.Step();
        Expect.Cells(Wins(original), 0, 1);
        original.Dispose();
        GC.Collect();
        fork.Reload();
        fork.Step();
        Expect.Cells(Wins(fork), 1, 0);
    }

    public static void PortsOfEveryTypeGoBothWaysAndAReplayNeedsNoGame()
    {
        const string ports = "Look: {ports: {n: number, lasts: duration, yes: bool, word: text, who: id, at: vec3, " +
            "n2: {type: number, output: true}, yes2: {type: bool, output: true}, word2: {type: text, output: true}, " +
            "who2: {type: id, output: true}, at2: {type: vec3, output: true}}}";
        GamePlugin plugin = new GamePlugin().Action("Look", (call, batch, answers) =>
        {
            for (int i = 0; i < batch.Count; i++)
            {
                batch.Port("n2").Set(i, (float)(batch.Port("n").Number(i) + batch.Port("lasts").Number(i)));
                batch.Port("yes2").Set(i, batch.Port("yes").Flag(i));
                batch.Port("word2").Set(i, call.Intern($"{call.TextOf(batch.Port("word").Text(i))} {call.Tick}"));
                batch.Port("who2").Set(i, batch.Port("who").Id(i));
                batch.Port("at2").Set(i, batch.Port("at").Vector(i) + Vector3.UnitY);
            }
            answers.Fill(Status.Success);
        });
        using (World world = Start(plugin, ports, "<Sequence><Script code='me := self'/><Look n='{rank}' lasts='1min' yes='{armed}' " +
            "word='süß' who='{me}' at='{position}' n2='{n}' yes2='{yes}' word2='{word}' who2='{who}' at2='{at}'/></Sequence>"))
        {
            world.Record("ports.jsonl");
            world.Step(2);
            Table agents = world.Table("agents");
            Expect.Cells(agents.Column<float>("n").Read(), 60, 61);
            Expect.Cells(agents.Column<bool>("yes").Read(), true, true);
            Expect.Equal(world.TextOf(agents.Column<Symbol>("word").Read()[1]), "süß 1");
            Expect.Cells(agents.Column<Id>("who").Read(), agents.Ids.ToArray());
            Expect.Cells(agents.Column<Vector3>("at").Read(), Vector3.UnitY, Vector3.UnitY);
        }
        Expect.Replays("ports.jsonl");
    }

    public static void ARunningActionKeepsItsMemoryThroughASaveAndIsHaltedWhenItsAgentGoes()
    {
        var halted = new List<(Id, int)>();
        ActionMethod count = (call, batch, answers) =>
        {
            for (int i = 0; i < batch.Count; i++) answers[i] = ++batch.Memory<int>(i) < 4 ? Status.Running : Status.Success;
        };
        GamePlugin plugin = new GamePlugin().Action("Count", count, count, (call, batch) => halted.Add((batch.Id(0), batch.Memory<int>(0))), memory: 4);
        using World world = Start(plugin, "Count: {memory: 4}", "<Count _onSuccess='wins += 1'/>");
        world.Step(2);
        byte[] save = world.Save();
        world.Step();
        world.Load(save);
        Id first = world.Table("agents").Ids[0];
        world.Table("agents").Remove(first);
        Expect.Items(halted, (first, 2));
        world.Step();
        Expect.Cells(Wins(world), 0);
        world.Step();
        Expect.Cells(Wins(world), 1);
    }

    public static void AControlNodeChoosesChildrenAndHearsHowTheyEnd()
    {
        var heard = new List<string>();
        GamePlugin plugin = new GamePlugin().Control("Backwards",
            (call, batch, children) => children[0] = call.Tick == 0 ? Child.Wait : (Child)(1 - batch.Memory<int>(0)),
            (call, batch, child, results) =>
            {
                heard.Add($"{batch.Children[child]} {results[0]}");
                if (batch.Memory<int>(0)++ == 0) results[0] = Status.Running;
            },
            memory: 4);
        using (World world = Start(plugin, "Backwards: {kind: control}",
            "<Backwards _onSuccess='wins += 1'><AlwaysSuccess name='A'/><AlwaysFailure name='B'/></Backwards>", agents: 1))
        {
            world.Record("control.jsonl");
            world.Step(3);
            Expect.Items(heard, "B Failure", "A Success");
            Expect.Cells(Wins(world), 1);
        }
        Expect.Replays("control.jsonl");
    }

    public static void AnExceptionFailsTheRunWithItsCauseAndALoadMendsIt()
    {
        bool broken = true;
        GamePlugin plugin = new GamePlugin().Condition("Ask", (call, batch, answers) => answers.Fill(broken ? throw new FormatException("no ammo table") : true));
        using World world = Start(plugin, "Ask: {kind: condition}", "<Ask _onSuccess='wins += 1'/>");
        byte[] save = world.Save();
        TumultException error = Expect.Throws<TumultException>(() => world.Step(), "no ammo table");
        Expect.True(error.RunFailed && error.InnerException is FormatException, "the cause is kept");
        broken = false;
        world.Load(save);
        world.Step();
        Expect.Cells(Wins(world), 1, 1);
    }

    public static void EachUsualMistakeInAMethodIsNamed()
    {
        World? world = null;
        void Fails(ActionMethod method, string part)
        {
            using (world = Start(new GamePlugin().Action("Do", method), "Do: {ports: {n: number, k: number}}", "<Do n='{wins}' k='1'/>"))
            {
                Expect.Throws<TumultException>(() => world.Step(), part);
            }
        }
        Fails((call, batch, answers) => batch.Port("m"), "`Do` has no port `m`; it has [n, k]");
        Fails((call, batch, answers) => batch.Port("n").Id(0), "`agents.wins` holds f32");
        Fails((call, batch, answers) => batch.Port("k").Set(0, 1f), "literal");
        Fails((call, batch, answers) => batch.Port("n").Number(2), nameof(IndexOutOfRangeException));
        Fails((call, batch, answers) => batch.Memory<long>(0) = 1, "memory: 8");
        Fails((call, batch, answers) => call.Read(new GamePlugin().Reads<float>("agents", "wins")), "did not have that column");
        Fails((call, batch, answers) => world!.Table("agents").Spawn(1), "callback");
        Fails((call, batch, answers) => world!.Step(), "callback");

        var plugin = new GamePlugin();
        plugin.Reads<float>("agents", "wnis");
        Expect.Throws<TumultException>(() => Start(plugin, "", "<AlwaysSuccess/>"), "wnis");
        plugin.Condition("A", (call, batch, answers) => { });
        Expect.Throws<ArgumentException>(() => plugin.Action("A", (call, batch, answers) => { }), "already");
    }

    public static void AnAnswerThatIsLeftOutIsAFaultForThatAgentAlone()
    {
        GamePlugin plugin = new GamePlugin().Action("Do", (call, batch, answers) => answers[batch.Rows.IndexOf(1)] = Status.Success);
        using World world = Start(plugin, "Do: {}", "<Do _onSuccess='wins += 1'/>");
        world.Subscribe("fault");
        world.Step();
        Expect.Cells(Wins(world), 0, 1);
        Expect.True(world.TryRead(out _), "there is a fault");
    }

    public static void AWorldThatIsDisposedInsideItsOwnCallEndsAfterIt()
    {
        World? world = null;
        world = Start(new GamePlugin().Condition("Ask", (call, batch, answers) => world!.Dispose()), "Ask: {kind: condition}", "<Ask/>");
        world.Step(3);
        Expect.Throws<ObjectDisposedException>(() => world.Step(), "");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference PlayAndDispose(string tree)
    {
        var game = new List<int>();
        try { Start(new GamePlugin().Condition("Ask", (call, batch, answers) => game.Clear()), "Ask: {kind: condition}", tree).Dispose(); }
        catch (TumultException) { game.Clear(); }
        return new WeakReference(game);
    }

    public static void AWorldThatHasEndedOrNeverBegunLetsGoOfTheGame()
    {
        // Mono scans stacks conservatively, so the references are made on a thread that then ends.
        var games = new List<WeakReference>();
        var thread = new Thread(() => games.AddRange(new[] { "<Ask/>", "<Aks/>" }.Select(PlayAndDispose)));
        thread.Start();
        thread.Join();
        GC.Collect();
        Expect.Items(games.Select(game => game.IsAlive), false, false);
    }
}
