#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Brevet.Interop
{
    /// <summary>Copies values out of native memory. It remembers short texts, so that an id is allocated only once.</summary>
    internal sealed unsafe class Reader
    {
        private const int LongestKnown = 256;
        private const int MostKnown = 4096;

        private readonly Dictionary<ulong, string> known = new();
        private readonly char[] decoded = new char[LongestKnown];

        public Value Read(NativeValue* value) => value->Kind switch
        {
            ValueKind.Number => value->As.Number,
            ValueKind.Unit or ValueKind.House => new Value(value->Kind, value->As.Id),
            _ => ReadRest(value),
        };

        public string? Text(byte* text) => text == null ? null : Text(Utf8.UpToZero(text));

        private Value ReadRest(NativeValue* value) => value->Kind switch
        {
            ValueKind.Bool => value->As.Flag != 0,
            ValueKind.Text or ValueKind.Type => new Value(value->Kind, 0, Text(new ReadOnlySpan<byte>(value->As.Text, (int)value->Count))),
            ValueKind.List => new Value(value->Kind, 0, Row((NativeValue*)value->As.Items, value->Count)),
            ValueKind.Table => new Value(value->Kind, 0, Row((NativeValue*)value->As.Items, 2 * value->Count)),
            _ => Value.Nil,
        };

        private Value[] Row(NativeValue* first, uint count)
        {
            var row = count == 0 ? Array.Empty<Value>() : new Value[count];
            for (var at = 0; at < row.Length; at++)
                row[at] = Read(first + at);
            return row;
        }

        private string Text(ReadOnlySpan<byte> bytes)
        {
            if (bytes.IsEmpty)
                return "";
            if (bytes.Length > LongestKnown)
                return Encoding.UTF8.GetString(bytes);
            // FNV-1a.
            var hash = 0xcbf29ce484222325;
            foreach (var next in bytes.ForMono())
                hash = unchecked((hash ^ next) * 0x100000001b3);
            ReadOnlySpan<char> chars = decoded.AsSpan(0, Encoding.UTF8.GetChars(bytes, decoded));
            if (known.TryGetValue(hash, out var text) && chars.SequenceEqual(text))
                return text;
            if (known.Count == MostKnown)
                known.Clear();
            return known[hash] = new string(chars);
        }
    }
}
