using System;
using System.Numerics;

namespace Tumult
{
    /// <summary>A node's port for a batch of agents: a literal, or a variable of each. Indexes are positions in the batch.</summary>
    public readonly unsafe ref struct Port
    {
        readonly Native.tumult_port* port;
        readonly ReadOnlySpan<int> rows;

        internal Port(Native.tumult_port* port, ReadOnlySpan<int> rows)
        {
            this.port = port;
            this.rows = rows;
        }

        bool IsLiteral => port->column == null;

        /// <summary>Whether the tree gives it, or it has a default. One that is left out reads as zero or empty.</summary>
        public bool IsGiven => !IsLiteral || *(byte*)port->text != 0;

        /// <summary>A number, or a duration in seconds.</summary>
        public double Number(int index) => IsLiteral ? port->number : port->column->type switch
        {
            Native.TUMULT_BOOL or Native.TUMULT_U8 => Get<byte>(index),
            Native.TUMULT_U16 => Get<ushort>(index),
            Native.TUMULT_U32 => Get<uint>(index),
            Native.TUMULT_U64 => Get<ulong>(index),
            Native.TUMULT_I32 => Get<int>(index),
            Native.TUMULT_I64 => Get<long>(index),
            Native.TUMULT_F32 => Get<float>(index),
            _ => Get<double>(index, Native.TUMULT_F64),
        };

        /// <summary>A bool.</summary>
        public bool Flag(int index) => Number(index) != 0;

        /// <summary>A text, to compare with <see cref="Symbol.Of(ReadOnlySpan{char})"/>.</summary>
        public Symbol Text(int index) => IsLiteral ? new Symbol(port->symbol) : Get<Symbol>(index, Native.TUMULT_SYMBOL);

        /// <summary>An id.</summary>
        public Id Id(int index) => IsGiven ? Get<Id>(index, Native.TUMULT_ID) : default;

        /// <summary>A vec3.</summary>
        public Vector3 Vector(int index) => IsGiven ? Get<Vector3>(index, Native.TUMULT_F32, 3) : default;

        /// <summary>Sets an output that is a number. Setting one that the tree left out does nothing.</summary>
        public void Set(int index, float value) => Set(index, value, Native.TUMULT_F32);

        /// <summary>Sets an output that is a bool.</summary>
        public void Set(int index, bool value) => Set(index, value, Native.TUMULT_BOOL);

        /// <summary>Sets an output that is a text, from <see cref="Call.Intern"/>.</summary>
        public void Set(int index, Symbol value) => Set(index, value, Native.TUMULT_SYMBOL);

        /// <summary>Sets an output that is an id.</summary>
        public void Set(int index, Id value) => Set(index, value, Native.TUMULT_ID);

        /// <summary>Sets an output that is a vec3.</summary>
        public void Set(int index, Vector3 value) => Set(index, value, Native.TUMULT_F32, 3);

        T Get<T>(int index) where T : unmanaged => Get<T>(index, port->column->type);

        T Get<T>(int index, uint type, uint lanes = 1) where T : unmanaged
            => ((T*)Holding<T>(type, lanes)->readable)[rows[index]];

        void Set<T>(int index, T value, uint type, uint lanes = 1) where T : unmanaged
        {
            if (!IsGiven) return;
            var cells = (T*)Holding<T>(type, lanes)->writable;
            if (cells == null) throw new InvalidOperationException($"the port `{Native.Text(port->name)}` is no output");
            cells[rows[index]] = value;
        }

        Native.tumult_column* Holding<T>(uint type, uint lanes)
        {
            if (!IsLiteral && port->column->type == type && port->column->lanes == lanes) return port->column;
            string what = IsLiteral ? "it is a literal" : CellType.Describe(port->column);
            throw new InvalidOperationException($"the port `{Native.Text(port->name)}` is no variable of {typeof(T).Name}: {what}");
        }
    }
}
