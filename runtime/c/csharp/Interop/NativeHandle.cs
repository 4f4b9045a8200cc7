#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Brevet.Interop
{
    /// <summary>Owns a native setup or match, and the pointer by which its callbacks find their way back.</summary>
    internal sealed class NativeHandle : SafeHandle
    {
        private readonly Func<IntPtr, ErrorKind> free;
        private GCHandle user;

        public NativeHandle(Func<IntPtr, ErrorKind> free) : base(IntPtr.Zero, ownsHandle: true) => this.free = free;

        // Even with no native object, there may be a `user` to free.
        public override bool IsInvalid => false;

        public void Own(IntPtr made) => SetHandle(made);

        /// <summary>It is weak, or a host that refers to its match would keep both for ever.</summary>
        public IntPtr PointAt(Gate gate)
        {
            user = GCHandle.Alloc(gate, GCHandleType.Weak);
            return GCHandle.ToIntPtr(user);
        }

        protected override bool ReleaseHandle()
        {
            // If it is null the library may be missing, and a finaliser must not throw.
            var isFreed = handle == IntPtr.Zero || free(handle) == ErrorKind.None;
            if (user.IsAllocated)
                user.Free();
            return isFreed;
        }
    }
}
