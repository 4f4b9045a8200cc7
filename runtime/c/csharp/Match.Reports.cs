#nullable enable
using System;
using System.Linq;
using static Brevet.Interop.Native;

namespace Brevet
{
    public sealed unsafe partial class Match
    {
        /// <summary>One of the reports that the manual lists. Those that it marks only read.</summary>
        public Value Report(string name, params Value[] args)
        {
            using var call = gate.Enter();
            var row = new ReadOnlySpan<Value>(args);
            return call.Take(brevet_report(call.Handle, call.Text(name), call.Write(row), (nuint)row.Length, out var report), &report);
        }

        /// <summary>Scripts' failures, warnings and prints since you last asked. Show them each frame. With none, it allocates nothing.</summary>
        public Notice[] TakeNotices() => Each(Report("notices"), it => new Notice(it));

        /// <summary>The casts of a unit or a house.</summary>
        public CastInfo[] Casts(Value holder) => Each(Report("casts", holder), it => new CastInfo(it));

        /// <summary>Reads the meters of a unit or a house.</summary>
        public Meter[] Meters(Value holder) => Each(Report("meters", holder), it => new Meter(it));

        /// <summary>Starts or stops giving a notice for each event, and keeping the report "amendments".</summary>
        public void Trace(bool isOn)
        {
            using var call = gate.Enter();
            call.Check(brevet_trace(call.Handle, Flag(isOn)));
        }

        /// <summary>Starts the report "timings" afresh, or stops it.</summary>
        public void Profile(bool isOn)
        {
            using var call = gate.Enter();
            call.Check(brevet_profile(call.Handle, Flag(isOn)));
        }

        /// <summary>Adds something of the game's own to the report "dropped", such as a build of a type that a reload has removed.</summary>
        public void AddDropped(string kind, string name, int holders, string message)
        {
            using var call = gate.Enter();
            call.Check(brevet_add_dropped(call.Handle, call.Text(kind), call.Text(name), NotNegative(holders, nameof(holders)), call.Text(message)));
        }

        private static T[] Each<T>(Value list, Func<Value, T> read) =>
            list.Items.Count == 0 ? Array.Empty<T>() : list.Items.Select(read).ToArray();
    }
}
