#nullable enable
using System;
using System.Runtime.InteropServices;

// The types of brevet.h, field for field.
namespace Brevet.Interop
{
    internal enum WordKind : uint
    {
        Event = 1,
        Query = 2,
        Command = 3,
        Stat = 4,
        Status = 5,
    }

    [StructLayout(LayoutKind.Explicit)]
    internal unsafe struct NativePayload
    {
        [FieldOffset(0)] public double Number;
        [FieldOffset(0)] public byte Flag;
        [FieldOffset(0)] public uint Id;
        [FieldOffset(0)] public byte* Text;
        [FieldOffset(0)] public void* Items;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeValue
    {
        public ValueKind Kind;
        public uint Count;
        public NativePayload As;

        public readonly bool HasBitsOf(in NativeValue other) => Kind == other.Kind && Count == other.Count
            && BitConverter.DoubleToInt64Bits(As.Number) == BitConverter.DoubleToInt64Bits(other.As.Number);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeFile
    {
        public byte* Path;
        public byte* Bytes;
        public nuint Size;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeHost
    {
        public IntPtr User, Answer, BaseStat, Allied, Distance, WhyNotTarget, WhyNotAim, Aside, UseData, Obey, Look;
        public IntPtr Reserved0, Reserved1, Reserved2, Reserved3, Reserved4;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeUnitInfo
    {
        public long Xp;
        public long NextRankXp;
        public byte* TypeId;
        public HouseId House;
        public uint Rank;
        public byte Alive;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeCommand
    {
        public Cause Cause;
        public NativeValue* Args;
        public nuint Count;
        public CommandId Word;
        public UnitId By;
        public byte IsScript;
        public byte IsPromotion;
        public byte IsMorph;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeError
    {
        public ErrorKind Status;
        public uint Line;
        public byte* Message;
        public byte* Pack;
        public byte* File;
    }
}
