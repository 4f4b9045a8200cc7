#nullable enable
using System;

namespace Brevet
{
    /// <summary>Why a call failed. Unless it says otherwise here, nothing has changed.</summary>
    public enum ErrorKind
    {
        /// <summary>No failure. No exception has this kind.</summary>
        None = 0,
        /// <summary>A name, an id or a value is wrong.</summary>
        Usage = 1,
        /// <summary>A setup or a match has been disposed.</summary>
        Handle = 2,
        /// <summary>It was called from inside a callback.</summary>
        Reentered = 3,
        /// <summary>A pack, a game.toml or some Lua is at fault or missing.</summary>
        Pack = 4,
        /// <summary>A save is damaged, or is from a later release.</summary>
        Save = 5,
        /// <summary>A file or a port could not be used.</summary>
        Io = 6,
        /// <summary>The host threw, or gave a wrong value. The handler that asked has changed nothing, and the others have run.</summary>
        Callback = 7,
        /// <summary>A fault in Brevet. The match refuses all calls until it loads a save or restarts.</summary>
        Panic = 8,
        /// <summary>A cast cannot be made now. <see cref="Match.TryCast"/> returns the reason, and does not throw.</summary>
        Refused = 9,
    }

    /// <summary>A failed call. What the host threw during it is the <see cref="Exception.InnerException"/>.</summary>
    public sealed class BrevetException : Exception
    {
        internal BrevetException(ErrorKind kind, string message, Exception? inner = null)
            : base(message, inner) => Kind = kind;

        /// <summary>Whose fault it is, and what has become of the call.</summary>
        public ErrorKind Kind { get; }

        /// <summary>The pack of the first problem, or null.</summary>
        public string? Pack { get; internal set; }

        /// <summary>Its file inside that pack, or null.</summary>
        public string? File { get; internal set; }

        /// <summary>Its line from 1, or 0.</summary>
        public int Line { get; internal set; }

        /// <summary>What <see cref="Match.Before"/> would have returned, if only a callback failed in it. Otherwise null.</summary>
        public bool? Proceed { get; internal set; }

        internal static BrevetException Usage(string message) => new(ErrorKind.Usage, message);
    }
}
