using System;

namespace Tumult
{
    /// <summary>Names a row of one table for as long as the row lives, and never names another.</summary>
    public readonly struct Id : IEquatable<Id>
    {
        /// <summary>Nobody.</summary>
        public static Id None => default;

        /// <summary>The number by which records and commands know it.</summary>
        public ulong Value { get; }

        /// <summary>The id that has this number.</summary>
        public Id(ulong value) => Value = value;

        /// <inheritdoc/>
        public bool Equals(Id other) => Value == other.Value;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Id id && Equals(id);
        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();
        /// <summary>Its number, as a command takes it.</summary>
        public override string ToString() => Value.ToString();
        /// <summary>Whether they name the same row.</summary>
        public static bool operator ==(Id left, Id right) => left.Equals(right);
        /// <summary>Whether they name different rows.</summary>
        public static bool operator !=(Id left, Id right) => !left.Equals(right);
    }
}
