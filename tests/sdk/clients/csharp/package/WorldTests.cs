using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;
using Tumult;

static class WorldTests
{
    const string Content = @"
plugins:
  tables:
    tables:
      crew: {columns: {name: symbol, heat: 1, warming: 1}, rows: [{name: Zoë}]}
    rules:
      warm: {table: crew, do: [heat += warming, {say: '{name} is at {heat}'}]}
    commands:
      echo: {params: {x: number}, result: {twice: 2 * x, spot: 'vec(x, 2, 3)', who: first(crew), big: x > 1}}";

    sealed class Archive : Dictionary<string, string>, IContentFiles
    {
        public byte[]? Read(string path) => path.Contains("torn") ? throw new IOException("the archive is torn")
            : TryGetValue(path, out string? text) ? Encoding.UTF8.GetBytes(text) : null;

        public IEnumerable<string> List(string folder) => Keys.Where(path => path.StartsWith(folder));
    }

    public static void ThePackageBringsItsPluginsAndShippedContent()
    {
#if NET
        Expect.Equal(World.Version, typeof(World).Assembly.GetName().Version?.ToString(3));
#endif
        foreach (string scenario in new[] { "station/combat", "coop/run" })
        {
            using World world = World.FromFile(scenario);
            world.Step(100);
            Expect.Equal(world.Tick, 100);
        }
    }

    public static void ResultsAndRecordsAreReadWithNoGarbage()
    {
        using World world = World.FromText(Content);
        world.Subscribe("tables.say");
        Id zoe = world.Table("crew").Ids[0];
        Expect.NoGarbage(() =>
        {
            ValueView result = world.Call("echo", "{\"x\": 4}");
            Expect.True(result["twice"].Number == 8 && result["big"].Flag && result["who"].Id == zoe, "scalars are right");
            Expect.True(result["spot"].Vector == new Vector3(4, 2, 3) && result.Count == 4, "lists are right");
            Expect.True(result["none"]["deeper"][3].Kind == ValueKind.Null && result["none"].Is(""), "what is absent is null");
            world.Step();
            Expect.True(world.TryRead(out ValueView record) && record["topic"].Is("tables.say"), "the record comes");
            Expect.True(record["values"]["name"].Symbol == Symbol.Of("Zoë") && !world.TryRead(out _), "it comes once");
        });
    }

    public static void AViewThatOutlivesItsValueThrowsAndACopyLasts()
    {
        World world = World.FromText(Content);
        ValueView first = world.Call("echo", "{\"x\": 4}");
        Value copy = first.ToValue();
        ValueView second = world.Call("echo", "{\"x\": 5}");
        world.Table("crew").Spawn(1);
        Expect.Throws<InvalidOperationException>(() => first["twice"].ToString(), "ToValue");
        Expect.Equal(second["twice"].ToString(), "10");
        Column<float> heat = world.Column<float>("crew", "heat");
        world.Dispose();
        Expect.Throws<ObjectDisposedException>(() => second.ToValue(), "World");
        Expect.Throws<ObjectDisposedException>(() => heat.Read(), "World");
        Expect.Throws<ObjectDisposedException>(() => world.Step(), "");
        Expect.Equal(copy["twice"].Number, 8);
    }

    public static void RollingBackThroughABufferRepeatsTheRunWithNoGarbage()
    {
        using World world = World.FromText(Content);
        Expect.True(!world.TrySave(Span<byte>.Empty, out int length) && length > 0, "an empty buffer is told the length");
        var buffer = new byte[length];
        Expect.NoGarbage(() =>
        {
            Expect.True(world.TrySave(buffer, out int used), "that length is enough");
            world.Step(5);
            world.Load(buffer.AsSpan(0, used));
        });
        Expect.Equal(world.Tick, 0);
        world.Step(5);
        world.SaveFile("später.save");
        string later = world.Hash();
        Expect.Throws<TumultException>(() => world.Load(buffer.AsSpan(0, length / 2)), "");
        world.Load(buffer);
        world.LoadFile("später.save");
        Expect.Equal(world.Hash(), later);
    }

    public static void ColumnsFollowAReloadOfContentFromTheGamesArchive()
    {
        var archive = new Archive { ["/pak/game.yaml"] = "include: [empty.yaml, crew.yaml]", ["/pak/empty.yaml"] = "", ["/pak/crew.yaml"] = Content };
        using World world = World.Create(new WorldOptions { Scenario = "/pak/game.yaml", Files = archive });
        Column<float> heat = world.Column<float>("crew", "heat");
        FloatColumn copied = world.Column("crew", "heat");
        world.Step(2);
        archive["/pak/crew.yaml"] = "plugins: {tables: 7}";
        Expect.Throws<TumultException>(world.Reload, "crew.yaml:1");
        archive["/pak/crew.yaml"] = Content.Replace("warming: 1", "warming: 10");
        world.Reload();
        world.Step();
        Expect.Cells(heat.Read(), 13);
        Expect.Equal(copied.Length, 1);
        archive["/pak/game.yaml"] = "include: torn.yaml";
        Expect.True(Expect.Throws<TumultException>(world.Reload, "torn.yaml").InnerException is IOException, "the cause is kept");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ReadOnlySpan<float> CellsOfAForgottenWorld() => World.FromText(Content).Column<float>("crew", "heat").Read();

    public static void AWorldThatIsNeverDisposedOutlastsItsCallsAndItsSpans()
    {
        ReadOnlySpan<float> cells = CellsOfAForgottenWorld();
        using var done = new ManualResetEventSlim();
        var collector = new Thread(() =>
        {
            while (!done.Wait(1))
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        });
        collector.Start();
        try
        {
            string[] crowd = { "plugins.tables.tables.crew.rows=[{name: Zoë, count: 5000}]" };
            for (int round = 0; round < 5; round++)
            {
                World.FromText(Content, crowd).Step(20);
                Expect.Equal(World.FromText(Content, crowd).Command("world.read", "{\"table\": \"crew\"}")["ids"].Items.Count, 5000);
                Expect.True(World.FromText(Content, crowd).Save().Length > 5000, "the save is whole");
            }
        }
        finally
        {
            done.Set();
            collector.Join();
        }
        Expect.Cells(cells, 1);
    }

    /// <summary>IL2CPP cannot call anything else from native code.</summary>
    public static void EveryCallbackIsAStaticMethodMarkedForIl2cpp()
    {
        Delegate[] callbacks = typeof(World).Assembly.GetTypes()
            .SelectMany(type => type.GetFields(BindingFlags.Static | BindingFlags.NonPublic))
            .Where(field => field.FieldType.Name == "Callback`1")
            .Select(field => (Delegate)field.FieldType.GetProperty("Method")!.GetValue(field.GetValue(null))!).ToArray();
        Expect.True(callbacks.Length > 20, "they are found");
        foreach (Delegate callback in callbacks)
        {
            CustomAttributeData? mark = callback.Method.CustomAttributes.FirstOrDefault(each => each.AttributeType.Name == "MonoPInvokeCallbackAttribute");
            Expect.True(callback.Method.IsStatic && !callback.Method.DeclaringType!.IsGenericType, $"{callback.Method} is static");
            Expect.Equal(mark?.ConstructorArguments[0].Value, callback.GetType());
        }
    }

    public static void ThreeHundredEnemiesFightWithNoGarbage()
    {
        using var horde = new Horde();
        horde.World.Subscribe("fault");
        Expect.NoGarbage(horde.Frame, warmUp: 600, times: 1800);
        Expect.True(horde.Kills > 10 && horde.Reloads > 100 && horde.DamageTaken > 1000, "there was a fight");
        Expect.True(!horde.World.TryRead(out _), "content had no fault");
    }
}
