using System.Text.RegularExpressions;
using static Tests.Rig;

namespace Tests;

internal static class LiveTests
{
    public static void AnEditIsSeenAndReloaded()
    {
        using var pack = new Folder();
        using var rig = RigIn(pack);
        True(!rig.Match.IsEdited());
        pack.Edit("main.lua", "heal(1)", "heal(2)");
        Until(rig.Match.IsEdited);
        Has(rig.Match.Reload().Single(), "p/main.lua");
        pack.Edit("main.lua", "heal(2)", "heal(");
        Equal(Fails(ErrorKind.Pack, "main.lua", () => rig.Match.Reload()).Line, 1);
        rig.Hit();
        Same(rig.Orders(), "2");
    }

    public static void TheInspectorReloadsAnEdit()
    {
        using var pack = new Folder();
        using var rig = RigIn(pack);
        var port = new Uri(rig.Match.Attach(port: 0)).Port;
        using (var other = new Rig())
            Fails(ErrorKind.Io, $"{port}", () => other.Match.Attach(port));
        var old = rig.Match.Fingerprint();
        pack.Edit("main.lua", "heal(1)", "heal(2)");
        Until(() => rig.Match.Fingerprint() != old, rig.Match.Poll);
        rig.Hit();
        Same(rig.Orders(), "2");
        rig.Match.Detach();
        Until(() => !MemoryTests.IsListening(port));
    }

    public static void ThePagesConsoleIsObeyedUnlessReadOnly()
    {
        foreach (var readOnly in new[] { false, true })
        {
            using var rig = new Rig();
            Ask(rig, rig.Match.Attach(port: 0, readOnly), "eval", """{ "source": "unit:heal(4)", "unit": 1 }""");
            Same(rig.Heard, readOnly ? [] : ["4"]);
        }
    }

    public static void AThrowWhileObeyingComesOutOfPoll()
    {
        using var rig = new Rig { Asked = it => True(it != "obey", "obey") };
        var address = rig.Match.Attach(port: 0);
        var error = Fails(ErrorKind.Callback, "obey", () => Ask(rig, address, "eval", """{ "source": "unit:heal(4)", "unit": 1 }"""));
        Equal(error.InnerException?.Message, "not so: obey");
    }

    public static void TheHostHearsWhenAnOpenPageLooksOn()
    {
        using var rig = new Rig(OnHit(""));
        Ask(rig, rig.Match.Attach(port: 0), "frame", "{}");
        rig.Match.Poll();
        var asked = new List<string>();
        rig.Asked = asked.Add;
        rig.Hit();
        Same(asked, "aside True", "aside False");
    }

    public static void ThePageHasTheGamesFilesAndLooks()
    {
        using var rig = new Rig(Bonus("stats = { range = { add = 2 } }"), it => it.AddPageFile("main.js", "hello()"));
        rig.Looks = (name, args) => name switch
        {
            "scenery" => Value.Table(("depots", Value.List(3, 4))),
            "appearance" => Value.Table(("radius", args[0].AsText() == "jeep" ? 0.125 : 0.75)),
            "effects" => Value.List(Value.Table(("kind", "impact"), ("at", Value.List(7, 8)))),
            "facts" => Value.List($"reaches {rig.Match.Stat(args[0].AsUnit(), rig.Range, 1)}"),
            "stats" => Value.List(Value.Table(("stat", "range"), ("base", 41), ("weapon", "sling"))),
            "remark" => Value.Table(("ending", $" in {args[0].AsText()} of {args[1]["lost"]}")),
            _ => default,
        };
        var address = rig.Match.Attach(port: 0);
        using var client = new HttpClient(new HttpClientHandler { UseProxy = false });
        Equal(client.GetStringAsync($"{address}game/main.js").Result, "hello()");

        var frame = Ask(rig, address, "frame", "{}");
        Has(frame, "\"depots\":[3,4]");
        Has(frame, "\"radius\":0.125");
        var unit = Ask(rig, address, "unit", """{ "id": 1 }""");
        foreach (var part in new[] { "reaches 3", "sling", "43" })
            Has(unit, part);
        rig.Hit();
        Has(Ask(rig, address, "frame", """{ "after": 0 }"""), "\"at\":[7,8]");
        Has(Ask(rig, address, "events", """{ "topics": ["hits"] }"""), "in damage_dealt of 10");

        rig.Looks = (name, _) => name == "facts" ? 5 : default(Value);
        Fails(ErrorKind.Callback, "`facts`: it must give a list of texts", () => Ask(rig, address, "unit", """{ "id": 1 }"""));
    }

    private static Rig RigIn(Folder pack)
    {
        pack.Write("mod.toml", Manifest);
        pack.Write("main.lua", OnHit("self.unit:heal(1)"));
        var setup = new Setup(GameToml);
        setup.AddPack(pack.Root);
        return new Rig(setup);
    }

    /// <summary>Makes a call as the page does, and polls until it is answered.</summary>
    private static string Ask(Rig rig, string address, string call, string json)
    {
        using var client = new HttpClient(new HttpClientHandler { UseProxy = false }) { BaseAddress = new Uri(address) };
        var page = client.GetStringAsync("/").Result;
        client.DefaultRequestHeaders.Add("x-brevet-token", Regex.Match(page, "brevet-token\" content=\"(.*?)\"").Groups[1].Value);
        var reply = client.PostAsync($"/api/{call}", new StringContent(json));
        Until(() => reply.IsCompleted, rig.Match.Poll);
        using var answer = reply.Result;
        return answer.Content.ReadAsStringAsync().Result;
    }
}
