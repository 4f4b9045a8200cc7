namespace Skirmish;

/// <summary>A point in 1024ths of a cell. Integers keep lockstep peers alike.</summary>
public readonly record struct Position(int X, int Y)
{
    public const int Cell = 1024;

    public static Position OfCell(int x, int y) => new(x * Cell, y * Cell);

    public int DistanceTo(Position other)
    {
        long x = other.X - X, y = other.Y - Y;
        return (int)Math.Sqrt(x * x + y * y);
    }

    public Position Toward(Position goal, int step)
    {
        var distance = DistanceTo(goal);
        return distance <= step
            ? goal
            : new(X + (int)((long)(goal.X - X) * step / distance), Y + (int)((long)(goal.Y - Y) * step / distance));
    }
}
