using System;

namespace Tumult
{
    /// <summary>One of a world's tables. Find it once, and keep it.</summary>
    /// <remarks>Rows are packed: a new row goes last, and the last row takes the place of a removed one.</remarks>
    public sealed unsafe class Table
    {
        readonly World world;
        readonly Found table;

        internal Table(World world, string name)
        {
            this.world = world;
            table = new Found(world, () => Native.Require(Native.tumult_find_table(world.Handle, Native.Utf8(name))));
            Name = name;
        }

        Native.tumult_table* Header => (Native.tumult_table*)table.Address;

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>How many rows it has now.</summary>
        public int Rows => (int)Header->rows;

        /// <summary>Each row's id. The span lasts until rows next come or go.</summary>
        public ReadOnlySpan<Id> Ids => new ReadOnlySpan<Id>((void*)Header->ids, Rows);

        /// <summary>The row that an id names, or -1 if it is gone.</summary>
        public int RowOf(Id id) => RowOf(Header, id);

        /// <summary>One of its columns, in place.</summary>
        public Column<T> Column<T>(string name) where T : unmanaged => new Column<T>(world, this, name);

        /// <summary>Adds rows at the end, from an archetype if one is named, and gives the first of them.</summary>
        public int Spawn(int count, string? archetype = null)
        {
            if (count < 0) throw new ArgumentOutOfRangeException(nameof(count));
            int first = Rows;
            Utf8Builder json = BeginCommand().Append(",\"count\":").Append((ulong)count);
            if (archetype != null) json.Append(",\"archetype\":").AppendQuoted(archetype);
            world.Run("world.spawn", json.Append("}"));
            return first;
        }

        /// <summary>Removes rows, and those that they own. If an id names no row, it is refused and removes none.</summary>
        public void Remove(ReadOnlySpan<Id> ids)
        {
            if (ids.IsEmpty) return;
            Utf8Builder json = BeginCommand().Append(",\"ids\":[").Append(ids[0].Value);
            foreach (Id id in ids[1..]) json.Append(",").Append(id.Value);
            world.Run("world.remove", json.Append("]}"));
        }

        /// <summary>Removes one row, and those that it owns.</summary>
        public void Remove(Id id) => Remove(new ReadOnlySpan<Id>(&id, 1));

        Utf8Builder BeginCommand() => world.Parameters.Clear().Append("{\"table\":").AppendQuoted(Name);

        /// <summary>As tumult_row_of, which is inline in C.</summary>
        internal static int RowOf(Native.tumult_table* table, Id id)
        {
            uint slot = unchecked((uint)id.Value);
            int row = slot < table->slots ? ((int*)table->row_of_slot)[slot] : -1;
            return row >= 0 && ((Id*)table->ids)[row] == id ? row : -1;
        }
    }
}
