#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Brevet.Interop
{
    /// <summary>The functions of brevet.h. C's bool is a byte, and those that run each frame take only pointers, which need no stub.</summary>
    internal static unsafe class Native
    {
        public const int UsualPort = -1;
        public const CallingConvention C = CallingConvention.Cdecl;
        private const string Library = "brevet";

        public static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_new(byte* gameToml, out IntPtr setup);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_free(IntPtr setup);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_word(IntPtr setup, WordKind kind, byte* name, out uint word);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_describe(IntPtr setup, out NativeValue gameToml);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_add_pack(IntPtr setup, byte* pack);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_add_folder(IntPtr setup, byte* folder);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_build_in(IntPtr setup, NativeFile* files, nuint count);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_set(IntPtr setup, byte* key, byte* value);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_without(IntPtr setup, byte* name);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_limit(IntPtr setup, byte* name, ulong value);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_setup_add_page_file(IntPtr setup, byte* name, byte* contents);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_match_new(IntPtr setup, NativeHost* host, ulong seed, out IntPtr match);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_match_free(IntPtr match);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_restart(IntPtr match, ulong seed);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_advance(IntPtr match);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_tick(IntPtr match, out ulong tick);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_save(IntPtr match, out NativeValue save);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_load(IntPtr match, byte* bytes, nuint size);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_checksum(IntPtr match, out ulong checksum);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_fingerprint(IntPtr match, out ulong fingerprint);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_is_edited(IntPtr match, out byte isEdited);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_reload(IntPtr match, out NativeValue changes);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_add_house(IntPtr match, byte* name, byte* faction, NativeValue* props, out HouseId house);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_spawn(IntPtr match, byte* typeId, HouseId house, uint rank, in Cause cause, out UnitId unit);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_despawn(IntPtr match, UnitId unit);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_replace(IntPtr match, UnitId unit, byte* typeId, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_set_house(IntPtr match, UnitId unit, HouseId house, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_add_xp(IntPtr match, UnitId unit, long amount, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_set_rank(IntPtr match, UnitId unit, uint rank, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_add_status(IntPtr match, UnitId unit, StatusId status, uint ticks, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_remove_status(IntPtr match, UnitId unit, StatusId status, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_has_status(IntPtr match, UnitId unit, StatusId status, byte* hasIt);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_stat(IntPtr match, UnitId unit, StatId stat, double baseValue, double* value);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_get_unit(IntPtr match, UnitId unit, out NativeUnitInfo info);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_before(IntPtr match, EventId id, Cause* cause, NativeValue* fields, nuint count, byte* carried, byte* proceed);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_emit(IntPtr match, EventId id, Cause* cause, NativeValue* fields, nuint count, byte* carried);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_is_heard(IntPtr match, EventId id, byte* isHeard);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_carry(IntPtr match, UnitId unit, EventId id, out NativeValue carried);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_next_command(IntPtr match, NativeCommand* command);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_ignored(IntPtr match, byte* reason);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_charge(IntPtr match, Cause* cause, ulong fuel);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_cast(IntPtr match, NativeValue* caster, byte* name, NativeValue* target, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_check_cast(IntPtr match, NativeValue* caster, byte* name, NativeValue* target, byte* isInRange);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_interrupt(IntPtr match, NativeValue* caster, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_autocast(IntPtr match, NativeValue* caster, byte computer, in Cause cause);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_report(IntPtr match, byte* name, NativeValue* args, nuint count, out NativeValue report);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_call(IntPtr match, byte* name, NativeValue* args, nuint count, out NativeValue result);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_raise(IntPtr match, byte* name, NativeValue* fields, out NativeValue amended);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_eval(IntPtr match, byte* source, UnitId unit, out NativeValue results);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_trace(IntPtr match, byte isOn);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_profile(IntPtr match, byte isOn);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_add_dropped(IntPtr match, byte* kind, byte* name, uint holders, byte* message);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_attach(IntPtr match, int port, byte readOnly, out NativeValue address);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_poll(IntPtr match);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_detach(IntPtr match);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern NativeError* brevet_last_error();

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern byte brevet_fail(byte* message);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern byte* brevet_version();

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        public static extern ErrorKind brevet_value_free(NativeValue* value);
    }
}
