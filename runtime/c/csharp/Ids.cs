#nullable enable

// Enums, since they cannot be mixed up, and compare, hash and serialise as plain numbers do.
namespace Brevet
{
    /// <summary>A unit. Ids count up from 1 and are never reused.</summary>
    public enum UnitId : uint
    {
        /// <summary>No unit. As a value it is nil.</summary>
        None = 0,
    }

    /// <summary>A house: one player's side. Ids count up from 0.</summary>
    public enum HouseId : uint { }

    /// <summary>An event, from <see cref="Setup.Event"/>.</summary>
    public enum EventId : uint { }

    /// <summary>A field or a query, from <see cref="Setup.Query"/>.</summary>
    public enum QueryId : uint { }

    /// <summary>A command, from <see cref="Setup.Command"/>.</summary>
    public enum CommandId : uint { }

    /// <summary>A stat, from <see cref="Setup.Stat"/>.</summary>
    public enum StatId : uint { }

    /// <summary>A status, from <see cref="Setup.Status"/>.</summary>
    public enum StatusId : uint { }
}
