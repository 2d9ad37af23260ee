#if NET
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

/// <summary>Writes C++ that compiles only if the library's structs, constants and signatures are those of the C headers.</summary>
static class Layout
{
    const BindingFlags Every = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static;

    public static void Write(TextWriter output)
    {
        Type native = typeof(Tumult.World).Assembly.GetType("Tumult.Native", throwOnError: true)!;
        output.WriteLine("#include \"layout.hpp\"");
        foreach (Type type in native.GetNestedTypes().Where(type => type.IsValueType))
        {
            FieldInfo[] fields = type.GetFields();
            string fits = fields[0].Name == "size" ? ">=" : "==";
            output.WriteLine($"static_assert(sizeof({type.Name}) {fits} {Marshal.SizeOf(type)});");
            foreach (FieldInfo field in fields)
            {
                string member = $"decltype({type.Name}::{field.Name})";
                output.WriteLine($"static_assert(offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)});");
                output.WriteLine($"static_assert(shape<{member}> == {Shape(field.FieldType)});");
                // A field that C# calls, such as use_table, has a typed property, such as UseTable.
                Type? called = type.GetProperty(field.Name.Replace("_", ""), Every | BindingFlags.Instance | BindingFlags.IgnoreCase)?.PropertyType;
                if (called == null) continue;
                output.WriteLine(Signature($"{member}{{}}", called.GetFunctionPointerReturnType(), called.GetFunctionPointerParameterTypes()));
            }
        }
        foreach (FieldInfo constant in native.GetFields(Every).Where(field => field.Name.StartsWith("TUMULT_")))
        {
            object? value = constant.GetRawConstantValue();
            output.WriteLine($"static_assert({constant.Name} == {(value is string ? $"std::string_view(\"{value}\")" : value)});");
        }
        foreach (MethodInfo method in native.GetMethods(Every).Where(method => method.Name.StartsWith("tumult_")))
        {
            output.WriteLine(Signature($"&{method.Name}", method.ReturnType, method.GetParameters().Select(each => each.ParameterType).ToArray()));
        }
    }

    static string Signature(string function, Type result, Type[] parameters)
        => $"static_assert(signature({function}) == std::array{{{string.Join(", ", parameters.Prepend(result).Select(Shape))}}});";

    /// <summary>As `shape` in layout.hpp.</summary>
    static int Shape(Type type)
    {
        if (type == typeof(void)) return 0;
        if (type == typeof(float) || type == typeof(double)) return -Marshal.SizeOf(type);
        return type.IsValueType ? Marshal.SizeOf(type) : IntPtr.Size;
    }
}
#endif
