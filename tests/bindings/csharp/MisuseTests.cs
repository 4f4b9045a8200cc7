using static Tests.Rig;

namespace Tests;

internal static class MisuseTests
{
    private static readonly string Leech = OnHit("self.unit:heal(1) self.unit:heal(hit.victim.hp)");

    public static void WrongArgumentsChangeNothing()
    {
        using var rig = new Rig(Leech);
        var (match, checksum) = (rig.Match, rig.Match.Checksum());
        var endless = new Value[1];
        endless[0] = Value.List(endless);
        var vast = Enumerable.Range(0, 30).Aggregate(Value.Nil, (it, _) => Value.List(it, it));
        (string, Action)[] misuses =
        [
            ("amount", () => match.Emit(rig.DamageDealt, Why, [Red, Blue, "ten", 10])),
            ("finite", () => match.Stat(Red, rig.Range, double.NaN)),
            ("too many", () => match.Before(rig.Aimed, Why, [Red, "gun", 1])),
            ("no unit 9", () => match.Despawn((UnitId)9)),
            ("event", () => match.Emit(default, Why, [])),
            ("event", () => match.Emit((EventId)rig.Hp, Why, [])),
            ("negative", () => match.SetRank(Red, -1, Why)),
            ("null", () => match.AddHouse(null!)),
            ("null", () => match.Load((string)null!)),
            ("null", () => _ = new Cause(null!)),
            ("NUL", () => match.AddHouse("red\0dish")),
            ("p.nothing", () => match.TryCast(Red, "p.nothing", Blue, "player", out _)),
            ("NUL", () => _ = new Cause("a\0")),
            ("surrogate pair at 1", () => match.AddHouse("a\ud83d")),
            ("surrogate", () => match.Emit(rig.Aimed, Why, [Red, "\ude80"])),
            ("surrogate", () => match.Load("\ud83d")),
            ("surrogate", () => Why.Then("\ud83d")),
            ("hold itself", () => match.Call("world.echo", endless)),
            ("too large", () => match.Call("world.echo", vast)),
            ("carried", () => rig.Hit("nonsense")),
            ("notices", () => match.Report("notice")),
        ];
        foreach (var (part, misuse) in misuses)
            Fails(ErrorKind.Usage, part, misuse);
        Same(rig.Orders());
        Equal(match.Checksum(), checksum);
    }

    public static void NullsAndBadFilesAreRefused()
    {
        using var rig = new Rig();
        using var setup = new Setup(GameToml);
        Fails(ErrorKind.Usage, "null", () => new Setup(null!).Dispose());
        Fails(ErrorKind.Handle, "null", () => new Match(null!, rig, 1).Dispose());
        Fails(ErrorKind.Usage, "null", () => new Match(setup, null!, 1).Dispose());
        Fails(ErrorKind.Usage, "null", () => setup.BuildIn(null!));
        Fails(ErrorKind.Usage, "null", () => setup.BuildIn(new Dictionary<string, byte[]> { ["mod.toml"] = null! }));
        Fails(ErrorKind.Pack, "mod.toml", () => setup.BuildIn(new Dictionary<string, byte[]> { ["mod.toml"] = [0xff] }));
    }

    public static void WhatIsDisposedRefusesAllCalls()
    {
        var rig = new Rig(Leech);
        rig.Hit();
        True(rig.Match.NextCommand(out var command));
        rig.Dispose();
        rig.Dispose();
        Fails(ErrorKind.Handle, "match has been disposed", rig.Match.Advance);
        Fails(ErrorKind.Handle, "match has been disposed", () => _ = command[0]);
        Equal(command.Cause.Name, "p.b");
        var setup = new Setup(GameToml);
        setup.Dispose();
        Fails(ErrorKind.Handle, "setup has been disposed", () => setup.AddPack("std"));
        Fails(ErrorKind.Handle, "setup has been disposed", () => new Match(setup, rig, 1).Dispose());
    }

    public static void OnlyTheLastCommandHasArguments()
    {
        using var rig = new Rig(Leech);
        rig.Hit();
        True(rig.Match.NextCommand(out var first));
        True(rig.Match.NextCommand(out var second));
        True(!rig.Match.NextCommand(out var none));
        Equal(second[1], 50);
        Fails(ErrorKind.Usage, "another command", () => _ = first[1]);
        Fails(ErrorKind.Usage, "no argument 2", () => _ = second[2]);
        Fails(ErrorKind.Usage, "no argument -1", () => _ = second[-1]);
        Fails(ErrorKind.Usage, "no command", () => _ = none[0]);
    }

    public static void AThrowUndoesItsHandlerAndComesOut()
    {
        using var rig = new Rig(Leech);
        var thrown = new FormatException("no such actor");
        rig.Answers = (_, _) => throw thrown;
        Equal(Fails(ErrorKind.Callback, "FormatException: no such actor", () => rig.Hit()).InnerException, thrown);
        Same(rig.Orders());
        Equal(Fails(ErrorKind.Usage, "no unit", () => rig.Match.Despawn((UnitId)9)).InnerException, null);
        rig.Answers = null;
        rig.Hit();
        Same(rig.Orders(), "1", "50");
    }

    public static void AWrongAnswerIsTheCallbacksFault()
    {
        using var rig = new Rig(Leech);
        rig.Answers = (_, _) => "fifty";
        Equal(Fails(ErrorKind.Callback, "unit.hp", () => rig.Hit()).InnerException, null);
        rig.Answers = (_, _) => "\ud83d";
        Fails(ErrorKind.Callback, "surrogate", () => rig.Hit());
        rig.Answers = (_, args) => args[1];
        Fails(ErrorKind.Callback, "no argument 1 among 1", () => rig.Hit());
        rig.Answers = (_, _) => throw new WordlessException();
        True(Fails(ErrorKind.Callback, "unit.hp", () => rig.Hit()).InnerException is WordlessException);
        Same(rig.Orders());
    }

    public static void BeforeStillGivesTheOtherHandlersWork()
    {
        using var rig = new Rig("""
            bonus('a', { before = { damage_dealt = function(_, hit) hit.amount = hit.victim.hp end } })
            bonus('b', { before = { damage_dealt = function(_, hit) if hit.amount > 10 then hit:cancel() else hit.amount = 7 end end } })
            grant('a') grant('b')
            """);
        rig.Answers = (_, _) => throw new FormatException();
        Value[] hit = [Red, Blue, 10];
        var error = Fails(ErrorKind.Callback, "unit.hp", () => rig.Match.Before(rig.DamageDealt, Why, hit));
        Equal((error.Proceed, hit[2], error.InnerException is FormatException), (true, 7, true));
        Equal(Fails(ErrorKind.Callback, "unit.hp", () => rig.Match.Before(rig.DamageDealt, Why, [Red, Blue, 11])).Proceed, false);
    }

    public static void AThrowInATimerLosesNoCommand()
    {
        using var rig = new Rig(Bonus("every = 1, tick = function(self) self.unit:heal(self.unit.hp) end"));
        rig.Answers = (_, args) => args[0] == Red ? throw new FormatException() : 9;
        rig.Match.Advance();
        True(Fails(ErrorKind.Callback, "unit.hp", rig.Obey).InnerException is FormatException);
        Same(rig.Orders(), "9");
    }

    public static void ACallbackMayReadButNotChange()
    {
        using var rig = new Rig(Leech);
        rig.Answers = (_, args) =>
        {
            Fails(ErrorKind.Reentered, "inside a callback", rig.Match.Advance);
            Fails(ErrorKind.Reentered, "inside a callback", () => rig.Hit());
            return rig.Match.Stat(args[0].AsUnit(), rig.Range, 4) + rig.Match.Report("units").Items.Count;
        };
        rig.Hit();
        Same(rig.Orders(), "1", "6");
        Equal(rig.Match.Tick, 0);
    }

    public static void DisposingInACallbackWaitsForItsCall()
    {
        var rig = new Rig(Bonus("before = { aimed = function(_, aim) aim.weapon = world.echo('a') .. world.echo('b') end }"));
        rig.Answers = (_, args) =>
        {
            rig.Dispose();
            Fails(ErrorKind.Handle, "disposed", () => rig.Match.GetUnit(Red));
            return args[0];
        };
        Value[] aim = [Red, "gun"];
        True(rig.Match.Before(rig.Aimed, Why, aim));
        Equal(aim[1], "ab");
        Fails(ErrorKind.Handle, "disposed", rig.Match.Advance);
    }

    public static void TheHostCanRefuseThePacks()
    {
        using var rig = new Rig { Asked = _ => throw new FormatException("no units") };
        using var setup = SetupOf("");
        True(Fails(ErrorKind.Callback, "no units", () => new Match(setup, rig, 1).Dispose()).InnerException is FormatException);
    }

    private sealed class WordlessException : Exception
    {
        public override string Message => throw new NotSupportedException();
    }
}
