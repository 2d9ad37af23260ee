using System;

namespace Tumult
{
    /// <summary>A result or a record, read where it lies and with no garbage. What is absent reads as zero or empty.</summary>
    /// <remarks>A result lasts until the world's next Call, and a record until the next TryRead. Using one later throws.</remarks>
    public readonly unsafe struct ValueView
    {
        static readonly Native.tumult_value Absent = default;

        readonly Loan? loan;
        readonly long turn;
        readonly Native.tumult_value* node;

        internal ValueView(Loan? loan, long turn, Native.tumult_value* node)
        {
            this.loan = loan;
            this.turn = turn;
            this.node = node;
        }

        ref readonly Native.tumult_value Node
        {
            get
            {
                loan?.Require(turn);
                return ref node != null ? ref *node : ref Absent;
            }
        }

        ReadOnlySpan<byte> Bytes => Node.text != IntPtr.Zero ? Utf8.At(Node.text) : default;

        /// <summary>What it is.</summary>
        public ValueKind Kind => (ValueKind)Node.kind;

        /// <summary>A number, or a flag as 0 or 1.</summary>
        public double Number => Node.number;

        /// <summary>Whether it is true, or a number other than zero.</summary>
        public bool Flag => Number != 0;

        /// <summary>A number that is a row's id.</summary>
        public Id Id => new Id((ulong)Number);

        /// <summary>A list of three numbers.</summary>
        public System.Numerics.Vector3 Vector
            => new System.Numerics.Vector3((float)this[0].Number, (float)this[1].Number, (float)this[2].Number);

        /// <summary>The symbol of its text, to compare with others.</summary>
        public Symbol Symbol => Symbol.Of(Bytes);

        /// <summary>Whether it has this text.</summary>
        public bool Is(ReadOnlySpan<char> text) => Utf8.Encode(text, stackalloc byte[Utf8.Short]).SequenceEqual(Bytes);

        /// <summary>How many items a list or a map has.</summary>
        public int Count => (int)Node.count;

        /// <summary>An item of a list or a map.</summary>
        public ValueView this[int index] => index >= 0 && index < Count ? new ValueView(loan, turn, Items + index) : default;

        /// <summary>The item of a map that has this key.</summary>
        public ValueView this[string key]
        {
            get
            {
                Span<byte> wanted = Utf8.Encode(key, stackalloc byte[Utf8.Short]);
                for (int index = 0; index < Count; index++)
                {
                    if (wanted.SequenceEqual(Utf8.At(Items[index].key))) return this[index];
                }
                return default;
            }
        }

        /// <summary>Any scalar as a new string.</summary>
        public override string ToString() => System.Text.Encoding.UTF8.GetString(Bytes);

        /// <summary>A copy that you can keep.</summary>
        public Value ToValue() => new Value(Kind != ValueKind.Null ? (IntPtr)node : IntPtr.Zero);

        Native.tumult_value* Items => (Native.tumult_value*)Node.items;
    }

    /// <summary>The one value that a world has lent out for some purpose. Each ends the views of the last.</summary>
    sealed unsafe class Loan
    {
        readonly World world;
        long turn;

        public Loan(World world) => this.world = world;

        public void End() => turn++;

        public ValueView View(Native.tumult_value* value) => new ValueView(this, turn, value);

        public void Require(long viewed)
        {
            world.RequireOpen();
            if (viewed != turn) throw new InvalidOperationException("this value has been replaced; keep one with ToValue()");
        }
    }
}
