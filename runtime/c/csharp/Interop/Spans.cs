#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Brevet.Interop
{
    internal static class Spans
    {
        /// <summary>Under Mono 6, a netstandard library cannot index, pin or loop over a read-only span: those methods are missing.</summary>
        public static Span<T> ForMono<T>(this ReadOnlySpan<T> span) => MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);
    }
}
