#nullable enable
using System;
using System.Text;

namespace Brevet.Interop
{
    /// <summary>Strings as C has them. One that would not arrive as it is, is refused.</summary>
    internal static unsafe class Utf8
    {
        private static readonly UTF8Encoding Strict = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

        /// <summary>Its size in bytes, once it has been checked.</summary>
        /// <param name="text">The string.</param>
        /// <param name="isCounted">Whether its length goes with it, so that it may hold a NUL, as a script's may.</param>
        public static int Measure(string text, bool isCounted = false)
        {
            var zero = isCounted ? -1 : text.IndexOf('\0');
            if (zero >= 0)
                throw BrevetException.Usage($"a string cannot hold a NUL, but this has one at {zero}");
            try
            {
                return Strict.GetByteCount(text);
            }
            catch (EncoderFallbackException error)
            {
                throw BrevetException.Usage($"a string must be valid Unicode, but this has half a surrogate pair at {error.Index}");
            }
        }

        public static byte[] Bytes(string text)
        {
            var bytes = new byte[Measure(text)];
            Strict.GetBytes(text, bytes);
            return bytes;
        }

        public static ReadOnlySpan<byte> UpToZero(byte* text)
        {
            var length = 0;
            while (text[length] != 0)
                length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Read(byte* text) => Encoding.UTF8.GetString(UpToZero(text));
    }
}
