using System.Text;

namespace Tests;

internal delegate Value Answerer(QueryId query, Arguments args);

/// <summary>A match of a red tank and a blue one, under one script, with a host that a test can steer.</summary>
internal sealed class Rig : Host, IDisposable
{
    public const UnitId Red = (UnitId)1, Blue = (UnitId)2;
    public const string Manifest = "name = 'p'\nversion = '1.0.0'\napi = 1\n";
    public const string GameToml = """
        format = 1
        name = "rig"
        ticks_per_second = 10
        uses = ["damage_dealt", "unit.hp", "unit.x", "unit.y", "unit.heal", "unit.replace_with", "range", "hidden"]
        passes.damage_dealt = ["attacker", "victim", "amount", "lost"]
        types.tank = { kind = "vehicle", cost = 100, max_hp = 200 }
        types.jeep = { kind = "vehicle", cost = 50, max_hp = 80 }
        queries."world.echo" = { type = "any", doc = "Any value.", args = [{ name = "it", type = "any", doc = "It." }] }
        commands."unit.say" = { doc = "Speaks.", args = [{ name = "line", type = "string", doc = "What." }] }

        [events.aimed]
        doc = "A unit takes aim."
        heard_by = { unit = "aimed" }
        fields = [
            { name = "unit", type = "unit", doc = "Who." },
            { name = "weapon", type = "string", writable = true, doc = "With what." },
        ]
        """;

    public static readonly Cause Why = new("test");

    public readonly Match Match;
    public readonly EventId DamageDealt, Aimed;
    public readonly QueryId Hp, Echo;
    public readonly CommandId Heal, Say;
    public readonly StatId Range;
    public readonly StatusId Hidden;
    public readonly List<string> Heard = [];
    public Answerer? Answers;
    public Func<string, Value[], Value>? Looks;
    // It runs in each of the other callbacks, with its name.
    public Action<string>? Asked;
    public Value Data;
    public bool AreAllied;
    public double? Cells;
    public string? NoTarget, NoAim;

    public Rig(string lua = "", Action<Setup>? change = null) : this(SetupOf(lua, change)) { }

    /// <summary>It disposes of the setup.</summary>
    public Rig(Setup setup)
    {
        using (setup)
        {
            (DamageDealt, Aimed) = (setup.Event("damage_dealt"), setup.Event("aimed"));
            (Hp, Echo) = (setup.Query("unit.hp"), setup.Query("world.echo"));
            (Heal, Say) = (setup.Command("unit.heal"), setup.Command("unit.say"));
            (Range, Hidden) = (setup.Stat("range"), setup.Status("hidden"));
            Match = new Match(setup, this, seed: 1);
        }
        Match.Spawn("tank", Match.AddHouse("red"), Why);
        Match.Spawn("tank", Match.AddHouse("blue"), Why);
        Obey();
    }

    public static Setup SetupOf(string lua, Action<Setup>? change = null)
    {
        var setup = new Setup(GameToml);
        setup.BuildIn(new Dictionary<string, byte[]>
        {
            ["mod.toml"] = Encoding.UTF8.GetBytes(Manifest),
            ["main.lua"] = Encoding.UTF8.GetBytes(lua),
            ["data/figures.toml"] = "[figures]\nreach = 4"u8.ToArray(),
        });
        setup.AddPack("p");
        change?.Invoke(setup);
        return setup;
    }

    /// <summary>A script whose bonus `b`, which every unit has, has these keys.</summary>
    public static string Bonus(string keys) => $"bonus('b', {{ {keys} }}) grant('b')";

    /// <summary>The same with one handler, of a hit that its unit has dealt.</summary>
    public static string OnHit(string body) => Bonus($"on = {{ damage_dealt = function(self, hit) {body} end }}");

    public void Hit(string? carried = null) => Match.Emit(DamageDealt, Why, [Red, Blue, 10, 10], carried);

    /// <summary>Obeys, and gives the last argument of each command since it was last asked.</summary>
    public string[] Orders()
    {
        Obey();
        var all = Heard.ToArray();
        Heard.Clear();
        return all;
    }

    /// <summary>By default `hp` is 50, and a unit's x and y are its id.</summary>
    public override Value Answer(QueryId query, Arguments args)
    {
        if (Answers != null)
            return Answers(query, args);
        return query == Echo ? args[0] : query == Hp ? 50 : (uint)args[0].AsUnit();
    }

    public override void Obey()
    {
        Asked?.Invoke("obey");
        while (Match.NextCommand(out var command))
            Heard.Add(command[command.Count - 1].ToString());
    }

    public override double? BaseStat(UnitId unit, StatId stat, string? weapon) => Ask($"base {unit} {stat == Range} {weapon}", Cells);

    public override bool Allied(HouseId a, HouseId b) => Ask("allied", AreAllied);

    public override double? Distance((double X, double Y) start, (double X, double Y) finish) => Ask($"distance {start} {finish}", Cells);

    public override string? WhyNotTarget(HouseId house, UnitId target, bool isSought) => Ask($"target {house} {target} {isSought}", NoTarget);

    public override string? WhyNotAim(UnitId caster) => Ask($"aim {caster}", NoAim);

    public override void Aside(bool begins) => Asked?.Invoke($"aside {begins}");

    public override void UseData(Value data) => Data = Ask("data", data);

    public override Value Look(string name, Arguments args)
    {
        var all = new Value[args.Count];
        for (var at = 0; at < all.Length; at++)
            all[at] = args[at];
        return Looks?.Invoke(name, all) ?? default;
    }

    public void Dispose() => Match.Dispose();

    private T Ask<T>(string question, T answer)
    {
        Asked?.Invoke(question);
        return answer;
    }
}
