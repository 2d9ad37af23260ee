// A game loop in C# that a director steers: twenty minutes at sixty frames a second, with a save half way.
// Build it with ../../clients/csharp/Tumult.cs, and run it as: Game.exe game.yaml
using System;
using Tumult;

static class Game
{
    const int FramesASecond = 60;
    const int Frames = 20 * 60 * FramesASecond;

    // The game's own rules. They need not match what the director was told: it learns.
    static int EnemiesAfter(string happening, int enemies)
    {
        if (happening == "Scouts") return enemies + 3;
        if (happening == "Raiders") return enemies + 5;
        return Math.Max(enemies - 4, 0);
    }

    static void Play(World world)
    {
        int enemies = 0;
        world.Subscribe("event.start");
        for (int frame = 0; frame < Frames; frame++)
        {
            if (frame % (90 * FramesASecond) == 0 && enemies > 0) enemies--;  // The player wins a fight.
            if (frame == Frames / 2) world.Load(world.Save());

            if (frame % FramesASecond == 0)
            {
                world.Command("director.measure", "{\"chaos\": {\"Hostile\": " + 10 * enemies + "}}");
            }
            world.Advance(1.0 / FramesASecond);

            while (world.TryPoll(out Value record))
            {
                enemies = EnemiesAfter(record["event"].Text, enemies);
                Console.WriteLine("{0,5} s  {1,-14}  {2} enemies", record["time"].Text, record["event"].Text, enemies);
            }
        }
    }

    static int Main(string[] words)
    {
        try
        {
            using (World world = World.FromFile(words.Length > 0 ? words[0] : "game.yaml")) Play(world);
            return 0;
        }
        catch (TumultException error)
        {
            Console.Error.WriteLine(error.Message);
            return error.RunFailed ? 1 : 2;
        }
    }
}
