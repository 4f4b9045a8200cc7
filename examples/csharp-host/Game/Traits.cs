namespace Skirmish;

public sealed class Health
{
    public int Hp { get; set; }

    public bool IsDead => Hp == 0;

    /// <summary>Gives the hit points really lost.</summary>
    public int Lose(double damage)
    {
        var lost = (int)Math.Clamp(damage, 0, Hp);
        Hp -= lost;
        return lost;
    }

    public void Heal(long hp, int most) => Hp += (int)Math.Clamp(hp, 0, Math.Max(0, most - Hp));
}

public sealed class Mobile
{
    public Position Position { get; set; }

    public void Approach(World world, Actor self, Actor target) =>
        Position = Position.Toward(target.Mobile.Position, world.Scripts.Speed(self) / World.TicksPerSecond);
}

public sealed class Armament
{
    public int Wait { get; set; }

    public void Tick() => Wait = Math.Max(0, Wait - 1);

    public void Attack(World world, Actor self, Actor target)
    {
        if (Wait > 0)
            return;
        Wait = world.InfoOf(self).Reload;
        world.Scripts.Shoot(self, target);
    }
}
