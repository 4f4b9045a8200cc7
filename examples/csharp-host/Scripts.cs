using Brevet;

namespace Skirmish;

/// <summary>The glue: all that touches Brevet.</summary>
public sealed class Scripts : Host, IDisposable
{
    private const int MostCells = 1000;

    private static readonly Cause Weapon = new("weapon");
    private static readonly Cause Reinforcement = new("reinforcement");
    private static readonly Cause Automatic = new("autocast");

    private readonly World world;
    private readonly Match match;
    private readonly HouseId[] houses;
    private readonly EventId damageDealt, unitDestroyed;
    private readonly QueryId hp, maxHp, x, y, nearby;
    private readonly CommandId heal, damage;
    private readonly StatId firepower, vulnerability, speed, range;

    public Scripts(World world, string pack, ulong seed)
    {
        this.world = world;
        using var setup = new Setup(File.ReadAllText(Path.Combine(pack, "game.toml")));
        setup.AddPack(pack);
        (damageDealt, unitDestroyed) = (setup.Event("damage_dealt"), setup.Event("unit_destroyed"));
        (hp, maxHp) = (setup.Query("unit.hp"), setup.Query("unit.max_hp"));
        (x, y, nearby) = (setup.Query("unit.x"), setup.Query("unit.y"), setup.Query("unit.nearby"));
        (heal, damage) = (setup.Command("unit.heal"), setup.Command("world.damage"));
        (firepower, vulnerability) = (setup.Stat("firepower"), setup.Stat("vulnerability"));
        (speed, range) = (setup.Stat("speed"), setup.Stat("range"));
        match = new Match(setup, this, seed);
        houses = [match.AddHouse("blue"), match.AddHouse("red")];
    }

    public long Tick => match.Tick;

    public static bool IsFault(Exception error) => error is BrevetException;

    // What scripts ask of the game.

    public override void UseData(Value data)
    {
        var rules = data["units"].Entries.ToDictionary(it => it.Key.AsText(), it => ReadInfo(it.Key, it.Value));
        if (world.Rules.Keys.FirstOrDefault(it => !rules.ContainsKey(it)) is string type)
            throw new InvalidDataException($"restart the game to remove `{type}`");
        world.Rules = rules;
    }

    public override Value Answer(QueryId query, Arguments args)
    {
        var actor = ActorOf(args[0]);
        if (query == hp)
            return actor.Health.Hp;
        if (query == maxHp)
            return world.InfoOf(actor).Hp;
        if (query == x)
            return (double)actor.Mobile.Position.X / Position.Cell;
        if (query == y)
            return (double)actor.Mobile.Position.Y / Position.Cell;
        return query == nearby ? Nearby(actor, ToLength(args[1].AsNumber())) : Value.Nil;
    }

    public override double? BaseStat(UnitId unit, StatId stat, string? weapon)
    {
        var info = world.Rules[match.GetUnit(unit).TypeId];
        return stat == speed ? info.Speed : stat == range ? info.Range : null;
    }

    public override void Obey()
    {
        while (match.NextCommand(out var command))
        {
            var actor = ActorOf(command[0]);
            if (command.Id == heal)
                actor.Health.Heal(command[1].AsLong(), world.InfoOf(actor).Hp);
            else if (command.Id == damage)
                Hit(command[3].AsUnitOrNone(), actor, command[1].AsLong(), command.Cause);
        }
    }

    // What the game asks of scripts.

    public uint Register(string type, Side side) => (uint)match.Spawn(type, houses[(int)side], Reinforcement);

    public int Speed(Actor actor) => ToLength(match.Stat(IdOf(actor), speed, world.InfoOf(actor).Speed));

    public int Range(Actor actor) => ToLength(match.Stat(IdOf(actor), range, world.InfoOf(actor).Range));

    public int Rank(Actor actor) => match.GetUnit(IdOf(actor)).Rank;

    public void Advance()
    {
        match.Advance();
        Obey();
    }

    public void Autocast(Actor actor)
    {
        match.Autocast(IdOf(actor), computer: true, Automatic);
        Obey();
    }

    public void Shoot(Actor attacker, Actor victim)
    {
        var amount = world.InfoOf(attacker).Damage * match.Stat(IdOf(attacker), firepower, 100) / 100;
        Hit(IdOf(attacker), victim, (long)Math.Clamp(amount, 0, int.MaxValue), Weapon);
        Obey();
    }

    public string Save() => match.Save();

    public void Load(string save)
    {
        match.Load(save);
        Obey();
    }

    public string Attach(int? port = null) => match.Attach(port);

    /// <summary>Once a frame, between ticks.</summary>
    public void Poll()
    {
        match.Poll();
        foreach (var notice in match.TakeNotices())
            world.Log(notice.Text);
    }

    public void Dispose() => match.Dispose();

    private void Hit(UnitId attacker, Actor victim, long amount, in Cause cause)
    {
        var id = IdOf(victim);
        Span<Value> hit = [attacker, id, amount, Value.Nil, Value.Nil];
        if (!match.Before(damageDealt, cause, hit))
            return;
        hit[3] = victim.Health.Lose(hit[2].AsNumber() * match.Stat(id, vulnerability, 100) / 100);
        hit[4] = victim.Health.IsDead;
        if (victim.Health.IsDead)
            match.Despawn(id);
        match.Emit(damageDealt, cause, hit);
        if (victim.Health.IsDead)
        {
            match.Emit(unitDestroyed, cause, [id, attacker]);
            world.Log($"{victim} is destroyed by {cause.Name}");
        }
    }

    private Value Nearby(Actor actor, int length) => Value.List(world.Living
        .Where(it => it.Id != actor.Id && it.DistanceTo(actor) <= length)
        .Select(it => (Value)IdOf(it))
        .ToArray());

    private Actor ActorOf(Value unit) => world[(uint)unit.AsUnit()];

    private static UnitId IdOf(Actor actor) => (UnitId)actor.Id;

    // A mod can make any number of a stat.
    private static int ToLength(double cells) => (int)(Math.Clamp(cells, 0, MostCells) * Position.Cell);

    private static ActorInfo ReadInfo(Value type, Value figures)
    {
        double Figure(string key) => figures[key].Kind == ValueKind.Number
            ? Math.Clamp(figures[key].AsNumber(), 0, int.MaxValue)
            : throw new InvalidDataException($"`units.{type}.{key}` must be a number");
        return new(Math.Max(1, (int)Figure("hp")), Figure("speed"), Figure("range"), (int)Figure("damage"), (int)Figure("reload"));
    }
}
