using System.Text.Json;
using Skirmish;

try
{
    Play(saveFile: args.FirstOrDefault());
    return 0;
}
catch (Exception error) when (error is IOException or JsonException || Scripts.IsFault(error))
{
    Console.Error.WriteLine(error.Message);
    return 1;
}

static void Play(string? saveFile)
{
    var isOver = false;
    Console.CancelKeyPress += (_, press) => isOver = press.Cancel = true;
    using var world = new World("pack", seed: 1, Console.WriteLine);
    if (File.Exists(saveFile))
        world.Load(File.ReadAllText(saveFile));
    Console.WriteLine($"Inspect at {world.Scripts.Attach()}");
    while (!isOver)
    {
        Reinforce(world, Side.Blue, "tank", count: 2, x: 0);
        Reinforce(world, Side.Red, "buggy", count: 4, x: 16);
        world.Tick();
        world.Scripts.Poll();
        if (world.Scripts.Tick % World.TicksPerSecond == 0)
            Show(world);
        Thread.Sleep(1000 / World.TicksPerSecond);
    }
    if (saveFile != null)
        File.WriteAllText(saveFile, world.Save());
}

static void Reinforce(World world, Side side, string type, int count, int x)
{
    if (world.Living.Any(it => it.Side == side))
        return;
    for (var place = 0; place < count; place++)
        world.Spawn(type, side, Position.OfCell(x, 2 + 2 * place));
}

static void Show(World world)
{
    var actors = world.Living.Select(it => $"{it}{new string('*', world.Scripts.Rank(it))}: {it.Health.Hp}");
    Console.WriteLine($"{world.Scripts.Tick / World.TicksPerSecond,4} s  {string.Join(", ", actors)}");
}
