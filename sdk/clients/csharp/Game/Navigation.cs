// The game's rays and paths, in place of a map or a navigation mesh. services/navigation.h gives the rules.
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using AOT;

namespace Tumult
{
    /// <summary>Says whether those who stand at each pair of positions can see each other. The answers start as false.</summary>
    public delegate void RaysMethod(Call call, ReadOnlySpan<Vector3> from, ReadOnlySpan<Vector3> to, Span<bool> clear);

    /// <summary>Finds a way between each pair of positions. One that is not set has no way.</summary>
    public delegate void PathsMethod(Call call, ReadOnlySpan<Vector3> from, ReadOnlySpan<Vector3> to, PathBatch paths);

    /// <summary>Says whether a body of each radius can walk straight between two positions. The answers start as false.</summary>
    public delegate void StraightMethod(Call call, ReadOnlySpan<Vector3> from, ReadOnlySpan<Vector3> to, ReadOnlySpan<float> radii, Span<bool> clear);

    /// <summary>Where the game puts the paths that it finds.</summary>
    public readonly ref struct PathBatch
    {
        readonly ReadOnlySpan<Vector3> starts;
        readonly Span<Vector3> kept;
        readonly Span<Native.tumult_path> answers;

        internal PathBatch(ReadOnlySpan<Vector3> starts, Span<Vector3> kept, Span<Native.tumult_path> answers)
        {
            this.starts = starts;
            this.kept = kept;
            this.answers = answers;
            kept.Clear();
            answers.Fill(new Native.tumult_path { length = -1 });
        }

        /// <summary>Gives one path's corners: the goal included, and the start not.</summary>
        /// <remarks>Bit i of `links` says that the leg to waypoint i leaves the ground, as a jump or a ladder does.</remarks>
        public void Set(int index, ReadOnlySpan<Vector3> waypoints, ulong links = 0)
        {
            if (waypoints.IsEmpty) throw new ArgumentException("a path has at least its goal", nameof(waypoints));
            float length = Vector3.Distance(starts[index], waypoints[0]);
            for (int leg = 1; leg < waypoints.Length; leg++) length += Vector3.Distance(waypoints[leg - 1], waypoints[leg]);
            answers[index] = new Native.tumult_path { length = length, waypoints = (uint)waypoints.Length, links = links };
            // The caller keeps the first few, and asks again when it has walked them.
            int most = kept.Length / answers.Length;
            waypoints[..Math.Min(most, waypoints.Length)].CopyTo(kept.Slice(index * most, most));
        }
    }

    public sealed partial class GamePlugin
    {
        internal GameNavigation? Navigation { get; private set; }

        /// <summary>Answers lines of sight. Without this, and with Paths, every line is clear.</summary>
        public GamePlugin Rays(RaysMethod trace)
        {
            Navigation = new GameNavigation(trace, Navigation?.Paths, Navigation?.Straight);
            return this;
        }

        /// <summary>Answers paths. Without this, and with Rays, every path is a straight line.</summary>
        /// <remarks>`straight` keeps agents that steer round each other from cutting corners.</remarks>
        public GamePlugin Paths(PathsMethod find, StraightMethod? straight = null)
        {
            Navigation = new GameNavigation(Navigation?.Rays, find, straight);
            return this;
        }
    }

    sealed unsafe class GameNavigation
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate int SightFunction(IntPtr self, Native.tumult_call* call, void* from, void* to, ulong count, void* clear);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate int PathsFunction(IntPtr self, Native.tumult_call* call, void* from, void* to, ulong count, uint most, void* waypoints, void* answers);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate int StraightFunction(IntPtr self, Native.tumult_call* call, void* from, void* to, void* radii, ulong count, void* clear);

        static readonly Callback<SightFunction> OnSight = new(RunSight);
        static readonly Callback<PathsFunction> OnPaths = new(RunPaths);
        static readonly Callback<StraightFunction> OnStraight = new(RunStraight);

        public readonly RaysMethod? Rays;
        public readonly PathsMethod Paths;
        public readonly StraightMethod? Straight;

        public GameNavigation(RaysMethod? rays, PathsMethod? paths, StraightMethod? straight)
        {
            Rays = rays;
            Paths = paths ?? GoStraight;
            Straight = straight;
        }

        public void Provide(Setup setup, string name)
        {
            if (setup.Replaying) return;
            var functions = new Native.tumult_navigation
            {
                size = (uint)sizeof(Native.tumult_navigation),
                paths = OnPaths.Address,
                straight = OnStraight.If(Straight),
                sight = OnSight.If(Rays),
            };
            setup.Provide(Native.TUMULT_GAME_NAVIGATION, name, functions, Tuple.Create(setup, this));
        }

        static void GoStraight(Call call, ReadOnlySpan<Vector3> from, ReadOnlySpan<Vector3> to, PathBatch paths)
        {
            for (int index = 0; index < to.Length; index++) paths.Set(index, to.Slice(index, 1));
        }

        static Span<T> Cells<T>(void* cells, ulong count) => new Span<T>(cells, checked((int)count));

        static Span<bool> Cleared(void* cells, ulong count)
        {
            Cells<bool>(cells, count).Clear();
            return Cells<bool>(cells, count);
        }

        [MonoPInvokeCallback(typeof(SightFunction))]
        static int RunSight(IntPtr self, Native.tumult_call* call, void* from, void* to, ulong count, void* clear)
        {
            try
            {
                var (setup, game) = Callback.Target<Tuple<Setup, GameNavigation>>(self);
                game.Rays!(new Call(setup, call), Cells<Vector3>(from, count), Cells<Vector3>(to, count), Cleared(clear, count));
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }

        [MonoPInvokeCallback(typeof(PathsFunction))]
        static int RunPaths(IntPtr self, Native.tumult_call* call, void* from, void* to, ulong count, uint most, void* waypoints, void* answers)
        {
            try
            {
                var (setup, game) = Callback.Target<Tuple<Setup, GameNavigation>>(self);
                Span<Vector3> starts = Cells<Vector3>(from, count);
                var paths = new PathBatch(starts, Cells<Vector3>(waypoints, count * most), Cells<Native.tumult_path>(answers, count));
                game.Paths(new Call(setup, call), starts, Cells<Vector3>(to, count), paths);
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }

        [MonoPInvokeCallback(typeof(StraightFunction))]
        static int RunStraight(IntPtr self, Native.tumult_call* call, void* from, void* to, void* radii, ulong count, void* clear)
        {
            try
            {
                var (setup, game) = Callback.Target<Tuple<Setup, GameNavigation>>(self);
                game.Straight!(new Call(setup, call), Cells<Vector3>(from, count), Cells<Vector3>(to, count),
                    Cells<float>(radii, count), Cleared(clear, count));
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }
    }
}
