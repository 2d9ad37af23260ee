using System;
using System.Reflection;

namespace Tumult
{
    /// <summary>Which column type a C# type stands for.</summary>
    static unsafe class CellType
    {
        /// <summary>Indexed by the TUMULT_ type.</summary>
        static readonly (string Name, Type? Type)[] Types =
        {
            ("any", null), ("bool", typeof(bool)), ("u8", typeof(byte)), ("u16", typeof(ushort)), ("u32", typeof(uint)),
            ("u64", typeof(ulong)), ("i32", typeof(int)), ("i64", typeof(long)), ("f32", typeof(float)),
            ("f64", typeof(double)), ("symbol", typeof(Symbol)), ("id", typeof(Id)),
        };

        /// <summary>A scalar fits any number of lanes, which is given as 0. A struct of floats is a vector.</summary>
        public static (uint Type, uint Lanes) Of<T>() where T : unmanaged
        {
            int scalar = Array.FindIndex(Types, each => each.Type == typeof(T));
            if (scalar >= 0) return ((uint)scalar, 0);
            FieldInfo[] fields = typeof(T).GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            if (sizeof(T) % sizeof(float) == 0 && Array.TrueForAll(fields, field => field.FieldType == typeof(float)))
            {
                return (Native.TUMULT_F32, (uint)(sizeof(T) / sizeof(float)));
            }
            throw new TumultException($"no column holds {typeof(T).Name}");
        }

        /// <summary>Such as "`agents.position` holds 3 of f32 (Single)".</summary>
        public static string Describe(Native.tumult_column* column)
        {
            var (name, type) = Types[column->type];
            return $"{FullName(column)} holds {(column->lanes == 1 ? "" : $"{column->lanes} of ")}{name} ({type?.Name})";
        }

        public static string FullName(Native.tumult_column* column)
            => $"`{Native.Text(((Native.tumult_table*)column->table)->name)}.{Native.Text(column->name)}`";

        /// <summary>How many of T fill the column, which must be of T's type.</summary>
        public static int Count<T>(Native.tumult_column* column) where T : unmanaged
        {
            long rows = ((Native.tumult_table*)column->table)->rows;
            bool whole = column->type == Native.TUMULT_F32 && sizeof(T) != sizeof(float);
            return checked((int)(whole ? rows : rows * column->lanes));
        }
    }
}
