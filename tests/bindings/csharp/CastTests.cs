using static Tests.Rig;

namespace Tests;

internal static class CastTests
{
    private static readonly string Zap = "meter('mana', { start = 30, regen = 2 })" + Bonus("""
        summary = 'Zaps', stats = { max_mana = { base = 40 } },
        cast = {
          target = 'enemy', range = 2, cooldown = 20, time = 3, cost = { mana = 25 },
          auto = function() return world.echo(1) end,
          run = function(_, cast) cast.target:say('zapped') end,
        }
        """);

    public static void ACastShowsItsPriceAndIsPaidFor()
    {
        using var rig = new Rig(Zap);
        var cast = rig.Match.Casts(Red).Single();
        Equal((cast.Name, cast.Summary, cast.Target, cast.Range, cast.Cooldown, cast.Time), ("p.b", "Zaps", "enemy", 2, 20, 3));
        Equal((cast.ReadyIn, cast.DoneIn, cast.Autocast, cast.Refusal, cast.Cost.Single()), (0, null, false, null, ("mana", 25)));
        True(rig.Match.TryCast(Red, "p.b", Blue, Why, out _));
        Same(rig.Orders());
        var meter = rig.Match.Meters(Red).Single();
        Equal((meter.Name, meter.Value, meter.Max, meter.Regen), ("mana", 30 - 25, 40, 2));
        Equal(rig.Match.Casts(Red)[0].DoneIn, 3);
        for (var tick = 0; tick < 3; tick++)
        {
            rig.Match.Advance();
            rig.Obey();
        }
        Same(rig.Orders(), "zapped");
        True(!rig.Match.TryCast(Red, "p.b", Blue, Why, out var refusal));
        Has(refusal, "cooldown");
    }

    public static void TheComputerCastsUntilInterrupted()
    {
        using var rig = new Rig(Zap);
        rig.Answers = (query, _) => query == rig.Echo ? Blue : (Value)0;
        foreach (var computer in new[] { false, true })
        {
            rig.Match.Autocast(Red, computer, Why);
            rig.Obey();
            Equal(rig.Match.Report("casting", Red), computer ? "p.b" : null);
        }
        rig.Match.Interrupt(Red, Why);
        rig.Obey();
        True(rig.Match.Report("casting", Red).IsNil);
    }

    public static void TheHostHasItsSayOnAim()
    {
        using var rig = new Rig(Zap);
        var asked = new List<string>();
        rig.Asked = asked.Add;
        True(rig.Match.CanCast(Red, "p.b", Blue, out var isInRange, out _) && isInRange);
        Same(asked.Distinct().Order(), "aim 1", "allied", "distance (1, 1) (2, 2)", "target 0 2 False");
        rig.Cells = 2.5;
        True(rig.Match.CanCast(Red, "p.b", Blue, out isInRange, out _) && !isInRange);
        rig.NoTarget = "is in the café";
        True(!rig.Match.CanCast(Red, "p.b", Blue, out _, out var refusal));
        Has(refusal, "is in the café");
        rig.NoAim = "is blind";
        Has(rig.Match.Casts(Red)[0].Refusal, "is blind");
    }

    public static void AThrowIsNoRefusal()
    {
        using var rig = new Rig(Zap);
        foreach (var callback in new[] { "aim", "allied", "target", "distance" })
        {
            rig.Asked = it => True(!it.StartsWith(callback, StringComparison.Ordinal), callback);
            var error = Fails(ErrorKind.Callback, callback, () => rig.Match.CanCast(Red, "p.b", Blue, out _, out _));
            Equal(error.InnerException?.Message, $"not so: {callback}");
            Fails(ErrorKind.Callback, callback, () => rig.Match.TryCast(Red, "p.b", Blue, Why, out _));
        }
        rig.Asked = null;
        rig.Obey();
        Equal(rig.Match.Meters(Red)[0].Value, 30);
    }
}
