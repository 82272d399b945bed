using System;

namespace Shop;

/// <summary>The stock of one depot.</summary>
public class Depot
{
    public int Level { get; set; }

    /// <summary>Sets some units aside for a buyer.</summary>
    public int ReserveUnits(int units)
    {
        return Level - units;
    }

    /// <summary>Gives back the units that were set aside.</summary>
    public int ReleaseUnits(int units)
    {
        return Level + units;
    }

    /// <summary>Adds the units of a new delivery.</summary>
    public int RestockUnits(int units)
    {
        return Level + units;
    }

    /// <summary>Writes off the units that were damaged.</summary>
    public int DiscardUnits(int units)
    {
        return Level - units;
    }

    int Process(int x)
    {
        return Math.Max(x, Level);
    }
}
