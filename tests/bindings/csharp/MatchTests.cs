using static Tests.Rig;

namespace Tests;

internal static class MatchTests
{
    public static void AUnitLivesAndDies()
    {
        using var rig = new Rig("ranks(function() return { 10, 30 } end)");
        var (match, green) = (rig.Match, rig.Match.AddHouse("green", "nod", Value.Table(("level", 3))));
        var house = match.Report("houses")[2];
        Equal((house["id"].AsHouse(), house["faction"].AsText(), house["props"]["level"].AsInt()), (green, "nod", 3));
        var unit = match.Spawn("jeep", green, Why, rank: 1);
        match.AddXp(unit, 5, Why);
        rig.Obey();
        var info = match.GetUnit(unit);
        Equal((info.TypeId, info.House, info.Rank, info.Xp, info.NextRankXp, info.IsAlive), ("jeep", green, 1, 15, 30, true));
        match.Replace(unit, "tank", Why);
        match.SetRank(unit, 2, Why);
        match.SetHouse(unit, (HouseId)1, Why);
        match.Despawn(unit);
        info = match.GetUnit(unit);
        Equal((info.TypeId, info.House, info.Rank, info.Xp, info.NextRankXp, info.IsAlive), ("tank", (HouseId)1, 2, 30, null, false));
    }

    public static void AStatusLastsItsTicksOrUntilRemoved()
    {
        using var rig = new Rig();
        rig.Match.AddStatus(Red, rig.Hidden, Why, ticks: 2);
        rig.Match.AddStatus(Blue, rig.Hidden, Why);
        foreach (var isLeft in new[] { true, false })
        {
            rig.Match.Advance();
            rig.Obey();
            Equal((rig.Match.HasStatus(Red, rig.Hidden), rig.Match.HasStatus(Blue, rig.Hidden)), (isLeft, true));
        }
        rig.Match.RemoveStatus(Blue, rig.Hidden, Why);
        True(!rig.Match.HasStatus(Blue, rig.Hidden));
    }

    public static void ASaveBringsTheStateBack()
    {
        using var rig = new Rig(Bonus("state = { n = 0 }, on = { damage_dealt = function(self) self.state.n = self.state.n + 1 self.unit:heal(self.state.n) end }"));
        rig.Match.Advance();
        rig.Hit();
        Same(rig.Orders(), "1");
        var (save, checksum) = (rig.Match.Save(), rig.Match.Checksum());
        rig.Match.Restart(seed: 2);
        Equal((rig.Match.Tick, rig.Match.Report("units").Items.Count), (0, 0));
        True(rig.Match.Checksum() != checksum);
        Fails(ErrorKind.Save, "", () => rig.Match.Load(save[..^20]));
        Fails(ErrorKind.Save, "", () => rig.Match.Load([0xff, 0xfe]));
        rig.Match.Load(save);
        Equal((rig.Match.Tick, rig.Match.Checksum()), (1, checksum));
        rig.Hit();
        Same(rig.Orders(), "2");
    }

    public static void BeforeAmendsOrCancels()
    {
        using var rig = new Rig(Bonus("before = { aimed = function(_, aim) if aim.weapon == 'dud' then aim:cancel() else aim.weapon = aim.weapon .. '!' end end }"));
        Value[] first = [Red, "gun"], second = [Red, "bow"];
        True(rig.Match.Before(rig.Aimed, Why, first) && rig.Match.Before(rig.Aimed, Why, second));
        Same([.. first, .. second], (Value)Red, "gun!", Red, "bow!");
        True(!rig.Match.Before(rig.Aimed, Why, [Red, "dud"]));
        Equal(rig.Match.Raise("aimed", Value.Table(("unit", Red), ("weapon", "axe")))["weapon"], "axe!");
        True(rig.Match.Raise("aimed", Value.Table(("unit", Red), ("weapon", "dud"))).IsNil);
        True(rig.Match.IsHeard(rig.Aimed) && !rig.Match.IsHeard(rig.DamageDealt));
    }

    public static void AShotKeepsTheBonusesThatItLeftWith()
    {
        using var rig = new Rig("""
            bonus('b', {
              before = { damage_dealt = function(_, hit) hit.amount = hit.amount * 2 end },
              on = { damage_dealt = function(_, hit) hit.victim:say('ow') end },
            })
            grant('b', { to = 'tank' })
            """);
        var carried = rig.Match.Carry(Red, rig.DamageDealt);
        rig.Match.Replace(Red, "jeep", Why);
        Value[] with = [Red, Blue, 10], without = [Red, Blue, 10];
        True(rig.Match.Before(rig.DamageDealt, Why, with, carried) && rig.Match.Before(rig.DamageDealt, Why, without));
        Equal((with[2], without[2]), (20, 10));
        rig.Hit();
        rig.Hit(carried);
        Same(rig.Orders(), "ow");
    }

    public static void ACommandSaysWhoGaveItAndHow()
    {
        using var rig = new Rig(OnHit("hit.victim:heal(3) self.unit:replace_with('jeep', true) hit.victim:replace_with('jeep', false, { keep_xp = true })"));
        rig.Hit();
        True(rig.Match.NextCommand(out var heal));
        Equal((heal.Id, heal.By, heal.IsScript, heal.Count, heal[0], heal[1]), (rig.Heal, Red, true, 2, Blue, 3));
        rig.Match.Ignored("it is unhurt");
        Has(rig.Match.TakeNotices().Single().Text, "it is unhurt");
        True(rig.Match.NextCommand(out var promotion) && promotion is { IsPromotion: true, IsMorph: false });
        True(rig.Match.NextCommand(out var morph) && morph is { IsPromotion: false, IsMorph: true });
        rig.Match.Call("unit.say", Red, "hi");
        True(rig.Match.NextCommand(out var say) && say is { IsScript: false, By: UnitId.None } && say.Id == rig.Say);
        True(!rig.Match.NextCommand(out _));
    }

    public static void AScriptPaysForTheGamesWork()
    {
        using var rig = new Rig(OnHit("self.unit:heal(hit.victim.hp)"));
        long Work() => rig.Match.Report("work").Items.Sum(it => it["fuel"].AsLong());
        rig.Answers = (_, _) =>
        {
            rig.Match.Charge(10_000);
            return 1;
        };
        rig.Hit();
        True(rig.Match.NextCommand(out var command));
        var asking = Work();
        True(asking >= 10_000);
        rig.Match.Charge(command.Cause, 500);
        Equal(Work(), asking + 500);
    }

    public static void AScriptsFailureIsANotice()
    {
        using var rig = new Rig("\n" + OnHit("error('oops')"));
        rig.Hit();
        var notice = rig.Match.TakeNotices().Single();
        Equal((notice.Kind, notice.Bonus, notice.Pack, notice.File, notice.Line), ("failed", "p.b", "p", "main.lua", 2));
        Has(notice.ToString(), "oops");
        True(notice.Table["is_error"].AsBool() && rig.Match.TakeNotices().Length == 0);
    }

    public static void TracingAndProfilingCanBeSwitched()
    {
        using var rig = new Rig(OnHit(""));
        foreach (var isOn in new[] { true, false })
        {
            rig.Match.Trace(isOn);
            rig.Match.Profile(isOn);
            rig.Hit();
            Equal(rig.Match.TakeNotices().Any(it => it is { Kind: "event", Text: "damage_dealt", Line: 0, File: null }), isOn);
            Equal(rig.Match.Report("timings").Items.Sum(it => it["calls"].AsInt()), isOn ? 1 : 0);
        }
    }

    public static void TheGameCanAddToWhatWasDropped()
    {
        using var rig = new Rig();
        rig.Match.AddDropped("build", "mammoth", 3, "it is gone");
        var dropped = rig.Match.Report("dropped").Items.Single();
        Equal((dropped["kind"], dropped["name"], dropped["holders"]), ("build", "mammoth", 3));
        Has(dropped["message"].AsText(), "it is gone");
    }

    public static void ScriptsGetBasesAndAlliancesFromTheHost()
    {
        using var rig = new Rig { Cells = 6 };
        var asked = new List<string>();
        rig.Asked = asked.Add;
        Equal(rig.Match.Call("unit.stat", Blue, "range"), 6);
        Same(asked, "base 2 True ");
        Equal(rig.Match.Call("unit.is_enemy", Red, Blue), true);
        rig.AreAllied = true;
        Equal(rig.Match.Call("unit.is_enemy", Red, Blue), false);
        Equal(rig.Data["figures"]["reach"], 4);
    }

    public static void ThreadsWaitForEachOther()
    {
        using var rig = new Rig(Bonus("before = { aimed = function(_, aim) aim.weapon = aim.weapon .. aim.unit.hp end }"));
        Parallel.For(0, 2000, new ParallelOptions { MaxDegreeOfParallelism = 4 }, at =>
        {
            Value[] aim = [Red, $"gun {at} "];
            rig.Match.Before(rig.Aimed, Why, aim);
            Equal(aim[1], $"gun {at} 50");
        });
    }
}
