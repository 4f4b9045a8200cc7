using System.Diagnostics;
using System.Globalization;

namespace Tests;

/// <summary>The twin of duel.rs, which says what each mode does.</summary>
internal sealed class Duel : Host, IDisposable
{
    private const long MaxHp = 200, SaveAt = 150, EndAt = 300;
    private const ulong Seed = 7;

    private static readonly Cause Weapon = new("weapon");

    private readonly Match match;
    private readonly EventId damageDealt;
    private readonly QueryId hpQuery, maxHp, nearby;
    private readonly StatId firepower, vulnerability;
    private readonly CommandId heal, damage;
    // By id, from 1. The dead have 0.
    private long[] hp = [];
    private long healed;

    private Duel(string pack)
    {
        using var setup = new Setup(File.ReadAllText("duel/game.toml"));
        setup.AddPack(pack);
        damageDealt = setup.Event("damage_dealt");
        (hpQuery, maxHp, nearby) = (setup.Query("unit.hp"), setup.Query("unit.max_hp"), setup.Query("unit.nearby"));
        (firepower, vulnerability) = (setup.Stat("firepower"), setup.Stat("vulnerability"));
        (heal, damage) = (setup.Command("unit.heal"), setup.Command("world.damage"));
        match = new Match(setup, this, Seed);
    }

    public static int Run(string[] args)
    {
        using var duel = new Duel(args is ["time"] ? "leech" : "duel");
        switch (args)
        {
            case ["play", var file]:
                duel.LineUp(12);
                duel.PlayUntil(SaveAt);
                File.WriteAllText(file, $"{string.Join(' ', duel.hp)}\n{duel.match.Save()}");
                break;
            case ["resume", var file]:
                duel.Load(File.ReadAllText(file));
                break;
            case ["time"]:
                Console.WriteLine($"{duel.Time():F0} {duel.healed}");
                return 0;
            default:
                Console.Error.WriteLine("usage: play FILE | resume FILE | time | test [WORD]");
                return 1;
        }
        duel.PlayUntil(EndAt);
        Console.WriteLine($"{duel.match.Checksum():x16}");
        return 0;
    }

    public override Value Answer(QueryId query, Arguments args)
    {
        var unit = args[0].AsUnit();
        if (query == hpQuery)
            return Hp(unit);
        if (query == maxHp)
            return MaxHp;
        return query == nearby ? Value.List(Living().ConvertAll(it => (Value)it)) : match.Stat(unit, vulnerability, 100);
    }

    public override void Obey()
    {
        while (match.NextCommand(out var command))
        {
            if (command.Id == heal)
            {
                ref var left = ref Hp(command[0].AsUnit());
                var amount = command[1].AsLong();
                left = Math.Min(MaxHp, left + amount);
                healed += amount;
            }
            else if (command.Id == damage)
                Hit(command[3].AsUnitOrNone(), command[0].AsUnit(), command[1].AsLong(), command.Cause);
            else
                Spawn(command[0].AsText(), command[1].AsHouse(), command.Cause);
        }
    }

    public void Dispose() => match.Dispose();

    private ref long Hp(UnitId unit) => ref hp[(int)unit - 1];

    private List<UnitId> Living() => Enumerable.Range(1, hp.Length).Select(it => (UnitId)it).Where(it => Hp(it) > 0).ToList();

    private void LineUp(int tanks)
    {
        HouseId[] houses = [match.AddHouse("red"), match.AddHouse("blue")];
        for (var tank = 0; tank < tanks; tank++)
            Spawn("tank", houses[tank % 2], new Cause("scenario"));
        Obey();
    }

    private void Spawn(string typeId, HouseId house, in Cause cause)
    {
        match.Spawn(typeId, house, cause);
        hp = [.. hp, MaxHp];
    }

    private void Hit(UnitId attacker, UnitId victim, long amount, in Cause cause)
    {
        Span<Value> hit = [attacker, victim, amount, Value.Nil];
        if (!match.Before(damageDealt, cause, hit))
            return;
        var lost = Math.Clamp(hit[2].AsLong(), 0, Hp(victim));
        Hp(victim) -= lost;
        if (Hp(victim) == 0)
            match.Despawn(victim);
        hit[3] = lost;
        match.Emit(damageDealt, cause, hit);
    }

    private void PlayUntil(long last)
    {
        while (match.Tick < last)
        {
            match.Advance();
            Obey();
            var (living, tick) = (Living(), (int)match.Tick);
            var (attacker, victim) = (living[tick % living.Count], living[(tick * 7 + 3) % living.Count]);
            if (attacker != victim)
            {
                Hit(attacker, victim, (long)(match.Stat(attacker, firepower, 100) / 10), Weapon);
                Obey();
            }
        }
        if (match.TakeNotices() is [var notice, ..])
            throw new InvalidOperationException(notice.Text);
    }

    private void Load(string save)
    {
        var parts = save.Split('\n', 2);
        hp = Array.ConvertAll(parts[0].Split(' '), it => long.Parse(it, CultureInfo.InvariantCulture));
        match.Load(parts[1]);
        Obey();
    }

    /// <summary>The fastest of its rounds.</summary>
    private double Time()
    {
        const int Units = 1000, Events = 20_000, Rounds = 15;
        LineUp(Units);
        var (seed, times) = (1u, new double[Rounds]);
        uint Below(uint bound)
        {
            seed = unchecked(seed * 1_664_525 + 1_013_904_223);
            return (seed >> 8) % bound;
        }
        for (var round = 0; round < Rounds; round++)
        {
            match.Advance();
            var watch = Stopwatch.StartNew();
            for (var done = 0; done < Events; done++)
            {
                var (attacker, victim) = ((UnitId)(1 + Below(Units)), (UnitId)(1 + Below(Units)));
                Hp(victim) = 1 + Below((uint)MaxHp);
                var lost = 1 + Below(50);
                match.Emit(damageDealt, Weapon, [attacker, victim, lost, lost]);
                Obey();
            }
            times[round] = watch.Elapsed.TotalMilliseconds * 1e6 / Events;
        }
        Array.Sort(times);
        return times[0];
    }
}
