#nullable enable
using System.Collections.Generic;
using System.Linq;
using Brevet.Interop;

namespace Brevet
{
    /// <summary>What a match knows of a unit. The dead are remembered for two minutes, or while a script holds them.</summary>
    public readonly struct UnitInfo
    {
        private readonly NativeUnitInfo native;

        internal UnitInfo(in NativeUnitInfo native, string typeId)
        {
            this.native = native;
            TypeId = typeId;
        }

        /// <summary>Its type's id. Empty once the unit is forgotten.</summary>
        public string TypeId { get; }

        /// <summary>Its owner.</summary>
        public HouseId House => native.House;

        /// <summary>Its rank, from 0.</summary>
        public int Rank => (int)native.Rank;

        /// <summary>Its total XP.</summary>
        public long Xp => native.Xp;

        /// <summary>The total XP for its next rank; null at its last.</summary>
        public long? NextRankXp => native.NextRankXp < 0 ? null : native.NextRankXp;

        /// <summary>Whether it has yet to be despawned.</summary>
        public bool IsAlive => native.Alive != 0;
    }

    /// <summary>A script's failure, warning or print; or when tracing, an event.</summary>
    public sealed class Notice
    {
        internal Notice(Value table) => Table = table;

        /// <summary>All that the report "notices" says of it.</summary>
        public Value Table { get; }

        /// <summary>"print", "warning", "failed" or "switched_off"; when tracing, "event" or "acted".</summary>
        public string Kind => Table["kind"].AsText();

        /// <summary>All of it on one line that is safe for a terminal.</summary>
        public string Text => Table["text"].AsText();

        /// <summary>The bonus or rule that it comes from, or null.</summary>
        public string? Bonus => Table["bonus"].AsTextOrNull();

        /// <summary>The pack of the problem, or null.</summary>
        public string? Pack => Table["pack"].AsTextOrNull();

        /// <summary>Its file inside that pack, or null.</summary>
        public string? File => Table["file"].AsTextOrNull();

        /// <summary>Its line from 1, or 0.</summary>
        public int Line => Table["line"].IsNil ? 0 : Table["line"].AsInt();

        /// <summary>Its text.</summary>
        public override string ToString() => Text;
    }

    /// <summary>A cast, as its button shows it.</summary>
    public sealed class CastInfo
    {
        private readonly Value table;

        internal CastInfo(Value table) => this.table = table;

        /// <summary>The full name of its bonus.</summary>
        public string Name => table["name"].AsText();

        /// <summary>That bonus's line for people.</summary>
        public string Summary => table["summary"].AsText();

        /// <summary>"none", "unit", "ally", "enemy" or "point".</summary>
        public string Target => table["target"].AsText();

        /// <summary>In cells; null if it reaches anywhere.</summary>
        public double? Range => table["range"].IsNil ? null : table["range"].AsNumber();

        /// <summary>Ticks from one use to the next.</summary>
        public long Cooldown => table["cooldown"].AsLong();

        /// <summary>Ticks until the next.</summary>
        public long ReadyIn => table["ready_in"].AsLong();

        /// <summary>Ticks that it takes.</summary>
        public long Time => table["time"].AsLong();

        /// <summary>Ticks until it runs; null unless it has been begun.</summary>
        public long? DoneIn => table["done_in"].IsNil ? null : table["done_in"].AsLong();

        /// <summary>Each meter, or "credits", with the amount.</summary>
        public IEnumerable<(string Meter, double Amount)> Cost => table["cost"].Entries.Select(it => (it.Key.AsText(), it.Value.AsNumber()));

        /// <summary>Whether it is used by itself, even by a player; null if it has no <c>auto</c>.</summary>
        public bool? Autocast => table["autocast"].IsNil ? null : table["autocast"].AsBool();

        /// <summary>Why it cannot be used now, at any target; or null.</summary>
        public string? Refusal => table["refusal"].AsTextOrNull();
    }

    /// <summary>A meter, as its bar shows it.</summary>
    public sealed class Meter
    {
        private readonly Value table;

        internal Meter(Value table) => this.table = table;

        /// <summary>The name that a pack declared.</summary>
        public string Name => table["name"].AsText();

        /// <summary>From 0 to <see cref="Max"/>.</summary>
        public double Value => table["value"].AsNumber();

        /// <summary>Bonuses included.</summary>
        public double Max => table["max"].AsNumber();

        /// <summary>Points a second.</summary>
        public double Regen => table["regen"].AsNumber();
    }
}
