#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Brevet.Interop
{
    /// <summary>IL2CPP knows this by its name, and lets native code call only static methods that have it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>Passes the library's questions to a host. No exception may unwind into native code.</summary>
    internal static unsafe class Callbacks
    {
        private const byte Done = 1;

        // A function pointer lasts only as long as its delegate.
        private static readonly List<Delegate> Kept = new();
        private static readonly NativeHost Shared = new()
        {
            Answer = Pointer<AnswerCallback>(Answer),
            BaseStat = Pointer<BaseStatCallback>(BaseStat),
            Allied = Pointer<AlliedCallback>(Allied),
            Distance = Pointer<DistanceCallback>(Distance),
            WhyNotTarget = Pointer<WhyNotTargetCallback>(WhyNotTarget),
            WhyNotAim = Pointer<WhyNotAimCallback>(WhyNotAim),
            Aside = Pointer<AsideCallback>(Aside),
            UseData = Pointer<UseDataCallback>(UseData),
            Obey = Pointer<ObeyCallback>(Obey),
            Look = Pointer<LookCallback>(Look),
        };

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte AnswerCallback(IntPtr user, QueryId query, NativeValue* args, nuint count, NativeValue* answer);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte BaseStatCallback(IntPtr user, UnitId unit, StatId stat, byte* weapon, double* result);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte AlliedCallback(IntPtr user, HouseId a, HouseId b, byte* allied);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte DistanceCallback(IntPtr user, double* from, double* to, double* cells);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte WhyNotTargetCallback(IntPtr user, HouseId house, UnitId target, byte isSought, byte** why);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte WhyNotAimCallback(IntPtr user, UnitId caster, byte** why);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte AsideCallback(IntPtr user, byte begins);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte UseDataCallback(IntPtr user, NativeValue* data);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte ObeyCallback(IntPtr user);

        [UnmanagedFunctionPointer(Native.C)]
        private delegate byte LookCallback(IntPtr user, byte* name, NativeValue* args, nuint count, NativeValue* answer);

        public static NativeHost For(IntPtr user)
        {
            var host = Shared;
            host.User = user;
            return host;
        }

        private static IntPtr Pointer<T>(T callback) where T : Delegate
        {
            Kept.Add(callback);
            return Marshal.GetFunctionPointerForDelegate(callback);
        }

        private static Gate GateOf(IntPtr user) => (Gate)GCHandle.FromIntPtr(user).Target;

        private static byte Fail(IntPtr user, Exception thrown)
        {
            try
            {
                GateOf(user).Thrown ??= thrown;
                fixed (byte* message = Encoding.UTF8.GetBytes($"{thrown.GetType().Name}: {thrown.Message}\0"))
                    return Native.brevet_fail(message);
            }
            catch (Exception)
            {
                // `Message` is the game's code too.
                return Native.brevet_fail(null);
            }
        }

        [MonoPInvokeCallback(typeof(AnswerCallback))]
        private static byte Answer(IntPtr user, QueryId query, NativeValue* args, nuint count, NativeValue* answer)
        {
            try
            {
                var gate = GateOf(user);
                var value = gate.Host.Answer(query, new Arguments(gate.Reader, args, (int)count));
                gate.NextReply().Write(value, answer);
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(BaseStatCallback))]
        private static byte BaseStat(IntPtr user, UnitId unit, StatId stat, byte* weapon, double* result)
        {
            try
            {
                var gate = GateOf(user);
                if (gate.Host.BaseStat(unit, stat, gate.Reader.Text(weapon)) is double value)
                    *result = value;
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(AlliedCallback))]
        private static byte Allied(IntPtr user, HouseId a, HouseId b, byte* allied)
        {
            try
            {
                *allied = Native.Flag(GateOf(user).Host.Allied(a, b));
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(DistanceCallback))]
        private static byte Distance(IntPtr user, double* from, double* to, double* cells)
        {
            try
            {
                if (GateOf(user).Host.Distance((from[0], from[1]), (to[0], to[1])) is double value)
                    *cells = value;
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(WhyNotTargetCallback))]
        private static byte WhyNotTarget(IntPtr user, HouseId house, UnitId target, byte isSought, byte** why)
        {
            try
            {
                var reason = GateOf(user).Host.WhyNotTarget(house, target, isSought != 0);
                *why = GateOf(user).NextReply().Text(reason);
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(WhyNotAimCallback))]
        private static byte WhyNotAim(IntPtr user, UnitId caster, byte** why)
        {
            try
            {
                var reason = GateOf(user).Host.WhyNotAim(caster);
                *why = GateOf(user).NextReply().Text(reason);
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(AsideCallback))]
        private static byte Aside(IntPtr user, byte begins)
        {
            try
            {
                GateOf(user).Host.Aside(begins != 0);
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(UseDataCallback))]
        private static byte UseData(IntPtr user, NativeValue* data)
        {
            try
            {
                var gate = GateOf(user);
                gate.Host.UseData(gate.Reader.Read(data));
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(LookCallback))]
        private static byte Look(IntPtr user, byte* name, NativeValue* args, nuint count, NativeValue* answer)
        {
            try
            {
                var gate = GateOf(user);
                var value = gate.Host.Look(gate.Reader.Text(name)!, new Arguments(gate.Reader, args, (int)count));
                gate.NextReply().Write(value, answer);
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }

        [MonoPInvokeCallback(typeof(ObeyCallback))]
        private static byte Obey(IntPtr user)
        {
            try
            {
                GateOf(user).Host.Obey();
                return Done;
            }
            catch (Exception thrown)
            {
                return Fail(user, thrown);
            }
        }
    }
}
