// Tumult for C#: host.h, recording.h and link.h through P/Invoke. Add this one file to a project, and put libtumult
// where the runtime finds it. It needs C# 7 and no unsafe code. Use a World from one thread at a time.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tumult
{
    public sealed class TumultException : Exception
    {
        /// <summary>True if the run itself went wrong; false for a refusal, which changed nothing.</summary>
        public bool RunFailed { get; }

        internal TumultException(string message, bool runFailed = false) : base(message) { RunFailed = runFailed; }
    }

    public enum ValueKind { Null, Flag, Number, Text, List, Map }

    /// <summary>A result or a record. What is absent is null, and reads as zero or empty.</summary>
    public sealed class Value
    {
        static readonly Value Absent = new Value();
        readonly Value[] items = new Value[0];

        public ValueKind Kind { get; }
        public string Key { get; } = "";
        public string Text { get; } = "";
        public double Number { get; }
        public IReadOnlyList<Value> Items => items;
        public Value this[string key] => Array.Find(items, item => item.Key == key) ?? Absent;

        Value() { }

        Value(IntPtr pointer)
        {
            var node = Marshal.PtrToStructure<Native.Node>(pointer);
            Kind = (ValueKind)node.Kind;
            Key = Native.Text(node.Key);
            Text = Native.Text(node.Text);
            Number = node.Number;
            items = new Value[node.Count];
            for (int index = 0; index < items.Length; index++)
            {
                items[index] = new Value(node.Items + index * Marshal.SizeOf<Native.Node>());
            }
        }

        internal static Value Parse(IntPtr json)
        {
            IntPtr root = Native.Found(Native.tumult_parse_json(json, (ulong)Native.Length(json)));
            try { return new Value(root); }
            finally { Native.tumult_free_json(root); }
        }
    }

    /// <summary>A column of f32, in place: each row's lanes lie side by side.</summary>
    public sealed class FloatColumn
    {
        readonly World world;
        readonly IntPtr column;

        internal FloatColumn(World world, IntPtr column)
        {
            this.world = world;
            this.column = column;
            if (Header.Type != Native.F32) throw new TumultException(Native.Text(Header.Name) + " does not hold f32");
        }

        Native.Column Header
        {
            get
            {
                if (world.Disposed) throw new ObjectDisposedException(nameof(World));
                return Marshal.PtrToStructure<Native.Column>(column);
            }
        }

        /// <summary>Rows times lanes.</summary>
        public int Length => (int)(Marshal.PtrToStructure<Native.Table>(Header.Table).Rows * Header.Lanes);

        public void Read(float[] into) => Marshal.Copy(Header.Readable, into, 0, Length);

        public void Write(float[] from)
        {
            if ((Header.Flags & Native.Guarded) != 0) throw new TumultException(Native.Text(Header.Name) + " is read-only");
            Marshal.Copy(from, 0, Header.Writable, Length);
            Native.Check(Native.tumult_commit(world.Handle, column));
        }
    }

    public sealed class World : IDisposable
    {
        internal readonly Native.WorldHandle Handle;
        internal bool Disposed => Handle.IsClosed;

        World(string scenario, string text, string[] settings, string[] pluginFolders, int threads)
        {
            var pinned = new List<GCHandle>();
            Func<object, IntPtr> pin = array =>
            {
                pinned.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
                return pinned[pinned.Count - 1].AddrOfPinnedObject();
            };
            Converter<string, IntPtr> pinText = each => each == null ? IntPtr.Zero : pin(Native.Utf8(each));
            try
            {
                var options = new Native.Options
                {
                    Size = (uint)Marshal.SizeOf<Native.Options>(),
                    Scenario = pinText(scenario),
                    Text = pinText(text),
                    Settings = pin(Array.ConvertAll(settings ?? new string[0], pinText)),
                    PluginFolders = pin(Array.ConvertAll(pluginFolders ?? new string[0], pinText)),
                    SettingCount = (uint)(settings?.Length ?? 0),
                    PluginFolderCount = (uint)(pluginFolders?.Length ?? 0),
                    Threads = (uint)threads,
                };
                Native.Check(Native.tumult_create(ref options, out Handle));
            }
            finally
            {
                pinned.ForEach(each => each.Free());
            }
        }

        /// <summary>From a file, or a shipped scenario's name. Each setting is "dotted.path=YAML".</summary>
        public static World FromFile(string scenario, string[] settings = null, string[] pluginFolders = null, int threads = 1)
            => new World(scenario, null, settings, pluginFolders, threads);

        public static World FromText(string yaml, string[] settings = null, string[] pluginFolders = null, int threads = 1)
            => new World(null, yaml, settings, pluginFolders, threads);

        public void Dispose() => Handle.Dispose();

        /// <summary>Runs the ticks that fit in a frame's time, and carries the rest over.</summary>
        public void Advance(double seconds) => Native.Check(Native.tumult_advance(Handle, seconds));

        public void Step(ulong ticks = 1) => Native.Check(Native.tumult_step(Handle, ticks));

        /// <summary>Why the scenario ended by its own rules, or null while it has not.</summary>
        public string Ended => Native.Text(Native.tumult_ended(Handle));

        public Value Command(string method, string parametersJson = "{}")
        {
            Native.Check(Native.tumult_command(Handle, Native.Utf8(method), Native.Utf8(parametersJson), out IntPtr result));
            return Value.Parse(result);
        }

        public void Subscribe(string topicPrefix) => Native.Check(Native.tumult_subscribe(Handle, Native.Utf8(topicPrefix)));

        /// <summary>Takes the oldest record. It makes no garbage when there is none.</summary>
        public bool TryPoll(out Value record)
        {
            IntPtr json = Native.tumult_poll(Handle);
            record = json == IntPtr.Zero ? null : Value.Parse(json);
            return record != null;
        }

        public FloatColumn Column(string table, string column)
            => new FloatColumn(this, Native.Found(Native.tumult_find_column(Handle, Native.Utf8(table), Native.Utf8(column))));

        public byte[] Save()
        {
            Native.Check(Native.tumult_save(Handle, out IntPtr bytes, out ulong length));
            var save = new byte[length];
            Marshal.Copy(bytes, save, 0, save.Length);
            return save;
        }

        public void Load(byte[] save) => Native.Check(Native.tumult_load(Handle, save, (ulong)save.Length));

        /// <summary>Records from now on, for `tumult replay` and `tumult report`.</summary>
        public void Record(string path) => Native.Check(Native.tumult_record(Handle, Native.Utf8(path), 0));

        public void StopRecording() => Native.Check(Native.tumult_stop_recording(Handle));

        /// <summary>Lets `tumult monitor` attach at a loopback or ipc endpoint. Then call Serve every frame.</summary>
        public void Listen(string endpoint, bool control = false)
        {
            GCHandle text = GCHandle.Alloc(Native.Utf8(endpoint), GCHandleType.Pinned);
            var options = new Native.LinkOptions
            {
                Size = (uint)Marshal.SizeOf<Native.LinkOptions>(),
                Flags = control ? 1u : 0u,
                Endpoint = text.AddrOfPinnedObject(),
            };
            int status = Native.tumult_listen(Handle, ref options);
            text.Free();
            Native.Check(status);
        }

        public void Serve() => Native.Check(Native.tumult_serve(Handle, 0));
    }

    /// <summary>The C API. A struct here may stop short of the fields that are not used.</summary>
    static class Native
    {
        const string Library = "tumult";
        const int Failed = 1;
        public const uint Guarded = 1;
        public const uint F32 = 8;

        public sealed class WorldHandle : SafeHandle
        {
            public WorldHandle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                tumult_destroy(handle);
                return true;
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Options
        {
            public uint Size, Flags;
            public IntPtr Scenario, Text, Settings, PluginFolders;
            public uint SettingCount, PluginFolderCount, Threads;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct LinkOptions
        {
            public uint Size, Flags;
            public IntPtr Endpoint, SecretKey, AllowedKeys;
            public uint AllowedKeyCount;
            public double Speed;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Place
        {
            public IntPtr File;
            public uint Line, Column;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Node
        {
            public uint Kind, Count;
            public IntPtr Items, Key, Text;
            public double Number;
            public Place Place, KeyPlace;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Column
        {
            public uint Size, Type, Lanes, Flags;
            public IntPtr Name, Table, Target, Readable, Writable;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Table
        {
            public uint Size, Flags;
            public IntPtr Name, Owner, Columns;
            public uint ColumnCount, Rows;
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
            if (text == IntPtr.Zero) return null;
            var bytes = new byte[Length(text)];
            Marshal.Copy(text, bytes, 0, bytes.Length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static void Check(int status)
        {
            if (status != 0) throw new TumultException(Text(tumult_error()), status == Failed);
        }

        public static IntPtr Found(IntPtr pointer)
            => pointer != IntPtr.Zero ? pointer : throw new TumultException(Text(tumult_error()));

        [DllImport(Library)] static extern IntPtr tumult_error();
        [DllImport(Library)] static extern void tumult_destroy(IntPtr world);
        [DllImport(Library)] public static extern int tumult_create(ref Options options, out WorldHandle world);
        [DllImport(Library)] public static extern int tumult_step(WorldHandle world, ulong ticks);
        [DllImport(Library)] public static extern int tumult_advance(WorldHandle world, double seconds);
        [DllImport(Library)] public static extern IntPtr tumult_ended(WorldHandle world);
        [DllImport(Library)] public static extern int tumult_command(WorldHandle world, byte[] method, byte[] parameters, out IntPtr result);
        [DllImport(Library)] public static extern int tumult_subscribe(WorldHandle world, byte[] prefix);
        [DllImport(Library)] public static extern IntPtr tumult_poll(WorldHandle world);
        [DllImport(Library)] public static extern IntPtr tumult_find_column(WorldHandle world, byte[] table, byte[] column);
        [DllImport(Library)] public static extern int tumult_commit(WorldHandle world, IntPtr column);
        [DllImport(Library)] public static extern int tumult_save(WorldHandle world, out IntPtr bytes, out ulong length);
        [DllImport(Library)] public static extern int tumult_load(WorldHandle world, byte[] bytes, ulong length);
        [DllImport(Library)] public static extern int tumult_record(WorldHandle world, byte[] path, uint hashEvery);
        [DllImport(Library)] public static extern int tumult_stop_recording(WorldHandle world);
        [DllImport(Library)] public static extern int tumult_listen(WorldHandle world, ref LinkOptions options);
        [DllImport(Library)] public static extern int tumult_serve(WorldHandle world, double waitSeconds);
        [DllImport(Library)] public static extern IntPtr tumult_parse_json(IntPtr json, ulong length);
        [DllImport(Library)] public static extern void tumult_free_json(IntPtr value);
    }
}
