#nullable enable
using Brevet.Interop;

namespace Brevet
{
    /// <summary>What a script has ordered, and the game is to carry out.</summary>
    public readonly unsafe struct Command
    {
        private readonly NativeCommand native;
        private readonly Gate? gate;
        private readonly long serial;

        internal Command(in NativeCommand native, Gate gate)
        {
            this.native = native;
            this.gate = gate;
            serial = gate.CommandsGiven;
        }

        /// <summary>Which command it is.</summary>
        public CommandId Id => native.Word;

        /// <summary>To be handed back with all that it leads to.</summary>
        public Cause Cause => native.Cause;

        /// <summary>The unit whose bonus gave it, which may since have died; or none.</summary>
        public UnitId By => native.By;

        /// <summary>Whether a bonus or a rule gave it, and not the console.</summary>
        public bool IsScript => native.IsScript != 0;

        /// <summary>Of a <c>unit.replace_with</c>: whether it promotes the unit.</summary>
        public bool IsPromotion => native.IsPromotion != 0;

        /// <summary>Of the same: whether a change back should lose nothing.</summary>
        public bool IsMorph => native.IsMorph != 0;

        /// <summary>How many arguments it has.</summary>
        public int Count => (int)native.Count;

        /// <summary>
        /// The unit or house that it was called on (nothing for <c>world.</c>), then every declared argument, of its
        /// declared type or nil. Once the match has given its next command this throws, but a value that was read may be kept.
        /// </summary>
        public Value this[int index]
        {
            get
            {
                using var call = (gate ?? throw BrevetException.Usage("this is no command")).Enter();
                if (serial != gate.CommandsGiven)
                    throw BrevetException.Usage("the match has given another command: read the arguments of each before taking the next");
                return new Arguments(gate.Reader, native.Args, Count)[index];
            }
        }
    }
}
