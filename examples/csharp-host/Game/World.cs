using System.Text.Json;

namespace Skirmish;

/// <summary>The actors of one battle.</summary>
public sealed class World : IDisposable
{
    /// <summary>As in the game.toml.</summary>
    public const int TicksPerSecond = 10;

    private SortedDictionary<uint, Actor> actors = [];

    public World(string pack, ulong seed, Action<string> log)
    {
        Log = log;
        Scripts = new Scripts(this, pack, seed);
    }

    public Scripts Scripts { get; }

    public Action<string> Log { get; }

    /// <summary>By type. A reload replaces them, so no actor keeps its own.</summary>
    public IReadOnlyDictionary<string, ActorInfo> Rules { get; set; } = new Dictionary<string, ActorInfo>();

    public IEnumerable<Actor> Living => actors.Values.Where(it => !it.Health.IsDead);

    public Actor this[uint id] => actors[id];

    public ActorInfo InfoOf(Actor actor) => Rules[actor.Type];

    public Actor Spawn(string type, Side side, Position position)
    {
        var (health, mobile) = (new Health { Hp = Rules[type].Hp }, new Mobile { Position = position });
        var actor = new Actor(Scripts.Register(type, side), type, side, health, mobile, new Armament());
        actors.Add(actor.Id, actor);
        Scripts.Obey();
        return actor;
    }

    public void Tick()
    {
        Scripts.Advance();
        foreach (var actor in Living)
        {
            Scripts.Autocast(actor);
            if (!actor.Health.IsDead)
                actor.Tick(this);
        }
        // Scripts could ask about the dead until their commands were obeyed.
        foreach (var dead in actors.Values.Where(it => it.Health.IsDead).ToList())
            actors.Remove(dead.Id);
    }

    public string Save() => JsonSerializer.Serialize(new SaveGame(actors, Scripts.Save()));

    public void Load(string json)
    {
        var save = JsonSerializer.Deserialize<SaveGame>(json);
        if (save is not { Actors: not null, Scripts: not null } || save.Actors.Values.Any(it => !Rules.ContainsKey(it.Type)))
            throw new JsonException("this is no save of these packs");
        // The actors come first, since scripts may ask about them as they load.
        actors = save.Actors;
        Scripts.Load(save.Scripts);
    }

    public void Dispose() => Scripts.Dispose();

    private sealed record SaveGame(SortedDictionary<uint, Actor> Actors, string Scripts);
}
