namespace Skirmish;

public enum Side { Blue, Red }

/// <summary>The figures of a type of actor, from the packs' data.</summary>
public sealed record ActorInfo(int Hp, double Speed, double Range, int Damage, int Reload);

/// <summary>A unit, which is what its traits make of it.</summary>
public sealed record Actor(uint Id, string Type, Side Side, Health Health, Mobile Mobile, Armament Armament)
{
    public int DistanceTo(Actor other) => Mobile.Position.DistanceTo(other.Mobile.Position);

    public void Tick(World world)
    {
        var target = world.Living.Where(it => it.Side != Side).MinBy(DistanceTo);
        Armament.Tick();
        if (target == null)
            return;
        if (DistanceTo(target) <= world.Scripts.Range(this))
            Armament.Attack(world, this, target);
        else
            Mobile.Approach(world, this, target);
    }

    public override string ToString() => $"{Side} {Type} {Id}";
}
