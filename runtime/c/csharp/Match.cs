#nullable enable
using System;
using System.Linq;
using Brevet.Interop;
using static Brevet.Interop.Native;

namespace Brevet
{
    /// <summary>
    /// The XP, ranks, bonuses, statuses, timers and script state of one match. Any thread with 1 MiB of stack may
    /// call it, and calls wait for each other. Any of them may throw a <see cref="BrevetException"/>.
    /// </summary>
    public sealed unsafe partial class Match : IDisposable
    {
        private readonly Gate gate = new("match", brevet_match_free);

        /// <summary>Loads and compiles the packs, and starts at tick 0. The seed decides every script's luck.</summary>
        public Match(Setup setup, Host host, ulong seed)
        {
            using var source = (setup ?? throw new BrevetException(ErrorKind.Handle, "the setup is null")).Gate.Enter();
            using var call = gate.Enter();
            var callbacks = Callbacks.For(gate.Serve(host ?? throw BrevetException.Usage("the host is null")));
            call.Open(brevet_match_new(source.Handle, &callbacks, seed, out var match), match);
        }

        /// <summary>Reads the ticks since the match began.</summary>
        public long Tick
        {
            get
            {
                using var call = gate.Enter();
                call.Check(brevet_tick(call.Handle, out var tick));
                return (long)tick;
            }
        }

        /// <summary>Moves on to the next tick. Obey the commands straight away: timers run inside <see cref="NextCommand"/>.</summary>
        public void Advance()
        {
            using var call = gate.Enter();
            call.Check(brevet_advance(call.Handle));
        }

        /// <summary>Begins again under the running scripts, with no houses or units. An inspector stays attached.</summary>
        public void Restart(ulong seed)
        {
            using var call = gate.Enter();
            call.Check(brevet_restart(call.Handle, seed));
        }

        /// <summary>The match's state, to keep inside your own save file. Obey all commands first.</summary>
        public string Save()
        {
            using var call = gate.Enter();
            return call.Take(brevet_save(call.Handle, out var save), &save).AsText();
        }

        /// <summary>Goes on from a save, which any language may have made. The host must answer for its units already. Obey the commands afterwards.</summary>
        public void Load(string save) => Load(Utf8.Bytes(save ?? throw BrevetException.Usage("the save is null")));

        /// <summary>The same from its UTF-8.</summary>
        public void Load(ReadOnlySpan<byte> save)
        {
            using var call = gate.Enter();
            fixed (byte* bytes = save.ForMono())
                call.Check(brevet_load(call.Handle, bytes, (nuint)save.Length));
        }

        /// <summary>A hash of the match's state, for lockstep peers to compare as they play.</summary>
        public ulong Checksum()
        {
            using var call = gate.Enter();
            call.Check(brevet_checksum(call.Handle, out var checksum));
            return checksum;
        }

        /// <summary>A hash of its scripts, data and options, to compare beforehand. The report "differences" says why two differ.</summary>
        public ulong Fingerprint()
        {
            using var call = gate.Enter();
            call.Check(brevet_fingerprint(call.Handle, out var fingerprint));
            return fingerprint;
        }

        /// <summary>Whether a pack has been edited since this last said so. It never waits. The first call starts the watch.</summary>
        public bool IsEdited()
        {
            using var call = gate.Enter();
            call.Check(brevet_is_edited(call.Handle, out var isEdited));
            return isEdited != 0;
        }

        /// <summary>Reads the packs again, and gives a line for each change. Call it between ticks, and obey the commands afterwards. If it throws, the old scripts go on.</summary>
        public string[] Reload()
        {
            using var call = gate.Enter();
            return call.Take(brevet_reload(call.Handle, out var changes), &changes).Items.Select(it => it.AsText()).ToArray();
        }

        /// <summary>Frees it, and stops its inspector. Inside a callback, that waits until the call which ran the callback returns.</summary>
        public void Dispose() => gate.Dispose();

        private static uint NotNegative(int number, string name) =>
            number >= 0 ? (uint)number : throw BrevetException.Usage($"`{name}` cannot be negative, but is {number}");
    }
}
