using static Tests.Rig;

namespace Tests;

internal static class ValueTests
{
    public static void EachConversionHasItsKind()
    {
        Value[] all = [default, (string?)null, UnitId.None, Value.Type(null), true, 0, 1L, 2u, 0.5f, "a", Red, (HouseId)0];
        Equal(string.Join(' ', all.Select(it => it.Kind)), "Nil Nil Nil Nil Bool Number Number Number Number Text Unit House");
        Equal(string.Join(',', all.Skip(3)), "nil,true,0,1,2,0.5,a,unit 1,house 0");
        Equal($"{Value.List(1, 2)}, {Value.Table(("a", 1))}", "list of 2, table of 1");
    }

    public static void GettersRefuseOtherKinds()
    {
        Value text = "7", half = 0.5, large = 1e15;
        Action[] reads =
        [
            () => text.AsBool(),
            () => text.AsNumber(),
            () => text.AsInt(),
            () => text.AsLong(),
            () => text.AsUnit(),
            () => text.AsUnitOrNone(),
            () => text.AsHouse(),
            () => _ = text[0],
            () => _ = text["a"],
            () => _ = text.Entries,
        ];
        foreach (var read in reads)
            Fails(ErrorKind.Usage, "found `7` (Text)", read);
        Fails(ErrorKind.Usage, "a Text", () => half.AsText());
        Fails(ErrorKind.Usage, "whole", () => half.AsLong());
        Fails(ErrorKind.Usage, "whole", () => ((Value)Math.Pow(2, 63)).AsLong());
        Fails(ErrorKind.Usage, "fits an int", () => large.AsInt());
        Fails(ErrorKind.Usage, "a Unit", () => Value.Nil.AsUnit());
        Fails(ErrorKind.Usage, "a Table", () => _ = Value.List(1)["a"]);
        Equal((large.AsLong(), Value.Nil.AsUnitOrNone()), (1_000_000_000_000_000, UnitId.None));
    }

    public static void EqualityIsLuas()
    {
        var list = Value.List(1);
        True((Value)1 == 1.0 && (Value)1 != true && (Value)1 != Red && Value.Type("a") != "a");
        True(list.Equals((object)list) && list != Value.List(1));
        Equal(new HashSet<Value> { "aa", new string('a', 2), 2, 2.0 }.Count, 2);
    }

    public static void EachKindCrossesBothWays()
    {
        using var rig = new Rig();
        Value[] plain = [true, false, -2.5, "", "héllo 🚀", new string('é', 20_000), Blue, (HouseId)1, Value.Type("jeep")];
        foreach (var value in plain)
            Equal(rig.Match.Call("world.echo", value), value);
        var table = rig.Match.Call("world.echo", Value.Table(("all", Value.List(plain)), (7, "seven")));
        rig.Dispose();
        Same(table["all"].Items, plain);
        True(table["none"].IsNil && table.Entries.Contains((7, "seven")));
    }

    public static void ScriptsSeeWhatTheHostAnswers()
    {
        using var rig = new Rig();
        rig.Answers = (_, _) => Value.Table(("text", "é🚀"), ("units", Value.List(Blue, Red)), ("no", false));
        Same(rig.Match.Eval("local it = world.echo(1) return #it.text, it.units[2] == unit, it.no", Red), 2 + 4, true, false);
    }

    public static void ManyTextsAreToldApart()
    {
        using var rig = new Rig();
        var texts = Enumerable.Range(0, 5000).Select(it => (Value)$"text {it}").ToArray();
        Same(rig.Match.Call("world.echo", Value.List(texts)).Items, texts);
    }

    public static void ACauseKeepsItsNameAndChain()
    {
        using var rig = new Rig(OnHit("self.unit:say(hit.cause)"));
        rig.Hit();
        True(rig.Match.NextCommand(out var command));
        var next = Cause.FromBytes(command.Cause.Then("é").ToBytes());
        Equal((command.Cause.Name, next.ToString()), ("p.b", "é"));
        Same(next.ToBytes()[168..], command.Cause.ToBytes()[168..]);
        True(next.ToBytes()[168..].Any(it => it != 0));
        rig.Match.Emit(rig.DamageDealt, new Cause(new string('a', 167)), [Red, Blue, 1, 1]);
        Same(rig.Orders(), new string('a', 167));
        Fails(ErrorKind.Usage, "shorter than 168", () => _ = new Cause(new string('é', 84)));
        Fails(ErrorKind.Usage, "192 bytes", () => Cause.FromBytes(new byte[191]));
    }
}
