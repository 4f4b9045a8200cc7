using System.Runtime.CompilerServices;

namespace Tests;

internal static class Check
{
    public static void True(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
            throw new InvalidOperationException($"not so: {what}");
    }

    public static void Equal<T>(T found, T expected) => True(EqualityComparer<T>.Default.Equals(found, expected), $"{found} is {expected}");

    public static void Same<T>(IEnumerable<T> found, params T[] expected) =>
        True(found.SequenceEqual(expected), $"[{string.Join(", ", found)}] is [{string.Join(", ", expected)}]");

    public static void Has(string? text, string part) => True(text?.Contains(part) == true, $"`{text}` has `{part}`");

    public static BrevetException Fails(ErrorKind kind, string part, Action action)
    {
        try
        {
            action();
        }
        catch (BrevetException error)
        {
            Has(error.Message, part);
            Equal(error.Kind, kind);
            return error;
        }
        throw new InvalidOperationException($"it did not fail with `{part}`");
    }

    /// <summary>Does something over and over, until what another thread has to bring about is so.</summary>
    public static void Until(Func<bool> isSo, Action? meanwhile = null)
    {
        for (var end = Environment.TickCount64 + 20_000; !isSo(); Thread.Sleep(10))
        {
            True(Environment.TickCount64 < end);
            meanwhile?.Invoke();
        }
    }
}
