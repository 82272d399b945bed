#region Licence
// Copyright 2025 The Shop Authors.
#endregion
global using static System.Math;
using System.Text;
using Shelf = System.Collections.Generic.List<int>;

namespace Shop.Stock;

/// <summary>
/// Counts what is on the shelves.
/// </summary>
#if NET8_0_OR_GREATER
[Serializable]
#endif
public sealed partial class Stock(string site)
#if NET8_0_OR_GREATER
    : IAsyncDisposable
#else
    : IDisposable
#endif
{
    const int Limit = 100, Floor = 0;
    static readonly string Folder = @"C:\stock\""{";
    readonly Shelf shelf = [1, .. Defaults];

    #region Properties, it's said
    public string Site { get; init; } = site;

    public int Total => Min(shelf.Sum(), Limit);

    public int this[int i]
    {
        get => shelf[i];
        set => shelf[i] = value;
    }
    #endregion

    public event EventHandler? Changed;

    public Stock() : this("main") { }

    ~Stock() { }

#if DEBUG
    void Trace() => Console.WriteLine($"{Total} in {{stock}}");
#else
    void Trace() { }
#endif

    /// <summary>Describes the stock.</summary>
    [Obsolete("Use ToString")]
#if NET8_0_OR_GREATER
    public string Describe(ReadOnlySpan<char> title) {
#else
    public string Describe(string title) {
#endif
        string Local() => $@"{(Total > 0 ? "some" : "none")}\";
        return """
            a "raw" { string
            """;
    }

    public static Stock operator +(Stock a, Stock b) => a;

    public static implicit operator int(Stock stock) => stock.Total;
}

public record Item(string Name, Unit Unit);

public readonly record struct Weight(int Grams);

file class Marker;

public enum Unit { Piece, Box = 12 }

public delegate void Restocked(Item item);

public interface ICounted
{
    int Count { get; }

    void Recount();

    bool IsEmpty() => Count == 0;
}

public static class StockExtensions
{
    extension(Stock stock)
    {
        public bool IsLow => stock.Total < 5;
    }
}
