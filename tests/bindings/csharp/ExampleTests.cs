using Skirmish;

namespace Tests;

internal static class ExampleTests
{
    private const string Example = "../../examples/csharp-host";

    public static void ATankBeatsABuggy()
    {
        var log = new List<string>();
        using var world = new World($"{Example}/pack", seed: 1, log.Add);
        var (tank, buggy) = FaceOff(world, cells: 2);
        // The mortar does 30 and the gun 20. The buggy's 10 is cut by a fifth.
        Play(world, ticks: 1);
        Equal((tank.Health.Hp, buggy.Health.Hp), (200 - 8, 90 - 30 - 20));
        // The tank fires again at ticks 11 and 21, and the buggy at 6, 11 and 16.
        Play(world, ticks: 20);
        Equal((world.Living.Single(), tank.Health.Hp), (tank, 200 - 4 * 8));
        Same(log, "Red buggy 2 is destroyed by weapon");
    }

    public static void AVeteranReachesFurther()
    {
        using var world = new World($"{Example}/pack", seed: 1, _ => { });
        var (tank, _) = FaceOff(world, cells: 2);
        world.Spawn("buggy", Side.Red, Position.OfCell(0, 2));
        Equal(world.Scripts.Range(tank), 4 * Position.Cell);
        // Two buggies are worth 300, and the ranks take 200 and 400.
        Play(world, ticks: 80);
        Equal((world.Living.Single(), world.Scripts.Rank(tank), world.Scripts.Range(tank)), (tank, 1, 5 * Position.Cell));
    }

    public static void ASavedBattleGoesOnAlike()
    {
        using World first = new($"{Example}/pack", seed: 1, _ => { }), second = new($"{Example}/pack", seed: 2, _ => { });
        var (tank, _) = FaceOff(first, cells: 12);
        Play(first, ticks: 30);
        second.Load(first.Save());
        Play(first, ticks: 60);
        Play(second, ticks: 60);
        Equal(second.Living.Single().Id, tank.Id);
        Equal(second.Save(), first.Save());
    }

    public static void SavingAScriptOrAFigureChangesTheRunningGame()
    {
        using var pack = Folder.CopyOf($"{Example}/pack");
        using var world = new World(pack.Root, seed: 1, _ => { });
        var (tank, buggy) = FaceOff(world, cells: 2);
        world.Scripts.Attach(port: 0);
        pack.Edit("mortar.lua", "damage = 30", "damage = 55");
        pack.Edit("data/units.toml", "damage = 20", "damage = 1");
        Until(() => world.InfoOf(tank).Damage == 1, world.Scripts.Poll);
        Play(world, ticks: 1);
        Equal(buggy.Health.Hp, 90 - 55 - 1);
    }

    public static void TheGlueIsOneShortFile()
    {
        var glue = Directory.GetFiles(Example, "*.cs", SearchOption.AllDirectories).Single(it => File.ReadAllText(it).Contains("Brevet"));
        True(File.ReadAllLines(glue).Length < 250);
    }

    public static void TheGuideQuotesTheGlue()
    {
        var glue = File.ReadLines($"{Example}/Scripts.cs").Select(it => it.Trim()).ToHashSet();
        var blocks = File.ReadAllText("../../docs/csharp.md").Split("```").Where(it => it.StartsWith("csharp\n", StringComparison.Ordinal));
        var quoted = blocks.SelectMany(it => it.Split('\n').Skip(1)).Select(it => it.Trim()).ToList();
        True(quoted.Count > 0);
        Same(quoted.Except(glue));
    }

    private static (Actor Tank, Actor Buggy) FaceOff(World world, int cells) =>
        (world.Spawn("tank", Side.Blue, Position.OfCell(0, 0)), world.Spawn("buggy", Side.Red, Position.OfCell(cells, 0)));

    private static void Play(World world, int ticks)
    {
        for (var tick = 0; tick < ticks; tick++)
        {
            world.Tick();
            world.Scripts.Poll();
        }
    }
}
