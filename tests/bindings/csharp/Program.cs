using System.Reflection;

namespace Tests;

/// <summary>Run it in tests/bindings. `test [WORD]` runs the public methods of each class named …Tests. All else is the duel's.</summary>
internal static class Program
{
    private static int Main(string[] args)
    {
        if (args is not ["test", ..])
            return Duel.Run(args);
        var tests = typeof(Program).Assembly.GetTypes()
            .Where(it => it.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(it => it.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Where(it => args.Skip(1).All(NameOf(it).Contains))
            .ToList();
        var passed = tests.Count(Passes);
        Console.WriteLine($"{passed} of {tests.Count} tests passed");
        return passed == tests.Count && passed > 0 ? 0 : 1;
    }

    private static string NameOf(MethodInfo test) => $"{test.DeclaringType!.Name}.{test.Name}";

    private static bool Passes(MethodInfo test)
    {
        try
        {
            test.CreateDelegate<Action>()();
            return true;
        }
        catch (Exception failure)
        {
            Console.WriteLine($"FAILED {NameOf(test)}: {failure}\n");
            return false;
        }
    }
}
