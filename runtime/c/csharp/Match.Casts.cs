#nullable enable
using System.Diagnostics.CodeAnalysis;
using static Brevet.Interop.Native;

namespace Brevet
{
    public sealed unsafe partial class Match
    {
        /// <summary>
        /// Has a unit or a house use a cast, at nil, a unit, or a list of x and y. Obey the commands afterwards.
        /// If it is refused, the reason is one to show to the player.
        /// </summary>
        public bool TryCast(Value caster, string name, Value target, in Cause cause, [NotNullWhen(false)] out string? refusal)
        {
            using var call = gate.Enter();
            refusal = call.Refusal(brevet_cast(call.Handle, call.Write(caster), call.Text(name), call.Write(target), cause));
            return refusal == null;
        }

        /// <summary>Refuses a cast as <see cref="TryCast"/> would, but for its range: out of range, walk closer first.</summary>
        public bool CanCast(Value caster, string name, Value target, out bool isInRange, [NotNullWhen(false)] out string? refusal)
        {
            using var call = gate.Enter();
            byte inRange = 0;
            refusal = call.Refusal(brevet_check_cast(call.Handle, call.Write(caster), call.Text(name), call.Write(target), &inRange));
            isInRange = inRange != 0;
            return refusal == null;
        }

        /// <summary>Breaks off the cast that a unit or a house has begun, as a new order should.</summary>
        public void Interrupt(Value caster, in Cause cause)
        {
            using var call = gate.Enter();
            call.Check(brevet_interrupt(call.Handle, call.Write(caster), cause));
        }

        /// <summary>Makes the casts that find a target in range by themselves: those on autocast, or for the computer all.</summary>
        public void Autocast(Value caster, bool computer, in Cause cause)
        {
            using var call = gate.Enter();
            call.Check(brevet_autocast(call.Handle, call.Write(caster), Flag(computer), cause));
        }
    }
}
