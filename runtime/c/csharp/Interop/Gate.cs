#nullable enable
using System;
using System.Threading;

namespace Brevet.Interop
{
    /// <summary>
    /// The one way in to a setup or a match. The library has a lock of its own, but what it lends must be read after
    /// that is let go. So this lock covers the whole of each call, and nothing is freed while one is under way.
    /// </summary>
    internal sealed unsafe class Gate : IDisposable
    {
        public readonly Reader Reader = new();
        public Host Host = null!;
        /// <summary>The first that a callback threw, in the innermost call.</summary>
        public Exception? Thrown;
        public long CommandsGiven;

        private readonly string name;
        private readonly NativeHandle handle;
        private readonly Writer arguments = new();
        private readonly Writer replies = new();
        private int depth;
        private bool isDisposed;

        public Gate(string name, Func<IntPtr, ErrorKind> free)
        {
            this.name = name;
            handle = new NativeHandle(free);
        }

        /// <summary>Gives the <c>user</c> of the host's callbacks.</summary>
        public IntPtr Serve(Host host)
        {
            Host = host;
            return handle.PointAt(this);
        }

        /// <summary>Room for a callback's result, which the library copies before it runs another.</summary>
        public Writer NextReply()
        {
            replies.Rewind(default);
            return replies;
        }

        public Call Enter()
        {
            Monitor.Enter(this);
            if (isDisposed)
                Refuse();
            return new Call(this);
        }

        public void Dispose()
        {
            lock (this)
            {
                isDisposed = true;
                if (depth == 0)
                    Free();
            }
        }

        private void Refuse()
        {
            Monitor.Exit(this);
            throw new BrevetException(ErrorKind.Handle, $"the {name} has been disposed");
        }

        private void Free()
        {
            handle.Dispose();
            arguments.Dispose();
            replies.Dispose();
        }

        /// <summary>One call. Until it is disposed it keeps the gate, and so the handle, from being collected.</summary>
        public readonly ref struct Call
        {
            private readonly Gate gate;
            private readonly Exception? thrownOutside;
            private readonly (int, int) mark;

            public Call(Gate gate)
            {
                this.gate = gate;
                mark = gate.arguments.Mark;
                thrownOutside = gate.Thrown;
                gate.Thrown = null;
                gate.depth++;
            }

            public IntPtr Handle => gate.handle.DangerousGetHandle();

            public byte* Text(string? text) => gate.arguments.Text(text);

            public byte* Copy(ReadOnlySpan<byte> bytes) => gate.arguments.Copy(bytes);

            public NativeValue* Write(in Value value) => gate.arguments.Write(value);

            public NativeValue* Write(ReadOnlySpan<Value> values) => gate.arguments.Write(values);

            public void Check(ErrorKind status)
            {
                if (status != ErrorKind.None)
                    throw Failure();
            }

            /// <summary>Takes over what a constructor has made.</summary>
            public void Open(ErrorKind status, IntPtr made)
            {
                gate.isDisposed = status != ErrorKind.None;
                Check(status);
                gate.handle.Own(made);
            }

            /// <summary>Copies a value that the library has given, and frees it.</summary>
            public Value Take(ErrorKind status, NativeValue* given)
            {
                Check(status);
                try
                {
                    return gate.Reader.Read(given);
                }
                finally
                {
                    Check(Native.brevet_value_free(given));
                }
            }

            /// <summary>Why a cast is refused, or null. That is too usual for an exception.</summary>
            public string? Refusal(ErrorKind status)
            {
                if (status == ErrorKind.Refused)
                    return gate.Reader.Text(Native.brevet_last_error()->Message);
                Check(status);
                return null;
            }

            public BrevetException Failure(bool? proceed = null)
            {
                var error = Native.brevet_last_error();
                return new BrevetException(error->Status, Utf8.Read(error->Message), gate.Thrown)
                {
                    Pack = *error->Pack == 0 ? null : Utf8.Read(error->Pack),
                    File = *error->File == 0 ? null : Utf8.Read(error->File),
                    Line = (int)error->Line,
                    Proceed = proceed,
                };
            }

            public void Dispose()
            {
                gate.arguments.Rewind(mark);
                gate.Thrown = thrownOutside;
                if (--gate.depth == 0 && gate.isDisposed)
                    gate.Free();
                Monitor.Exit(gate);
            }
        }
    }
}
