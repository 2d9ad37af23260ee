using System;

namespace Tumult
{
    /// <summary>A column in the world's own memory. Find it once, and keep it.</summary>
    /// <remarks>Its cells move when rows come and go, so take a span again after each step, command or load.</remarks>
    /// <typeparam name="T">The type of one lane, or a struct of as many floats as the column has lanes.</typeparam>
    public sealed unsafe class Column<T> where T : unmanaged
    {
        readonly World world;
        readonly Found column;

        internal Column(World world, Table table, string name)
        {
            this.world = world;
            Table = table;
            column = new Found(world, () =>
            {
                var found = (Native.tumult_column*)world.FindColumn(table.Name, name);
                var (type, lanes) = CellType.Of<T>();
                if (type == found->type && (lanes == 0 || lanes == found->lanes)) return (IntPtr)found;
                throw new TumultException($"{CellType.Describe(found)}, not {typeof(T).Name}");
            });
        }

        Native.tumult_column* Header => (Native.tumult_column*)column.Address;

        /// <summary>The table that it belongs to.</summary>
        public Table Table { get; }

        /// <summary>How many values each row has.</summary>
        public int Lanes => (int)Header->lanes;

        /// <summary>The cells, row by row.</summary>
        public ReadOnlySpan<T> Read() => new ReadOnlySpan<T>((void*)Header->readable, CellType.Count<T>(Header));

        /// <summary>The cells, to change. Call <see cref="Commit"/> afterwards.</summary>
        public Span<T> Write()
        {
            if ((Header->flags & Native.TUMULT_GUARDED) != 0) throw new TumultException($"{CellType.FullName(Header)} is read-only");
            return new Span<T>((void*)Header->writable, CellType.Count<T>(Header));
        }

        /// <summary>Tells caches and recordings that cells were written.</summary>
        /// <exception cref="TumultException">A cell was not valid, as NaN is not. It has been reset, and the others stand.</exception>
        public void Commit() => Native.Check(Native.tumult_commit(world.Handle, column.Address));
    }
}
