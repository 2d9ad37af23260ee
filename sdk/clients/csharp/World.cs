// What a World has beyond Tumult.cs: the game's own plugin, and the calls that make no garbage.
using System;

namespace Tumult
{
    public sealed unsafe partial class World
    {
        readonly Utf8Builder method = new Utf8Builder();
        internal readonly Utf8Builder Parameters = new Utf8Builder();
        Loan? result, record;
        Host? host;

        /// <summary>The native library's release, such as "1.1.0".</summary>
        public static string Version => Native.Text(Native.tumult_version());

        /// <summary>The folder of the shipped configs and scenarios.</summary>
        public static string DataFolder => Native.Text(Native.tumult_data_folder());

        /// <summary>Loads a scenario and starts its world.</summary>
        public static World Create(WorldOptions options)
        {
            using var host = new Host(options, replaying: false);
            int status = Native.tumult_create(ref host.Options, out Native.WorldHandle handle);
            var world = new World(handle);
            if (!handle.IsInvalid) world.Keeping(host);
            Native.Check(status);
            return world;
        }

        /// <summary>Runs a recording again with the game's recorded answers. Its `difference` is null if it repeats.</summary>
        /// <remarks>The plugin is needed only for a recording that had C# metrics or events. None of its methods is called.</remarks>
        public static Value Replay(string recording, WorldOptions? options = null)
        {
            using var host = new Host(options ?? new WorldOptions(), replaying: true);
            Native.Check(Native.tumult_replay(Native.Utf8(recording), ref host.Options, out IntPtr json));
            return Value.Parse(json);
        }

        /// <summary>Makes an independent world with the same content, state and plugin.</summary>
        public World Fork()
        {
            Native.Check(Native.tumult_fork(Handle, out Native.WorldHandle copy));
            return After(new World(copy).Keeping(host));
        }

        /// <summary>Reads the content again, and goes on from the present state. Tables and columns that you hold follow.</summary>
        /// <remarks>If it is refused, the world stays as it was.</remarks>
        public void Reload()
        {
            int status = Native.tumult_reload(Handle, IntPtr.Zero, IntPtr.Zero);
            Reloads++;
            result?.End();
            record?.End();
            Native.Check(status);
        }

        /// <summary>What loading found doubtful but not wrong, a line each.</summary>
        public string Warnings => After(Native.Text(Native.tumult_warnings(Handle)));

        /// <summary>The ticks finished since the world's start.</summary>
        public long Tick => After(Native.tumult_get_clock(Handle)->tick);

        /// <summary>The seconds since the world's start.</summary>
        public double Time => After(Tick * Native.tumult_get_clock(Handle)->tick_microseconds / 1e6);

        /// <summary>The bytes of native memory that its tables hold.</summary>
        public long BytesInUse => (long)Native.tumult_bytes_in_use(Handle);

        /// <summary>A hash of all state, which is the same on every machine.</summary>
        public string Hash() => Command("state.hash").Text;

        /// <summary>A table, to read in place, and to add rows to and remove them from.</summary>
        public Table Table(string name)
        {
            Lend();
            return new Table(this, name);
        }

        /// <summary>A column of any type, in place.</summary>
        public Column<T> Column<T>(string table, string column) where T : unmanaged => Table(table).Column<T>(column);

        /// <summary>The symbol of a text, which the world keeps so that a column may hold it.</summary>
        public Symbol Intern(ReadOnlySpan<char> text)
        {
            if (text.IsEmpty) return Symbol.None;
            fixed (byte* bytes = Utf8.Encode(text, stackalloc byte[Utf8.Short])) return new Symbol(Native.tumult_intern(Handle, bytes));
        }

        /// <summary>A symbol's text, as a new string. It is empty if this world has never had that text.</summary>
        public string TextOf(Symbol symbol) => After(Native.Text(Native.tumult_text_of(Handle, symbol.Value)));

        /// <summary>Runs a command with no garbage. The result lasts until the next Call.</summary>
        public ValueView Call(ReadOnlySpan<char> method, ReadOnlySpan<char> parametersJson = default)
        {
            Loan loan = Renewed(ref result);
            byte[] json = Parameters.Clear().Append(parametersJson).Terminated();
            Native.Check(Native.tumult_command_value(Handle, Named(method), json, out Native.tumult_value* value));
            return loan.View(value);
        }

        /// <summary>Takes the oldest record with no garbage. It lasts until the next TryRead.</summary>
        public bool TryRead(out ValueView record)
        {
            Loan loan = Renewed(ref this.record);
            Native.tumult_value* value = Native.tumult_poll_value(Handle);
            record = loan.View(value);
            return value != null;
        }

        /// <summary>Saves into your buffer. If that is too small it gives false, and the length that is needed.</summary>
        public bool TrySave(Span<byte> buffer, out int length)
        {
            fixed (byte* bytes = buffer)
            {
                int status = Native.tumult_save_into(Handle, bytes, (ulong)buffer.Length, out ulong needed);
                length = checked((int)needed);
                if (status == Native.TUMULT_REFUSED && length > buffer.Length) return false;
                Native.Check(status);
                return true;
            }
        }

        /// <summary>Loads a save. If it is refused, the world stays as it was.</summary>
        public void Load(ReadOnlySpan<byte> save)
        {
            fixed (byte* bytes = save) Native.Check(Native.tumult_load(Handle, bytes, (ulong)save.Length));
        }

        /// <summary>Saves to a compressed file. An older file there stays whole until the new one is.</summary>
        public void SaveFile(string path) => Native.Check(Native.tumult_save_file(Handle, Native.Utf8(path)));

        /// <summary>Loads a file that SaveFile or `tumult` wrote.</summary>
        public void LoadFile(string path) => Native.Check(Native.tumult_load_file(Handle, Native.Utf8(path)));

        /// <summary>Runs a command, and leaves the result of the last Call as it is.</summary>
        internal void Run(string name, Utf8Builder parameters)
            => Native.Check(Native.tumult_command(Handle, Named(name), parameters.Terminated(), out _));

        byte[] Named(ReadOnlySpan<char> name) => method.Clear().Append(name).Terminated();

        /// <summary>The collector cannot see a span of native memory, so from now on only Dispose may end the world.</summary>
        void Lend() => GC.SuppressFinalize(Handle);

        Loan Renewed(ref Loan? loan)
        {
            if (loan == null) Lend();
            loan ??= new Loan(this);
            loan.End();
            return loan;
        }

        World Keeping(Host? shared)
        {
            host = shared;
            if (shared != null) Handle.Kept.Add(shared.Share());
            return this;
        }
    }
}
