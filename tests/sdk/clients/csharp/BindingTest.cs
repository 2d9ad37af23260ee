// What the example game does not use of the C# binding.
using System;
using Tumult;

static class BindingTest
{
    static void Expect(bool holds, string claim)
    {
        if (!holds) throw new Exception("it is not true that " + claim);
    }

    static string Refusal(Action action)
    {
        try { action(); }
        catch (TumultException error) { return error.Message; }
        return "";
    }

    static void Main()
    {
        const string scenario = "plugins: {tables: {tables: {crew: {columns: {name: symbol, heat: 1}, rows: [{name: 蜘蛛}, {name: Zoë}]}}," +
                                " rules: {warm: {table: crew, do: heat += dt}}}}";
        using (World world = World.FromText(scenario, new[] { "tick=500ms" }))
        {
            FloatColumn heat = world.Column("crew", "heat");
            heat.Write(new[] { 10f, 20f });
            world.Step(3);
            var cells = new float[heat.Length];
            heat.Read(cells);
            Expect(cells[0] == 11.5f && cells[1] == 21.5f, "a column is written and read in place");

            Value names = world.Command("world.read", "{\"table\": \"crew\", \"ids\": [\"蜘蛛\"]}")["columns"]["name"];
            Expect(names.Items[0].Text == "蜘蛛", "text survives in both directions");
            Expect(Refusal(() => world.Command("stp")).Contains("did you mean `step`"), "a refusal gives its reason");
            Expect(Refusal(() => world.Column("crew", "name")).Contains("does not hold f32"), "a column's type is checked");
            Expect(Refusal(() => world.Listen("nonsense")) != "", "a bad endpoint is refused");
            world.Listen("ipc://link");
            world.Serve();
            Expect(world.Command("describe")["publisher"].Text.StartsWith("ipc://"), "monitors can attach");
            Expect(world.Ended == null, "the scenario goes on");
        }
        Expect(Refusal(() => World.FromText("tik: 1s")).Contains("1:1: error"), "bad content is named by its place");
        Console.WriteLine("passed");
    }
}
