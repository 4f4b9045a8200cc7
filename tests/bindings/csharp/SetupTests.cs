using static Tests.Rig;

namespace Tests;

internal static class SetupTests
{
    private static readonly string Reach = Bonus("params = { cells = 1 }, stats = { range = { add = 'cells' } }");

    public static void TheVersionIsTheCrates() => Has(File.ReadAllText("../../runtime/c/Cargo.toml"), $"\nversion = \"{Setup.Version}\"");

    public static void ADescriptionOffersTheSameWords()
    {
        using var setup = new Setup(GameToml);
        using var copy = new Setup(setup.Describe());
        Equal(copy.Describe(), setup.Describe());
        True(copy.Query("world.echo") != copy.Query("unit.hp"));
        Fails(ErrorKind.Usage, "damage_dealt", () => copy.Event("damage_delt"));
    }

    public static void OptionsChangeTheMatch()
    {
        using Rig plain = new(Reach), tuned = new(Reach, it => it.Set("p.b.cells", "3")), bare = new(Reach, it => it.Without("p.b"));
        Same(new[] { plain, tuned, bare }.Select(it => it.Match.Stat(Red, it.Range, 4)), 5, 7, 4);
        using var twin = new Rig(Reach);
        True(plain.Match.Fingerprint() == twin.Match.Fingerprint() && plain.Match.Fingerprint() != tuned.Match.Fingerprint());
        Has(plain.Match.Report("differences", tuned.Match.Report("makeup"))[0]["text"].AsText(), "p.b.cells");
    }

    public static void ALimitStopsAScript()
    {
        var lua = OnHit("for _ = 1, 5000 do end self.unit:heal(1)");
        using Rig usual = new(lua), strict = new(lua, it => it.Limit("handler_fuel", 1000));
        usual.Hit();
        strict.Hit();
        Equal((usual.Orders().Length, strict.Orders().Length), (1, 0));
    }

    public static void AnInstalledPackIsFoundByName()
    {
        using var folder = new Folder();
        folder.Write("mods é/p/mod.toml", Manifest);
        folder.Write("mods é/p/main.lua", Reach);
        var setup = new Setup(GameToml);
        setup.AddFolder(Path.Combine(folder.Root, "mods é"));
        setup.AddPack("p");
        using var rig = new Rig(setup);
        Equal(rig.Match.Stat(Red, rig.Range, 4), 5);
    }

    public static void AFaultInAPackHasItsPlace()
    {
        var error = Fails(ErrorKind.Pack, "main.lua", () => new Rig("\n\nlocal = 1").Dispose());
        Equal((error.Pack, error.File, error.Line, error.InnerException, error.Proceed), ("p", "main.lua", 3, null, null));
        Fails(ErrorKind.Pack, "", () => new Setup("format = ").Dispose());
    }
}
