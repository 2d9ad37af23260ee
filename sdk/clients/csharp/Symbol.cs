using System;

namespace Tumult
{
    /// <summary>A text as a column holds it: its 64-bit hash, which is the same in every world.</summary>
    public readonly struct Symbol : IEquatable<Symbol>
    {
        /// <summary>The empty text.</summary>
        public static Symbol None => default;

        /// <summary>The hash.</summary>
        public ulong Value { get; }

        internal Symbol(ulong value) => Value = value;

        /// <summary>The symbol of a text, for comparing. Use <see cref="World.Intern"/> for one that you store.</summary>
        public static Symbol Of(ReadOnlySpan<char> text) => Of(Utf8.Encode(text, stackalloc byte[Utf8.Short]));

        /// <summary>FNV-1a.</summary>
        internal static Symbol Of(ReadOnlySpan<byte> text)
        {
            ulong hash = 0xcbf29ce484222325;
            foreach (byte each in text) hash = unchecked((hash ^ each) * 0x100000001b3);
            return text.IsEmpty ? None : new Symbol(hash);
        }

        /// <inheritdoc/>
        public bool Equals(Symbol other) => Value == other.Value;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Symbol symbol && Equals(symbol);
        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();
        /// <summary>Whether they stand for the same text.</summary>
        public static bool operator ==(Symbol left, Symbol right) => left.Equals(right);
        /// <summary>Whether they stand for different texts.</summary>
        public static bool operator !=(Symbol left, Symbol right) => !left.Equals(right);
    }
}
