#nullable enable
using Brevet.Interop;

namespace Brevet
{
    /// <summary>
    /// What a match asks of the game, on the thread that called it. What a method throws comes out of that call,
    /// inside a <see cref="BrevetException"/>. <see cref="Answer"/>, <see cref="BaseStat"/>, <see cref="Look"/> and the two
    /// <c>WhyNot</c>s may use the match's members that "read". Only <see cref="Obey"/> may use the others.
    /// </summary>
    public abstract class Host
    {
        /// <summary>Answers a field or a query, and changes nothing. For a list of units, give every candidate in any order.</summary>
        public abstract Value Answer(QueryId query, Arguments args);

        /// <summary>Carries out all that <see cref="Match.NextCommand"/> gives. Of the match's calls, only <see cref="Match.Poll"/> runs it.</summary>
        public abstract void Obey();

        /// <summary>A stat before bonuses, or null for its default.</summary>
        public virtual double? BaseStat(UnitId unit, StatId stat, string? weapon) => null;

        /// <summary>Whether two different houses are on one side.</summary>
        public virtual bool Allied(HouseId a, HouseId b) => false;

        /// <summary>How many cells apart two points are, for a cast's range; or null for a straight line.</summary>
        public virtual double? Distance((double X, double Y) start, (double X, double Y) finish) => null;

        /// <summary>Why a house cannot aim a cast at a unit, as in "is hidden"; or null. It is sought if the cast's filter names it.</summary>
        public virtual string? WhyNotTarget(HouseId house, UnitId target, bool isSought) => null;

        /// <summary>The same for a unit that can aim no cast at all.</summary>
        public virtual string? WhyNotAim(UnitId caster) => null;

        /// <summary>A debugger begins to ask its own questions, or has finished. If results depend on a count of your work, put it back then.</summary>
        public virtual void Aside(bool begins) { }

        /// <summary>
        /// Gives the packs' merged data, from which to answer from now on: inside the match's constructor, at each
        /// reload, and again with the old data if that reload fails. To throw is to refuse the packs.
        /// </summary>
        public virtual void UseData(Value data) { }

        /// <summary>How the game shows itself on an inspector's page, or nil for the usual way. The manual lists each name with its arguments.</summary>
        public virtual Value Look(string name, Arguments args) => default;
    }

    /// <summary>The unit or house that is asked (nothing for <c>world.</c>), then the query's declared arguments.</summary>
    public readonly unsafe ref struct Arguments
    {
        private readonly Reader reader;
        private readonly NativeValue* values;

        internal Arguments(Reader reader, NativeValue* values, int count)
        {
            this.reader = reader;
            this.values = values;
            Count = count;
        }

        /// <summary>How many there are.</summary>
        public int Count { get; }

        /// <summary>One of them, from 0. A list or a table is copied each time.</summary>
        public Value this[int index] => (uint)index < (uint)Count
            ? reader.Read(values + index)
            : throw BrevetException.Usage($"there is no argument {index} among {Count}: they count from 0");
    }
}
