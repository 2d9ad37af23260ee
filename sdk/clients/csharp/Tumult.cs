// Tumult for C#: worlds, commands, records and saves, through P/Invoke. Use a World from one thread at a time.
//
// This file also works alone, in any project that has C# 7 and lets the runtime find libtumult. So it has no unsafe
// code and no Span, and it marks what may be null with attributes. The files beside it add the rest of the package.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
#if NETSTANDARD2_1_OR_GREATER || NETCOREAPP3_0_OR_GREATER || UNITY_2021_2_OR_NEWER
using System.Diagnostics.CodeAnalysis;
#else
namespace Tumult
{
    sealed class AllowNullAttribute : Attribute { }
    sealed class MaybeNullAttribute : Attribute { }
    sealed class MaybeNullWhenAttribute : Attribute { public MaybeNullWhenAttribute(bool result) { } }
}
#endif

namespace Tumult
{
    /// <summary>A refusal, or a run that went wrong. The message names the place and the cause.</summary>
    public sealed class TumultException : Exception
    {
        /// <summary>True if the run itself went wrong, so that only a load can mend the world. False for a refusal.</summary>
        public bool RunFailed { get; }

        internal TumultException(string message, bool runFailed = false, [AllowNull] Exception cause = null)
            : base(message, cause) { RunFailed = runFailed; }
    }

    /// <summary>What a node of JSON or YAML is.</summary>
    public enum ValueKind
    {
        /// <summary>Null, or absent.</summary>
        Null,
        /// <summary>True or false.</summary>
        Flag,
        /// <summary>A number.</summary>
        Number,
        /// <summary>A text.</summary>
        Text,
        /// <summary>Items in order.</summary>
        List,
        /// <summary>Items with keys.</summary>
        Map,
    }

    /// <summary>A result or a record that you can keep. What is absent is null, and reads as zero or empty.</summary>
    public sealed class Value
    {
        static readonly Value Absent = new Value();
        readonly Value[] items = new Value[0];

        /// <summary>What it is.</summary>
        public ValueKind Kind { get; }
        /// <summary>Its key, if it is an item of a map.</summary>
        public string Key { get; } = "";
        /// <summary>Any scalar, as it was written.</summary>
        public string Text { get; } = "";
        /// <summary>A number, or a flag as 0 or 1.</summary>
        public double Number { get; }
        /// <summary>The items of a list or a map.</summary>
        public IReadOnlyList<Value> Items => items;
        /// <summary>The item of a map that has this key.</summary>
        public Value this[string key] => Array.Find(items, item => item.Key == key) ?? Absent;

        Value() { }

        internal Value(IntPtr pointer)
        {
            if (pointer == IntPtr.Zero) return;
            var node = Marshal.PtrToStructure<Native.tumult_value>(pointer);
            Kind = (ValueKind)node.kind;
            Key = Native.Text(node.key);
            Text = Native.Text(node.text);
            Number = node.number;
            items = new Value[node.count];
            for (int index = 0; index < items.Length; index++)
            {
                items[index] = new Value(node.items + index * Marshal.SizeOf<Native.tumult_value>());
            }
        }

        internal static Value Parse(IntPtr json)
        {
            IntPtr root = Native.Require(Native.tumult_parse_json(json, (ulong)Native.Length(json)));
            try { return new Value(root); }
            finally { Native.tumult_free_json(root); }
        }
    }

    /// <summary>Copies a column of f32 to and from arrays. Each row's lanes lie side by side.</summary>
    public sealed class FloatColumn
    {
        readonly World world;
        readonly Found column;

        internal FloatColumn(World world, Found column)
        {
            this.world = world;
            this.column = column;
        }

        Native.tumult_column Header => world.After(Marshal.PtrToStructure<Native.tumult_column>(column.Address));

        /// <summary>Rows times lanes.</summary>
        public int Length => (int)(Marshal.PtrToStructure<Native.tumult_table>(Header.table).rows * Header.lanes);

        /// <summary>Copies every cell into the start of an array.</summary>
        public void Read(float[] into)
        {
            Marshal.Copy(Header.readable, into, 0, Length);
            GC.KeepAlive(world);
        }

        /// <summary>Sets every cell from the start of an array.</summary>
        public void Write(float[] from)
        {
            if ((Header.flags & Native.TUMULT_GUARDED) != 0) throw new TumultException(Native.Text(Header.name) + " is read-only");
            Marshal.Copy(from, 0, Header.writable, Length);
            Native.Check(Native.tumult_commit(world.Handle, column.Address));
        }
    }

    /// <summary>A running scenario. Dispose of it when the round is over.</summary>
    public sealed partial class World : IDisposable
    {
        internal readonly Native.WorldHandle Handle;
        /// <summary>Grows with each reload, which moves every table and column.</summary>
        internal int Reloads { get; private set; }

        World(Native.WorldHandle handle) { Handle = handle; }

        /// <summary>From a file, or a shipped scenario's name. Each setting is "dotted.path=YAML".</summary>
        public static World FromFile(string scenario, [AllowNull] string[] settings = null,
            [AllowNull] string[] pluginFolders = null, int threads = 1)
            => Open(scenario, "", settings, pluginFolders, threads);

        /// <summary>From a scenario's YAML. Each setting is "dotted.path=YAML".</summary>
        public static World FromText(string yaml, [AllowNull] string[] settings = null,
            [AllowNull] string[] pluginFolders = null, int threads = 1)
            => Open("", yaml, settings, pluginFolders, threads);

        static World Open(string scenario, string text, [AllowNull] string[] settings, [AllowNull] string[] folders,
            int threads)
        {
            using (var memory = new NativeArena())
            {
                var options = memory.Options(scenario, text, settings ?? new string[0], folders ?? new string[0], threads);
                Native.Check(Native.tumult_create(ref options, out Native.WorldHandle handle));
                return new World(handle);
            }
        }

        /// <summary>Ends the world, and finishes any recording.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>Runs the ticks that fit in a frame's time, and carries the rest over.</summary>
        public void Advance(double seconds) => Native.Check(Native.tumult_advance(Handle, seconds));

        /// <summary>Runs whole ticks.</summary>
        public void Step(ulong ticks = 1) => Native.Check(Native.tumult_step(Handle, ticks));

        /// <summary>Why the scenario ended by its own rules, or null while it has not.</summary>
        [MaybeNull]
        public string Ended
        {
            get
            {
                IntPtr reason = Native.tumult_ended(Handle);
                return reason == IntPtr.Zero ? null : After(Native.Text(reason));
            }
        }

        /// <summary>Runs a command, and gives a copy of its result.</summary>
        public Value Command(string method, string parametersJson = "{}")
        {
            Native.Check(Native.tumult_command(Handle, Native.Utf8(method), Native.Utf8(parametersJson), out IntPtr result));
            return After(Value.Parse(result));
        }

        /// <summary>From now on, keeps the records whose topic begins so, until they are taken.</summary>
        public void Subscribe(string topicPrefix) => Native.Check(Native.tumult_subscribe(Handle, Native.Utf8(topicPrefix)));

        /// <summary>Takes a copy of the oldest record. It makes no garbage when there is none.</summary>
        public bool TryPoll([MaybeNullWhen(false)] out Value record)
        {
            IntPtr json = Native.tumult_poll(Handle);
            record = json == IntPtr.Zero ? null : After(Value.Parse(json));
            return record != null;
        }

        /// <summary>A column of f32, to copy to and from arrays.</summary>
        public FloatColumn Column(string table, string column) => new FloatColumn(this, new Found(this, () =>
        {
            IntPtr found = FindColumn(table, column);
            bool fits = Marshal.PtrToStructure<Native.tumult_column>(found).type == Native.TUMULT_F32;
            return fits ? found : throw new TumultException(column + " does not hold f32");
        }));

        /// <summary>Saves all state into a new array.</summary>
        public byte[] Save()
        {
            Native.Check(Native.tumult_save(Handle, out IntPtr bytes, out ulong length));
            var save = new byte[length];
            Marshal.Copy(bytes, save, 0, save.Length);
            return After(save);
        }

        /// <summary>Loads a save. If it is refused, the world stays as it was.</summary>
        public void Load(byte[] save) => Native.Check(Native.tumult_load(Handle, save, (ulong)save.Length));

        /// <summary>Records from now on, for `tumult replay` and `tumult report`.</summary>
        public void Record(string path) => Native.Check(Native.tumult_record(Handle, Native.Utf8(path), 0));

        /// <summary>Finishes the recording's file.</summary>
        public void StopRecording() => Native.Check(Native.tumult_stop_recording(Handle));

        /// <summary>Lets `tumult monitor` attach at a loopback or ipc endpoint. Then call Serve every frame.</summary>
        public void Listen(string endpoint, bool control = false)
        {
            using (var memory = new NativeArena())
            {
                var options = new Native.tumult_link_options
                {
                    size = (uint)Marshal.SizeOf<Native.tumult_link_options>(),
                    flags = control ? Native.TUMULT_LINK_CONTROL : 0,
                    endpoint = memory.Text(endpoint),
                };
                Native.Check(Native.tumult_listen(Handle, ref options));
            }
        }

        /// <summary>Answers any monitors that are attached, without waiting.</summary>
        public void Serve() => Native.Check(Native.tumult_serve(Handle, 0));

        internal IntPtr FindColumn(string table, string column)
            => Native.Require(Native.tumult_find_column(Handle, Native.Utf8(table), Native.Utf8(column)));

        internal void RequireOpen()
        {
            if (Handle.IsClosed) throw new ObjectDisposedException(nameof(World));
        }

        /// <summary>Keeps the world from being finalized until a value has been read out of its memory.</summary>
        internal T After<T>(T value)
        {
            GC.KeepAlive(this);
            return value;
        }
    }

    /// <summary>The address of a table or a column, which is found again after a reload.</summary>
    sealed class Found
    {
        readonly World world;
        readonly Func<IntPtr> find;
        IntPtr address;
        int reloads;

        public Found(World world, Func<IntPtr> find)
        {
            this.world = world;
            this.find = find;
            address = find();
            reloads = world.Reloads;
        }

        public IntPtr Address
        {
            get
            {
                world.RequireOpen();
                if (reloads == world.Reloads) return address;
                address = find();
                reloads = world.Reloads;
                return address;
            }
        }
    }

    /// <summary>Copies of texts and structs for C to read, which are freed together.</summary>
    sealed class NativeArena : IDisposable
    {
        readonly List<IntPtr> blocks = new List<IntPtr>();

        IntPtr Allocate(int bytes)
        {
            blocks.Add(Marshal.AllocHGlobal(bytes));
            return blocks[blocks.Count - 1];
        }

        public IntPtr Text(string text)
        {
            byte[] bytes = Native.Utf8(text);
            IntPtr copy = Allocate(bytes.Length);
            Marshal.Copy(bytes, 0, copy, bytes.Length);
            return copy;
        }

        public IntPtr Copy<T>(params T[] items) where T : struct
        {
            int size = Marshal.SizeOf<T>();
            IntPtr copy = Allocate(size * items.Length);
            for (int index = 0; index < items.Length; index++) Marshal.StructureToPtr(items[index], copy + index * size, false);
            return copy;
        }

        public Native.tumult_options Options(string scenario, string text, string[] settings, string[] folders, int threads)
        {
            if (threads < 0) throw new ArgumentOutOfRangeException(nameof(threads));
            return new Native.tumult_options
            {
                size = (uint)Marshal.SizeOf<Native.tumult_options>(),
                scenario = Text(scenario),
                text = string.IsNullOrEmpty(text) ? IntPtr.Zero : Text(text),
                settings = Copy(Array.ConvertAll(settings, Text)),
                plugin_folders = Copy(Array.ConvertAll(folders, Text)),
                setting_count = (uint)settings.Length,
                plugin_folder_count = (uint)folders.Length,
                threads = (uint)threads,
            };
        }

        public void Dispose()
        {
            blocks.ForEach(Marshal.FreeHGlobal);
            blocks.Clear();
        }
    }

    /// <summary>The C API, under its own names. A struct that begins with its size may stop short.</summary>
    static partial class Native
    {
#if TUMULT_STATIC || (UNITY_IOS && !UNITY_EDITOR)
        const string Library = "__Internal";
#else
        const string Library = "tumult";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        public const int TUMULT_OK = 0, TUMULT_FAILED = 1;
        public const uint TUMULT_GUARDED = 1, TUMULT_F32 = 8, TUMULT_LINK_CONTROL = 1;

        /// <summary>What one of the game's callbacks threw on this thread, during the present call.</summary>
        [ThreadStatic, AllowNull, MaybeNull] public static Exception Thrown;

        /// <summary>The runtime holds a SafeHandle open for the whole of each call that is given it.</summary>
        public sealed class WorldHandle : SafeHandle
        {
            /// <summary>What must outlast the world.</summary>
            public readonly List<IDisposable> Kept = new List<IDisposable>();

            public WorldHandle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                tumult_destroy(handle);
                Kept.ForEach(each => each.Dispose());
                return true;
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_options
        {
            public uint size, flags;
            public IntPtr scenario, text, settings, plugin_folders;
            public uint setting_count, plugin_folder_count, threads;
            public IntPtr plugins;
            public ulong plugin_count;
            public IntPtr host, files;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_link_options
        {
            public uint size, flags;
            public IntPtr endpoint, secret_key, allowed_keys;
            public uint allowed_key_count;
            public double speed;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_place
        {
            public IntPtr file;
            public uint line, column;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_value
        {
            public uint kind, count;
            public IntPtr items, key, text;
            public double number;
            public tumult_place place, key_place;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_column
        {
            public uint size, type, lanes, flags;
            public IntPtr name, table, target, readable, writable;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_table
        {
            public uint size, flags;
            public IntPtr name, owner, columns;
            public uint column_count, rows;
            public IntPtr ids, row_of_slot;
            public uint slots;
        }

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        public static int Length(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            return length;
        }

        public static string Text(IntPtr text)
        {
            var bytes = new byte[Length(text)];
            Marshal.Copy(text, bytes, 0, bytes.Length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static void Check(int status)
        {
            var cause = Thrown;
            if (status == TUMULT_OK && cause == null) return;
            Thrown = null;
            // A callback that has no way to fail, as when it lists a folder, leaves the status at OK.
            string message = status == TUMULT_OK && cause != null ? cause.Message : Text(tumult_error());
            throw new TumultException(message, status == TUMULT_FAILED, cause);
        }

        public static IntPtr Require(IntPtr pointer)
            => pointer != IntPtr.Zero ? pointer : throw new TumultException(Text(tumult_error()));

        [DllImport(Library, CallingConvention = C)] static extern IntPtr tumult_error();
        [DllImport(Library, CallingConvention = C)] static extern void tumult_destroy(IntPtr world);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_create(ref tumult_options options, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_step(WorldHandle world, ulong ticks);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_advance(WorldHandle world, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_ended(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_command(WorldHandle world, byte[] method, byte[] parameters, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_subscribe(WorldHandle world, byte[] prefix);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_poll(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_find_column(WorldHandle world, byte[] table, byte[] column);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_commit(WorldHandle world, IntPtr column);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_save(WorldHandle world, out IntPtr bytes, out ulong length);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_load(WorldHandle world, byte[] bytes, ulong length);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_record(WorldHandle world, byte[] path, uint hashEvery);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_stop_recording(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_listen(WorldHandle world, ref tumult_link_options options);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_serve(WorldHandle world, double waitSeconds);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_parse_json(IntPtr json, ulong length);
        [DllImport(Library, CallingConvention = C)] public static extern void tumult_free_json(IntPtr value);
    }
}
