#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Brevet.Interop;
using static Brevet.Interop.Native;

namespace Brevet
{
    /// <summary>A game's description, packs and options: all that a match is made from. Its words hold for every match of that game.toml.</summary>
    public sealed unsafe class Setup : IDisposable
    {
        internal readonly Gate Gate = new("setup", brevet_setup_free);

        /// <summary>Starts from the text of a game.toml.</summary>
        public Setup(string gameToml)
        {
            using var call = Gate.Enter();
            call.Open(brevet_setup_new(call.Text(gameToml), out var setup), setup);
        }

        /// <summary>The native library's release, such as "1.0.0".</summary>
        public static string Version => Utf8.Read(brevet_version());

        /// <summary>Looks up an event that the game.toml offers.</summary>
        public EventId Event(string name) => (EventId)Word(WordKind.Event, name);

        /// <summary>Looks up a field or a query.</summary>
        public QueryId Query(string name) => (QueryId)Word(WordKind.Query, name);

        /// <summary>Looks up a command.</summary>
        public CommandId Command(string name) => (CommandId)Word(WordKind.Command, name);

        /// <summary>Looks up a stat.</summary>
        public StatId Stat(string name) => (StatId)Word(WordKind.Stat, name);

        /// <summary>Looks up a status.</summary>
        public StatusId Status(string name) => (StatusId)Word(WordKind.Status, name);

        /// <summary>The text of the game.toml to ship to modders.</summary>
        public string Describe()
        {
            using var call = Gate.Enter();
            return call.Take(brevet_setup_describe(call.Handle, out var text), &text).AsText();
        }

        /// <summary>Asks for a pack: the path of a folder or a zip, or the name of an installed or built-in one. It is read as a match is made.</summary>
        public void AddPack(string pack)
        {
            using var call = Gate.Enter();
            call.Check(brevet_setup_add_pack(call.Handle, call.Text(pack)));
        }

        /// <summary>Names a folder of installed packs.</summary>
        public void AddFolder(string folder)
        {
            using var call = Gate.Enter();
            call.Check(brevet_setup_add_folder(call.Handle, call.Text(folder)));
        }

        /// <summary>Builds a pack in, from its files by their paths with <c>/</c>. It can then be asked for, or depended on, by its name.</summary>
        public void BuildIn(IReadOnlyDictionary<string, byte[]> files)
        {
            using var call = Gate.Enter();
            var all = files?.ToArray() ?? throw BrevetException.Usage("`files` is null");
            var native = new NativeFile[all.Length];
            for (var at = 0; at < all.Length; at++)
            {
                var bytes = all[at].Value ?? throw BrevetException.Usage($"the bytes of `{all[at].Key}` are null");
                native[at] = new NativeFile { Path = call.Text(all[at].Key), Bytes = call.Copy(bytes), Size = (nuint)bytes.Length };
            }
            fixed (NativeFile* first = native)
                call.Check(brevet_setup_build_in(call.Handle, first, (nuint)native.Length));
        }

        /// <summary>Gives <c>pack.setting</c> or <c>pack.bonus.param</c> a value, as the command's <c>--set</c> does.</summary>
        public void Set(string key, string value)
        {
            using var call = Gate.Enter();
            call.Check(brevet_setup_set(call.Handle, call.Text(key), call.Text(value)));
        }

        /// <summary>Leaves a bonus or a rule out.</summary>
        public void Without(string name)
        {
            using var call = Gate.Enter();
            call.Check(brevet_setup_without(call.Handle, call.Text(name)));
        }

        /// <summary>Changes one of the scripts' budgets, such as "handler_fuel".</summary>
        public void Limit(string name, ulong value)
        {
            using var call = Gate.Enter();
            call.Check(brevet_setup_limit(call.Handle, call.Text(name), value));
        }

        /// <summary>Gives an inspector's page a file of the game's own, such as "main.js".</summary>
        public void AddPageFile(string name, string contents)
        {
            using var call = Gate.Enter();
            call.Check(brevet_setup_add_page_file(call.Handle, call.Text(name), call.Text(contents)));
        }

        /// <summary>Frees it. The matches that were made from it go on.</summary>
        public void Dispose() => Gate.Dispose();

        private uint Word(WordKind kind, string name)
        {
            using var call = Gate.Enter();
            call.Check(brevet_setup_word(call.Handle, kind, call.Text(name), out var word));
            return word;
        }
    }
}
