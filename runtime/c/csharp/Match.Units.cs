#nullable enable
using static Brevet.Interop.Native;

namespace Brevet
{
    public sealed unsafe partial class Match
    {
        /// <summary>Adds a house, or gives the one of that name another faction and table of props.</summary>
        public HouseId AddHouse(string name, string? faction = null, Value props = default)
        {
            using var call = gate.Enter();
            call.Check(brevet_add_house(call.Handle, call.Text(name), call.Text(faction), call.Write(props), out var house));
            return house;
        }

        /// <summary>Registers a new unit, with the bonuses and XP of that rank. Answer for it from the next call on. To obey <c>world.spawn</c>, pass that command's cause.</summary>
        public UnitId Spawn(string typeId, HouseId house, in Cause cause, int rank = 0)
        {
            using var call = gate.Enter();
            call.Check(brevet_spawn(call.Handle, call.Text(typeId), house, NotNegative(rank, nameof(rank)), cause, out var unit));
            return unit;
        }

        /// <summary>Ends a living unit. Call it before you emit the hit that killed it, and answer for it until there are no more commands.</summary>
        public void Despawn(UnitId unit)
        {
            using var call = gate.Enter();
            call.Check(brevet_despawn(call.Handle, unit));
        }

        /// <summary>Turns a living unit into another type, for which you must answer already. To obey <c>unit.replace_with</c>, pass that command's cause.</summary>
        public void Replace(UnitId unit, string typeId, in Cause cause)
        {
            using var call = gate.Enter();
            call.Check(brevet_replace(call.Handle, unit, call.Text(typeId), cause));
        }

        /// <summary>Gives a living unit to another house.</summary>
        public void SetHouse(UnitId unit, HouseId house, in Cause cause)
        {
            using var call = gate.Enter();
            call.Check(brevet_set_house(call.Handle, unit, house, cause));
        }

        /// <summary>Awards XP to a living unit, and promotes it.</summary>
        public void AddXp(UnitId unit, long amount, in Cause cause)
        {
            using var call = gate.Enter();
            call.Check(brevet_add_xp(call.Handle, unit, amount, cause));
        }

        /// <summary>Gives a living unit a rank, and the XP that it takes.</summary>
        public void SetRank(UnitId unit, int rank, in Cause cause)
        {
            using var call = gate.Enter();
            call.Check(brevet_set_rank(call.Handle, unit, NotNegative(rank, nameof(rank)), cause));
        }

        /// <summary>Puts a status on a living unit for some ticks, or with 0 until it is removed.</summary>
        public void AddStatus(UnitId unit, StatusId status, in Cause cause, int ticks = 0)
        {
            using var call = gate.Enter();
            call.Check(brevet_add_status(call.Handle, unit, status, NotNegative(ticks, nameof(ticks)), cause));
        }

        /// <summary>Removes a status that the game added. The same status from a bonus stays.</summary>
        public void RemoveStatus(UnitId unit, StatusId status, in Cause cause)
        {
            using var call = gate.Enter();
            call.Check(brevet_remove_status(call.Handle, unit, status, cause));
        }

        /// <summary>Reads whether the game or any bonus has put a status on a unit.</summary>
        public bool HasStatus(UnitId unit, StatusId status)
        {
            using var call = gate.Enter();
            byte hasIt;
            call.Check(brevet_has_status(call.Handle, unit, status, &hasIt));
            return hasIt != 0;
        }

        /// <summary>Reads a unit's stat, given its base, with every bonus applied. It runs no Lua.</summary>
        public double Stat(UnitId unit, StatId stat, double baseValue)
        {
            using var call = gate.Enter();
            double value;
            call.Check(brevet_stat(call.Handle, unit, stat, baseValue, &value));
            return value;
        }

        /// <summary>Reads what the match knows of a unit, living or dead.</summary>
        public UnitInfo GetUnit(UnitId unit)
        {
            using var call = gate.Enter();
            call.Check(brevet_get_unit(call.Handle, unit, out var info));
            return new UnitInfo(info, gate.Reader.Text(info.TypeId)!);
        }
    }
}
