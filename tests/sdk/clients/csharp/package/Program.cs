// With no arguments, runs each public static method of each class whose name ends in Tests. A test framework would need a
// package feed, which the build does without.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;

static class Program
{
    static int Main(string[] words)
    {
        switch (words.FirstOrDefault())
        {
#if NET
            case "layout": Layout.Write(Console.Out); return 0;
#endif
            case "horde": TimeHorde(int.Parse(words[1]), int.Parse(words[2])); return 0;
            default: return RunTests(words.FirstOrDefault() ?? "");
        }
    }

    static int RunTests(string filter)
    {
        MethodInfo[] tests = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Where(test => test.Name.Contains(filter)).ToArray();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try { test.Invoke(null, null); }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{tests.Length - failed} of {tests.Length} tests passed");
        return failed == 0 && tests.Length > 0 ? 0 : 1;
    }

    /// <summary>As horde.cpp does.</summary>
    static void TimeHorde(int warmUp, int frames)
    {
        using var horde = new Horde();
        for (int frame = 0; frame < warmUp; frame++) horde.Frame();
        var watch = Stopwatch.StartNew();
        for (int frame = 0; frame < frames; frame++) horde.Frame();
        double microseconds = watch.Elapsed.TotalMilliseconds * 1000 / frames;
        Console.WriteLine(FormattableString.Invariant($"{horde.World.Hash()} {microseconds:F2} us a frame"));
    }
}

static class Expect
{
    public static void True(bool holds, string claim)
    {
        if (!holds) throw new Exception($"it is not true that {claim}");
    }

    public static void Equal<T>(T found, T expected) => True(Equals(found, expected), $"{found} is {expected}");

    public static void Cells<T>(ReadOnlySpan<T> found, params T[] expected) => Items(found.ToArray(), expected);

    public static void Items<T>(IEnumerable<T> found, params T[] expected)
        => True(found.SequenceEqual(expected), $"[{string.Join(", ", found)}] is [{string.Join(", ", expected)}]");

    public static T Throws<T>(Action action, string part) where T : Exception
    {
        try { action(); }
        catch (T error)
        {
            True(error.Message.Contains(part), $"\"{error.Message}\" contains \"{part}\"");
            return error;
        }
        throw new Exception($"nothing was thrown, not even \"{part}\"");
    }

    /// <summary>It may allocate while it warms up.</summary>
    public static void NoGarbage(Action action, int warmUp = 3, int times = 20)
    {
        for (int each = 0; each < warmUp; each++) action();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int each = 0; each < times; each++) action();
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
    }

    public static void Replays(string recording, Tumult.WorldOptions? options = null)
    {
        Tumult.Value replay = Tumult.World.Replay(recording, options);
        True(replay["ticks"].Number > 0 && replay["difference"].Kind == Tumult.ValueKind.Null, $"{recording} repeats");
    }
}
