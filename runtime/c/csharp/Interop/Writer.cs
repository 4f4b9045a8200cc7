#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Brevet.Interop
{
    /// <summary>Copies values into native memory, which is a stack: a call inside a callback writes above the call that ran it.</summary>
    internal sealed unsafe class Writer : SafeHandle
    {
        // Enough for any usual call. More comes from the native heap.
        private const int Room = 8192;
        // Looser than the library's own limits. They only stop a list that holds itself from being copied for ever.
        private const int Deepest = 64;
        private const int MostValues = 1 << 21;

        private readonly List<IntPtr> spilled = new();
        private int used;

        public Writer() : base(IntPtr.Zero, ownsHandle: true) => SetHandle(Marshal.AllocHGlobal(Room));

        public override bool IsInvalid => handle == IntPtr.Zero;

        public (int Used, int Spilled) Mark => (used, spilled.Count);

        /// <summary>Frees all that was written since a mark.</summary>
        public void Rewind((int Used, int Spilled) mark)
        {
            used = mark.Used;
            if (spilled.Count > mark.Spilled)
                FreeSpilled(mark.Spilled);
        }

        public byte* Copy(ReadOnlySpan<byte> bytes)
        {
            var copy = Take(bytes.Length);
            bytes.CopyTo(new Span<byte>(copy, bytes.Length));
            return copy;
        }

        public byte* Text(string? text) => text == null ? null : Text(text, isCounted: false, out _);

        public NativeValue* Write(ReadOnlySpan<Value> values)
        {
            var row = (NativeValue*)Take(checked(values.Length * sizeof(NativeValue)));
            var next = row;
            foreach (ref var value in values.ForMono())
                Write(value, next++);
            return row;
        }

        public NativeValue* Write(in Value value)
        {
            var to = (NativeValue*)Take(sizeof(NativeValue));
            Write(value, to);
            return to;
        }

        public void Write(in Value value, NativeValue* to)
        {
            var left = MostValues;
            Write(value, to, 0, ref left);
        }

        protected override bool ReleaseHandle()
        {
            FreeSpilled(0);
            Marshal.FreeHGlobal(handle);
            return true;
        }

        private void Write(in Value value, NativeValue* to, int depth, ref int left)
        {
            *to = default;
            to->Kind = value.Kind;
            if (value.Kind == ValueKind.Number)
                to->As.Number = value.Scalar;
            else if (value.Kind is ValueKind.Unit or ValueKind.House)
                to->As.Id = (uint)value.Scalar;
            else if (value.Kind == ValueKind.Bool)
                to->As.Flag = (byte)value.Scalar;
            else if (value.Content is string text)
                to->As.Text = Text(text, isCounted: true, out to->Count);
            else if (value.Content != null)
                WriteItems((IReadOnlyList<Value>)value.Content, to, depth, ref left);
        }

        private void WriteItems(IReadOnlyList<Value> items, NativeValue* to, int depth, ref int left)
        {
            var count = items.Count;
            if (depth > Deepest || (uint)count > (uint)left)
                throw BrevetException.Usage("a value is too large or too deep: does it hold itself?");
            left -= count;
            var row = (NativeValue*)Take(count * sizeof(NativeValue));
            for (var at = 0; at < count; at++)
                Write(items[at], row + at, depth + 1, ref left);
            to->Count = (uint)(to->Kind == ValueKind.Table ? count / 2 : count);
            to->As.Items = row;
        }

        private byte* Text(string text, bool isCounted, out uint length)
        {
            var size = Utf8.Measure(text, isCounted);
            var bytes = Take(size + 1);
            bytes[Encoding.UTF8.GetBytes(text, new Span<byte>(bytes, size))] = 0;
            length = (uint)size;
            return bytes;
        }

        private byte* Take(int size)
        {
            if (size > Room - used)
                return Spill(size);
            var start = (byte*)handle + used;
            // Whatever comes next may hold a double.
            used += (size + 7) & ~7;
            return start;
        }

        private byte* Spill(int size)
        {
            spilled.Add(Marshal.AllocHGlobal(size));
            return (byte*)spilled[spilled.Count - 1];
        }

        private void FreeSpilled(int kept)
        {
            for (var at = kept; at < spilled.Count; at++)
                Marshal.FreeHGlobal(spilled[at]);
            spilled.RemoveRange(kept, spilled.Count - kept);
        }
    }
}
