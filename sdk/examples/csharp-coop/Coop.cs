// A co-op shooter in C#. The game moves the four players, shoots for them and answers the enemies' leaves. Tumult directs the
// round and runs the enemies. ../cpp-coop is the same game in C++. Run it as:
//   dotnet run --property:RestoreAdditionalProjectSources=FOLDER-OF-THE-PACKAGE -- ../coop.yaml [SECONDS]
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Tumult;

try
{
    using World world = World.FromFile(args.Length > 0 ? args[0] : "coop.yaml");
    new Coop(world).Play(args.Length > 1 ? int.Parse(args[1]) : 600);
    return 0;
}
catch (TumultException error)
{
    Console.Error.WriteLine(error.Message);
    return error.RunFailed ? 1 : 2;
}

sealed class Coop
{
    const int FramesASecond = 60;
    const int SearchFrames = 20 * FramesASecond;
    const float Stride = 1.5f / FramesASecond, GunRange = 14, ShotDamage = 14, Reach = 2;
    static readonly string[] Rooms = { "Shops", "Court", "Stairs", "Landing", "Gallery", "Offices", "SafeRoom" };
    static readonly Symbol Enemy = Symbol.Of("enemy"), Open = Symbol.Of("open");
    static readonly Symbol Strike = Symbol.Of("Strike"), ClearShot = Symbol.Of("ClearShot");
    static readonly Symbol Success = Symbol.Of("success"), Failure = Symbol.Of("failure");

    sealed record Player(Id Id)
    {
        public Queue<Vector3> Path { get; } = new();
        public float Aim { get; set; }
    }

    readonly World world;
    readonly Table agents;
    readonly Column<Vector3> position;
    readonly Column<Vector2> facing;
    readonly Column<Symbol> team, leaf, state, answer;
    readonly Column<float> skill, health, windup;
    readonly Column<bool> down;
    readonly Column<Id> asker, target;
    readonly Column<long> since;
    readonly Player[] players;
    readonly char[] json = new char[128];
    int nextRoom, searchLeft;

    public Coop(World world)
    {
        this.world = world;
        agents = world.Table("agents");
        position = agents.Column<Vector3>("position");
        facing = agents.Column<Vector2>("facing");
        team = agents.Column<Symbol>("team");
        skill = agents.Column<float>("skill");
        health = agents.Column<float>("health");
        down = agents.Column<bool>("down");
        Table intents = world.Table("intents");
        asker = intents.Column<Id>("agent");
        target = intents.Column<Id>("target");
        leaf = intents.Column<Symbol>("leaf");
        state = intents.Column<Symbol>("state");
        answer = intents.Column<Symbol>("answer");
        since = intents.Column<long>("since");
        windup = intents.Column<float>("windup");
        players = agents.Ids.ToArray().Select(id => new Player(id)).ToArray();  // No enemy has come yet.
    }

    public void Play(int seconds)
    {
        foreach (string topic in new[] { "event.start", "tables.say", "fault" }) world.Subscribe(topic);
        for (int frame = 0; frame < seconds * FramesASecond && world.Ended == null; frame++)
        {
            LeadParty();
            MovePlayers();
            if (frame % (FramesASecond / 2) == 0) Shoot();
            AnswerLeaves();
            world.Advance(1.0 / FramesASecond);
            while (world.TryRead(out ValueView record))
            {
                Console.WriteLine($"{frame / FramesASecond,4} s  {record[record["topic"].Is("event.start") ? "event" : "text"]}");
            }
        }
        Console.WriteLine(world.Ended ?? "Time is up");
        foreach (Value outcome in world.Command("outcomes").Items) Console.WriteLine($"{outcome.Key}: {outcome.Text}");
    }

    // When all have arrived and searched the room, each finds a path to the next.
    void LeadParty()
    {
        if (nextRoom == Rooms.Length || Array.Exists(players, player => player.Path.Count > 0) || searchLeft-- > 0) return;
        foreach (Player player in players)
        {
            Vector3 at = position.Read()[agents.RowOf(player.Id)];
            string request = FormattableString.Invariant($"{{\"from\": [{at.X}, {at.Y}, {at.Z}], \"to\": \"{Rooms[nextRoom]}\"}}");
            ValueView points = world.Call("navmesh.path", request)["points"];
            for (int index = 0; index < points.Count; index++) player.Path.Enqueue(points[index].Vector);
        }
        nextRoom++;
        searchLeft = SearchFrames;
    }

    void MovePlayers()
    {
        foreach (Player player in players)
        {
            int row = agents.RowOf(player.Id);
            if (down.Read()[row] || !player.Path.TryPeek(out Vector3 corner)) continue;
            ref Vector3 at = ref position.Write()[row];
            Vector3 way = corner - at;
            float left = way.Length(), level = new Vector2(way.X, way.Y).Length();
            if (level > Stride) facing.Write()[row] = new Vector2(way.X / level, way.Y / level);
            at = left <= Stride ? player.Path.Dequeue() : at + way * (Stride / left);
        }
        position.Commit();
        facing.Commit();
    }

    // A player of skill 0.25 hits with every fourth shot.
    void Shoot()
    {
        foreach (Player player in players)
        {
            int row = agents.RowOf(player.Id);
            int mark = down.Read()[row] ? -1 : NearestEnemyInSight(row);
            if (mark < 0 || (player.Aim += skill.Read()[row]) < 1) continue;
            player.Aim--;
            health.Write()[mark] -= ShotDamage;
            health.Commit();
        }
    }

    int NearestEnemyInSight(int from)
    {
        (int nearest, float least) = (-1, GunRange);
        for (int row = 0; row < agents.Rows; row++)
        {
            if (team.Read()[row] == Enemy && Gap(from, row) < least && InSight(from, row)) (nearest, least) = (row, Gap(from, row));
        }
        return nearest;
    }

    // A real game would play an animation during the windup, and test its own hitboxes at the end.
    void AnswerLeaves()
    {
        for (int row = 0; row < answer.Table.Rows; row++)
        {
            Symbol asked = leaf.Read()[row];
            int enemy = agents.RowOf(asker.Read()[row]), prey = agents.RowOf(target.Read()[row]);
            bool wanted = state.Read()[row] == Open && enemy >= 0 && prey >= 0;
            if (wanted && asked != ClearShot && world.Tick - since.Read()[row] < windup.Read()[row] * FramesASecond) continue;
            bool hit = wanted && (asked == Strike ? Gap(enemy, prey) < Reach : InSight(enemy, prey));
            answer.Write()[row] = hit ? Success : Failure;
        }
        answer.Commit();
    }

    float Gap(int from, int to) => Vector3.Distance(position.Read()[from], position.Read()[to]);

    bool InSight(int from, int to)
    {
        json.AsSpan().TryWrite($"{{\"from\": {agents.Ids[from].Value}, \"to\": {agents.Ids[to].Value}}}", out int length);
        return world.Call("coop.sight", json.AsSpan(0, length))["clear"].Flag;
    }
}
