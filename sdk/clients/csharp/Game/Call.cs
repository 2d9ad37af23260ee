using System;

namespace Tumult
{
    /// <summary>A column that the game's methods may read. Get one from <see cref="GamePlugin.Reads{T}"/>.</summary>
    public sealed class ColumnKey<T> where T : unmanaged
    {
        internal ColumnKey(string table, string column)
        {
            Table = table;
            Column = column;
        }

        internal string Table { get; }
        internal string Column { get; }
        internal (uint Type, uint Lanes) Shape { get; } = CellType.Of<T>();
    }

    /// <summary>What one of the game's methods may know of the world that is calling it, within a tick.</summary>
    public readonly unsafe ref struct Call
    {
        readonly Setup setup;
        readonly Native.tumult_call* call;

        internal Call(Setup setup, Native.tumult_call* call)
        {
            this.setup = setup;
            this.call = call;
        }

        /// <summary>The ticks finished before this one.</summary>
        public long Tick => call->clock->tick;

        /// <summary>The seconds from the world's start to this tick's.</summary>
        public double Time => Tick * call->clock->tick_microseconds / 1e6;

        /// <summary>Below the number of threads, and unique among the calls now running: an index for scratch memory.</summary>
        public int Worker => (int)call->worker;

        /// <summary>A column's cells, row by row.</summary>
        public ReadOnlySpan<T> Read<T>(ColumnKey<T> key) where T : unmanaged
        {
            Native.tumult_column* column = setup.Find(key);
            return new ReadOnlySpan<T>((void*)column->readable, CellType.Count<T>(column));
        }

        /// <summary>The row that an id names in that column's table, or -1 if it is gone.</summary>
        public int RowOf<T>(ColumnKey<T> key, Id id) where T : unmanaged
            => Table.RowOf((Native.tumult_table*)setup.Find(key)->table, id);

        /// <summary>The symbol of a text, for an output port or a function's result.</summary>
        public Symbol Intern(ReadOnlySpan<char> text)
        {
            Span<byte> bytes = Utf8.Encode(text, stackalloc byte[Utf8.Short]);
            fixed (byte* first = bytes) return new Symbol(call->kernel->Intern(call->scope, first, (ulong)bytes.Length));
        }

        /// <summary>A symbol's text, as a new string.</summary>
        public string TextOf(Symbol symbol) => Native.Text(call->kernel->TextOf(call->scope, symbol.Value));
    }
}
