using System.Net.Sockets;
using System.Runtime.CompilerServices;
using static Tests.Rig;

namespace Tests;

internal static class MemoryTests
{
    public static void AnEventAllocatesNothing()
    {
        using var rig = new Rig(Bonus("""
            before = { aimed = function(_, aim) aim.weapon = world.echo(aim.weapon) .. '_mk2' end },
            on = { aimed = function(self, aim) self.unit:say(aim.weapon .. #world.echo(true) .. self.unit.hp) end },
            stats = { range = { add = 1 } }
            """));
        var units = new List<Value> { Red, Blue };
        rig.Answers = (query, args) => query == rig.Hp ? 50 : args[0].Kind == ValueKind.Text ? args[0] : Value.List(units);
        var (aim, said, range) = (new Value[2], 0, 0.0);
        void Play()
        {
            rig.Match.Advance();
            (aim[0], aim[1]) = (Red, "canón");
            rig.Match.Before(rig.Aimed, new Cause("weapon"), aim);
            rig.Match.Emit(rig.Aimed, Why, aim);
            while (rig.Match.NextCommand(out var command))
            {
                said += command[1].AsText() == "canón_mk2250" ? 1 : 0;
                rig.Match.Emit(rig.DamageDealt, command.Cause.Then("explosion"), [command[0], Blue, 1, 1]);
            }
            range += rig.Match.Stat(Red, rig.Range, 4) + rig.Match.GetUnit(Red).Rank + rig.Match.TakeNotices().Length;
            rig.Match.Poll();
        }
        // Each text is allocated when it is first seen.
        Play();
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var round = 0; round < 200; round++)
            Play();
        var allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Equal((allocated, said, range), (0, 201, 201 * 5));
    }

    public static void AForgottenMatchIsFreed()
    {
        var (host, port) = Forget();
        Collect();
        True(!host.IsAlive);
        // Only freeing the native match stops its inspector.
        Until(() => !IsListening(port));
    }

    public static void AMatchOutlivesACollectionInItsCallback()
    {
        Same(Collecting().Eval("return world.echo(1), world.echo(2)"), 1, 2);
    }

    internal static bool IsListening(int port)
    {
        try
        {
            using var client = new TcpClient("127.0.0.1", port);
            return true;
        }
        catch (SocketException)
        {
            return false;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static (WeakReference Host, int Port) Forget()
    {
        var rig = new Rig();
        var port = new Uri(rig.Match.Attach(port: 0)).Port;
        True(IsListening(port));
        return (new WeakReference(rig), port);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Match Collecting() => new Rig
    {
        Answers = (_, args) =>
        {
            Collect();
            return args[0];
        },
    }.Match;

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}
