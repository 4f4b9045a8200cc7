#nullable enable
using System;
using System.Collections.Generic;
using static Brevet.Interop.Native;

namespace Brevet
{
    public sealed unsafe partial class Match
    {
        /// <summary>Reads a field, asks a query or queues a command by its name, such as "unit.add_bonus", as a script would. The arguments start with what it is called on.</summary>
        public Value Call(string name, params Value[] args)
        {
            using var call = gate.Enter();
            var row = new ReadOnlySpan<Value>(args);
            return call.Take(brevet_call(call.Handle, call.Text(name), call.Write(row), (nuint)row.Length, out var result), &result);
        }

        /// <summary>Raises any event by its full name, with a table of its fields. Gives those as scripts have left them, or nil if one has cancelled it.</summary>
        public Value Raise(string name, Value fields)
        {
            using var call = gate.Enter();
            return call.Take(brevet_raise(call.Handle, call.Text(name), call.Write(fields), out var amended), &amended);
        }

        /// <summary>Runs Lua under a handler's budgets, with the local <c>unit</c> if one is given. Gives its results.</summary>
        public IReadOnlyList<Value> Eval(string source, UnitId unit = UnitId.None)
        {
            using var call = gate.Enter();
            return call.Take(brevet_eval(call.Handle, call.Text(source), unit, out var results), &results).Items;
        }

        /// <summary>
        /// Starts an inspector on 127.0.0.1, for live edits, the page and the debugger, and gives the page's address.
        /// With no port it takes the first free one from 7070, and with 0 any. Lockstep play needs it read-only.
        /// </summary>
        public string Attach(int? port = null, bool readOnly = false)
        {
            using var call = gate.Enter();
            return call.Take(brevet_attach(call.Handle, port ?? UsualPort, Flag(readOnly), out var address), &address).AsText();
        }

        /// <summary>Lets the inspector, if there is one, reload edits and answer the page. Call it once a frame between ticks, also while paused.</summary>
        public void Poll()
        {
            using var call = gate.Enter();
            call.Check(brevet_poll(call.Handle));
        }

        /// <summary>Stops the inspector.</summary>
        public void Detach()
        {
            using var call = gate.Enter();
            call.Check(brevet_detach(call.Handle));
        }
    }
}
