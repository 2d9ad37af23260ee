using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Tumult;

static class TableTests
{
    const string Content = @"
plugins:
  tables:
    tables:
      things:
        columns: {name: symbol, flag: bool, u8: u8, u16: u16, u32: u32, u64: u64, i32: i32, i64: i64, f32: f32, f64: f64,
                  friend: id of things, spot: vec3, way: vec2}
        rows: [{name: 蜘蛛}, {name: Zoë}]
    archetypes:
      'The ""big"" one\': {table: things, set: {u8: 7}}";

    struct EngineVector
    {
        public float x, y, z;
    }

    static void RoundTrip<T>(World world, string name, T first, T second, string asJson) where T : unmanaged
    {
        Column<T> column = world.Column<T>("things", name);
        column.Write()[0] = first;
        column.Write()[1] = second;
        column.Commit();
        world.Load(world.Save());
        Expect.Cells(column.Read(), first, second);
        Value cell = world.Command("world.read", "{\"table\": \"things\"}")["columns"][name].Items[1];
        Expect.Equal(cell.Kind == ValueKind.List ? string.Join(" ", cell.Items.Select(lane => lane.Text)) : cell.Text, asJson);
    }

    public static void EveryColumnTypeIsASpanThatTheWorldAgreesWith()
    {
        using World world = World.FromText(Content);
        Id friend = world.Table("things").Ids[0];
        RoundTrip(world, "flag", false, true, "true");
        RoundTrip<byte>(world, "u8", 1, 255, "255");
        RoundTrip<ushort>(world, "u16", 1, 65535, "65535");
        RoundTrip<uint>(world, "u32", 1, uint.MaxValue, "4294967295");
        RoundTrip<ulong>(world, "u64", 1, ulong.MaxValue, "18446744073709551615");
        RoundTrip(world, "i32", 1, int.MinValue, "-2147483648");
        RoundTrip(world, "i64", 1, long.MinValue, "-9223372036854775808");
        RoundTrip(world, "f32", 1, 0.5f, "0.5");
        RoundTrip(world, "f64", 1, 0.1, "0.1");
        RoundTrip(world, "name", Symbol.Of("蜘蛛"), world.Intern("Åsa 🙂"), "Åsa 🙂");
        RoundTrip(world, "friend", Id.None, friend, friend.ToString());
        RoundTrip(world, "way", Vector2.One, new Vector2(1, 2), "1 2");
        RoundTrip(world, "spot", Vector3.One, new Vector3(1, 2, 3), "1 2 3");
        RoundTrip(world, "spot", default, new EngineVector { x = 4, y = 5, z = 6 }, "4 5 6");
        Expect.Cells(world.Column<float>("things", "spot").Read(), 0, 0, 0, 4, 5, 6);
    }

    public static void AColumnOfTheWrongTypeOrNameIsRefusedWithTheRightOne()
    {
        using World world = World.FromText(Content);
        Expect.Throws<TumultException>(() => world.Column<double>("things", "f32"), "`things.f32` holds f32 (Single), not Double");
        Expect.Throws<TumultException>(() => world.Column<ulong>("things", "friend"), "holds id");
        Expect.Throws<TumultException>(() => world.Column<Vector2>("things", "spot"), "holds 3 of f32");
        Expect.Throws<TumultException>(() => world.Column<(int, int, int)>("things", "spot"), "no column holds");
        Expect.Throws<TumultException>(() => world.Column<Status>("things", "u8"), "no column holds");
        Expect.Throws<TumultException>(() => world.Column<float>("things", "spto"), "`spot`");
        Expect.Throws<TumultException>(() => world.Table("thnigs"), "`things`");
        using World asking = World.FromText("plugins: {trees: {host_leaves: {Wave: {}}}}");
        Expect.Throws<TumultException>(() => asking.Column<Symbol>("intents", "leaf").Write(), "`intents.leaf` is read-only");
    }

    public static void ACellThatIsNoNumberIsReportedAndTheOthersStand()
    {
        using World world = World.FromText(Content);
        Column<float> column = world.Column<float>("things", "f32");
        new[] { float.NaN, 2 }.CopyTo(column.Write());
        Expect.True(!Expect.Throws<TumultException>(column.Commit, "f32").RunFailed, "the run goes on");
        Expect.Cells(column.Read(), 0, 2);
    }

    public static void SymbolsAreTheKernelsForAnyText()
    {
        using World world = World.FromText(Content);
        foreach (string text in new[] { "", "a", "蜘蛛 🙂", new string('é', 5000) })
        {
            Expect.Equal(Symbol.Of(text), world.Intern(text));
            Expect.Equal(world.TextOf(Symbol.Of(text)), text);
        }
    }

    public static void RowsThatComeAndGoInBatchesKeepTheirCellsAndReplay()
    {
        using (World world = World.FromText(Content))
        {
            world.Record("rows.jsonl");
            Table things = world.Table("things");
            Column<int> mark = things.Column<int>("i32");
            var marks = things.Ids.ToArray().ToDictionary(id => id, _ => 0);
            var gone = new List<Id>();
            var dice = new Random(1);
            for (int round = 0; round < 40; round++)
            {
                for (int row = things.Spawn(dice.Next(200)); row < things.Rows; row++) marks.Add(things.Ids[row], mark.Write()[row] = dice.Next());
                mark.Commit();
                Id[] doomed = marks.Keys.Where(_ => dice.Next(3) == 0).ToArray();
                things.Remove(doomed);
                foreach (Id id in doomed) marks.Remove(id);
                gone.AddRange(doomed);
                world.Step();
                Expect.Equal(things.Rows, marks.Count);
                Expect.True(marks.All(each => mark.Read()[things.RowOf(each.Key)] == each.Value), "each id finds its own row");
            }
            Expect.True(gone.Append(Id.None).All(id => things.RowOf(id) == -1), "an id that is gone finds no row");
        }
        Expect.Replays("rows.jsonl");
    }

    public static void AnArchetypeOfAnyNameIsSpawnedAndABadRemovalRemovesNothing()
    {
        using World world = World.FromText(Content);
        Table things = world.Table("things");
        Expect.Equal(things.Spawn(2, "The \"big\" one\\"), 2);
        Expect.Cells<byte>(things.Column<byte>("u8").Read(), 0, 0, 7, 7);
        Expect.Throws<TumultException>(() => things.Spawn(1, "Nobody"), "Nobody");
        Id last = things.Ids[3];
        things.Remove(last);
        Expect.Throws<TumultException>(() => things.Remove(new[] { things.Ids[0], last }), last.ToString());
        Expect.Equal(things.Rows, 3);
    }

    public static void SpawningAndRemovingMakeNoGarbage()
    {
        using World world = World.FromText(Content);
        Table things = world.Table("things");
        Expect.NoGarbage(() =>
        {
            int first = things.Spawn(500, "The \"big\" one\\");
            things.Remove(things.Ids[first..]);
        });
    }
}
