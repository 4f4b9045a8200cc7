#nullable enable
using System;
using Brevet.Interop;
using static Brevet.Interop.Native;

namespace Brevet
{
    public sealed unsafe partial class Match
    {
        /// <summary>
        /// Asks the scripts whether the game may act. They may change the writable fields, and those that are known
        /// only afterwards may be left off the end. If a callback fails the fields are still set, and the answer is
        /// in <see cref="BrevetException.Proceed"/>.
        /// </summary>
        public bool Before(EventId id, in Cause cause, Span<Value> fields, string? carried = null)
        {
            using var call = gate.Enter();
            var passed = call.Write(fields);
            var amended = (NativeValue*)call.Copy(new ReadOnlySpan<byte>(passed, fields.Length * sizeof(NativeValue)));
            byte proceed;
            ErrorKind status;
            fixed (Cause* why = &cause)
                status = brevet_before(call.Handle, id, why, amended, (nuint)fields.Length, call.Text(carried), &proceed);
            if (status is not (ErrorKind.None or ErrorKind.Callback))
                throw call.Failure();
            for (var at = 0; at < fields.Length; at++)
            {
                if (!amended[at].HasBitsOf(passed[at]))
                    fields[at] = gate.Reader.Read(amended + at);
            }
            return status == ErrorKind.None ? proceed != 0 : throw call.Failure(proceed != 0);
        }

        /// <summary>Tells the scripts what the game has done. The fields are those of the event in the game.toml's <c>passes</c>, or else all that it declares.</summary>
        public void Emit(EventId id, in Cause cause, ReadOnlySpan<Value> fields, string? carried = null)
        {
            using var call = gate.Enter();
            fixed (Cause* why = &cause)
                call.Check(brevet_emit(call.Handle, id, why, call.Write(fields), (nuint)fields.Length, call.Text(carried)));
        }

        /// <summary>Whether any script listens for an event. Where its fields are costly to find, ask this first.</summary>
        public bool IsHeard(EventId id)
        {
            using var call = gate.Enter();
            byte isHeard;
            call.Check(brevet_is_heard(call.Handle, id, &isHeard));
            return isHeard != 0;
        }

        /// <summary>
        /// The bonuses with which a shot leaves a unit. Keep and save this with the projectile, and pass it as
        /// <c>carried</c> with the event of its hit. A pack decides its length, so limit the sum over your projectiles.
        /// </summary>
        public string Carry(UnitId unit, EventId id)
        {
            using var call = gate.Enter();
            return call.Take(brevet_carry(call.Handle, unit, id, out var carried), &carried).AsText();
        }

        /// <summary>
        /// Takes the next command to obey. Call it until it is false: after raising events, and after advancing,
        /// spawning, casting, reloading and loading. If a callback fails, go on calling it: no command is lost.
        /// </summary>
        public bool NextCommand(out Command command)
        {
            using var call = gate.Enter();
            NativeCommand native;
            call.Check(brevet_next_command(call.Handle, &native));
            if (native.Word == 0)
            {
                command = default;
                return false;
            }
            gate.CommandsGiven++;
            command = new Command(native, gate);
            return true;
        }

        /// <summary>Says why the game did nothing about the last command. The modder gets one warning, with the script's line.</summary>
        public void Ignored(string reason)
        {
            using var call = gate.Enter();
            call.Check(brevet_ignored(call.Handle, call.Text(reason)));
        }

        /// <summary>Makes the script behind a command pay for the game's work. One fuel is about 15 ns, and every peer must charge the same.</summary>
        public void Charge(in Cause cause, ulong fuel)
        {
            using var call = gate.Enter();
            fixed (Cause* why = &cause)
                call.Check(brevet_charge(call.Handle, why, fuel));
        }

        /// <summary>The same for the script that is asking, inside <see cref="Host.Answer"/>.</summary>
        public void Charge(ulong fuel)
        {
            using var call = gate.Enter();
            call.Check(brevet_charge(call.Handle, null, fuel));
        }
    }
}
