#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;
using Brevet.Interop;

namespace Brevet
{
    /// <summary>
    /// Why something happens: scripts read its name as <c>event.cause</c>. Hand a command's cause back with all
    /// that the command leads to, since that is how endless chains are stopped. It may be kept on a projectile.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Cause
    {
        private const int NameBytes = 168;

        private fixed byte name[NameBytes];
        private fixed ulong chain[3];

        /// <summary>A cause that starts with the game, such as "weapon".</summary>
        public Cause(string name) => this = default(Cause).Then(name);

        /// <summary>The same. For one that is used in every tick, keep the result.</summary>
        public static implicit operator Cause(string name) => new(name);

        /// <summary>What scripts read. Each use makes a string.</summary>
        public readonly string Name
        {
            get
            {
                var copy = this;
                var bytes = new ReadOnlySpan<byte>(copy.name, NameBytes);
                var end = bytes.IndexOf((byte)0);
                return Encoding.UTF8.GetString(end < 0 ? bytes : bytes.Slice(0, end));
            }
        }

        /// <summary>Reads what <see cref="ToBytes"/> gave.</summary>
        public static Cause FromBytes(ReadOnlySpan<byte> bytes) => bytes.Length == sizeof(Cause)
            ? MemoryMarshal.Read<Cause>(bytes)
            : throw BrevetException.Usage($"a cause is {sizeof(Cause)} bytes, not {bytes.Length}");

        /// <summary>All of it, for a save.</summary>
        public readonly byte[] ToBytes()
        {
            var copy = this;
            return new ReadOnlySpan<byte>(&copy, sizeof(Cause)).ToArray();
        }

        /// <summary>The same chain under another name, as when a hit leads to an "explosion".</summary>
        public readonly Cause Then(string name)
        {
            if (Utf8.Measure(name ?? throw BrevetException.Usage("a cause's name is null")) >= NameBytes)
                throw BrevetException.Usage($"a cause's name must be shorter than {NameBytes} bytes");
            var next = this;
            var bytes = new Span<byte>(next.name, NameBytes);
            bytes.Clear();
            Encoding.UTF8.GetBytes(name, bytes);
            return next;
        }

        /// <summary>Its name.</summary>
        public override readonly string ToString() => Name;
    }
}
