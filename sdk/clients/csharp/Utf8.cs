// Texts to and from C with no garbage.
using System;
using System.Buffers.Text;
using System.Text;

namespace Tumult
{
    static unsafe class Utf8
    {
        /// <summary>The bytes to put on the stack for a name.</summary>
        public const int Short = 512;

        /// <summary>The text's bytes, in the scratch memory if they fit. A zero byte follows them.</summary>
        public static Span<byte> Encode(ReadOnlySpan<char> text, Span<byte> scratch)
        {
            int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            Span<byte> bytes = most <= scratch.Length ? scratch : new byte[most];
            int length = text.IsEmpty ? 0 : Encoding.UTF8.GetBytes(text, bytes);
            bytes[length] = 0;
            return bytes.Slice(0, length);
        }

        public static ReadOnlySpan<byte> At(IntPtr text) => new ReadOnlySpan<byte>((void*)text, Native.Length(text));
    }

    /// <summary>A buffer for building a C text, which is used again and again.</summary>
    sealed class Utf8Builder
    {
        byte[] bytes = new byte[256];
        int length;

        /// <summary>The text so far, and a zero byte.</summary>
        public byte[] Terminated()
        {
            Room(1)[0] = 0;
            return bytes;
        }

        public Utf8Builder Clear()
        {
            length = 0;
            return this;
        }

        public Utf8Builder Append(ReadOnlySpan<char> text)
        {
            if (!text.IsEmpty) length += Encoding.UTF8.GetBytes(text, Room(Encoding.UTF8.GetMaxByteCount(text.Length)));
            return this;
        }

        public Utf8Builder Append(ulong number)
        {
            Utf8Formatter.TryFormat(number, Room(20), out int written);
            length += written;
            return this;
        }

        /// <summary>As a JSON string.</summary>
        public Utf8Builder AppendQuoted(ReadOnlySpan<char> text)
        {
            const string digits = "0123456789abcdef";
            Append("\"");
            int from = 0;
            for (int at = 0; at < text.Length; at++)
            {
                char each = text[at];
                if (each >= ' ' && each != '"' && each != '\\') continue;
                Append(text[from..at]).Append("\\u00").Append(digits.AsSpan(each / 16, 1)).Append(digits.AsSpan(each % 16, 1));
                from = at + 1;
            }
            return Append(text[from..]).Append("\"");
        }

        Span<byte> Room(int needed)
        {
            if (bytes.Length - length < needed) Array.Resize(ref bytes, checked(2 * (length + needed)));
            return bytes.AsSpan(length);
        }
    }
}
