// Runs rounds of commands through the .NET library, for connections.py. The argument is the scenario.
//
// A line "METHOD PARAMETERS" adds a command to the round. The line "once" runs the round, and "time" repeats it as
// connections.py does. Either then prints the nanoseconds that a round took, and begins a new round.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using Tumult;

using World world = World.FromFile(args[0]);
var round = new List<string[]>();

double Run()
{
    long start = Stopwatch.GetTimestamp();
    foreach (string[] command in round) world.Call(command[0], command[1]);
    return (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
}

double Median()
{
    Run();
    var times = new List<double>();
    for (var watch = Stopwatch.StartNew(); times.Count < 5 || watch.Elapsed.TotalSeconds < 0.3;) times.Add(Run());
    times.Sort();
    return times[times.Count / 2];
}

while (Console.ReadLine() is string line)
{
    if (line is "once" or "time")
    {
        Console.WriteLine((long)(line == "once" ? Run() : Median()));
        round.Clear();
    }
    else
    {
        round.Add(line.Split(' ', 2));
    }
}
