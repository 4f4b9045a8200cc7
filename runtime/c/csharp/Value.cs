#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Brevet
{
    /// <summary>What a <see cref="Value"/> is.</summary>
    public enum ValueKind : uint
    {
        /// <summary>Nothing.</summary>
        Nil = 0,
        /// <summary>True or false.</summary>
        Bool = 1,
        /// <summary>A finite number.</summary>
        Number = 2,
        /// <summary>A string.</summary>
        Text = 3,
        /// <summary>A unit.</summary>
        Unit = 4,
        /// <summary>A house.</summary>
        House = 5,
        /// <summary>A unit type, by its id.</summary>
        Type = 6,
        /// <summary>Values in a row.</summary>
        List = 7,
        /// <summary>Values under keys, which are texts or whole numbers.</summary>
        Table = 8,
    }

    /// <summary>
    /// An event's field, an argument, an answer or a report. It holds no native memory, so it may be kept.
    /// Reading it as another kind throws a <see cref="BrevetException"/>.
    /// </summary>
    public readonly struct Value : IEquatable<Value>
    {
        // A number, an id or a flag.
        internal readonly double Scalar;
        // A string, a list's items, or a table's keys and values in turn.
        internal readonly object? Content;

        internal Value(ValueKind kind, double scalar, object? content = null)
        {
            Kind = kind;
            Scalar = scalar;
            Content = content;
        }

        /// <summary>Nothing, which is also the default.</summary>
        public static Value Nil => default;

        /// <summary>What it is.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it is nothing.</summary>
        public bool IsNil => Kind == ValueKind.Nil;

        /// <summary>A list's items. An empty table has none, since Lua cannot tell the two apart.</summary>
        public IReadOnlyList<Value> Items => Row(ValueKind.List);

        /// <summary>A table's keys and values. An empty list has none.</summary>
        public IEnumerable<(Value Key, Value Value)> Entries
        {
            get
            {
                var row = Row(ValueKind.Table);
                return Enumerable.Range(0, row.Count / 2).Select(pair => (row[2 * pair], row[2 * pair + 1]));
            }
        }

        /// <summary>A list's item, from 0.</summary>
        public Value this[int index] => Items[index];

        /// <summary>A table's value under a key, or nil.</summary>
        public Value this[string key]
        {
            get
            {
                var row = Row(ValueKind.Table);
                for (var at = 0; at < row.Count; at += 2)
                {
                    if (row[at] == key)
                        return row[at + 1];
                }
                return Nil;
            }
        }

        /// <summary>True or false.</summary>
        public static implicit operator Value(bool flag) => new(ValueKind.Bool, flag ? 1 : 0);

        /// <summary>A number.</summary>
        public static implicit operator Value(int number) => new(ValueKind.Number, number);

        /// <summary>A number. Scripts hold it as a double.</summary>
        public static implicit operator Value(long number) => new(ValueKind.Number, number);

        /// <summary>A number.</summary>
        public static implicit operator Value(double number) => new(ValueKind.Number, number);

        /// <summary>A text, or nil for null.</summary>
        public static implicit operator Value(string? text) => text == null ? Nil : new(ValueKind.Text, 0, text);

        /// <summary>A unit, or nil for <see cref="UnitId.None"/>.</summary>
        public static implicit operator Value(UnitId unit) => unit == UnitId.None ? Nil : new(ValueKind.Unit, (uint)unit);

        /// <summary>A house.</summary>
        public static implicit operator Value(HouseId house) => new(ValueKind.House, (uint)house);

        /// <summary>See <see cref="Equals(Value)"/>.</summary>
        public static bool operator ==(Value left, Value right) => left.Equals(right);

        /// <summary>See <see cref="Equals(Value)"/>.</summary>
        public static bool operator !=(Value left, Value right) => !left.Equals(right);

        /// <summary>A unit type by its id, or nil for null.</summary>
        public static Value Type(string? id) => id == null ? Nil : new(ValueKind.Type, 0, id);

        /// <summary>A list, or nil for null. It is not copied, so one buffer can serve for every answer.</summary>
        public static Value List(IReadOnlyList<Value>? items) => items == null ? Nil : new(ValueKind.List, 0, items);

        /// <summary>A list of these. A point is a list of x and y.</summary>
        public static Value List(params Value[] items) => List((IReadOnlyList<Value>)items);

        /// <summary>A table of these.</summary>
        public static Value Table(params (Value Key, Value Value)[] entries) =>
            new(ValueKind.Table, 0, entries.SelectMany(it => new[] { it.Key, it.Value }).ToArray());

        /// <summary>Reads true or false.</summary>
        public bool AsBool() => ScalarOf(ValueKind.Bool) != 0;

        /// <summary>Reads a number.</summary>
        public double AsNumber() => ScalarOf(ValueKind.Number);

        /// <summary>Reads a whole number. Those that scripts give can be too large for an int.</summary>
        public long AsLong() => AsNumber() == (long)Scalar && Scalar < long.MaxValue ? (long)Scalar : throw IsNot("a whole number");

        /// <summary>Reads a whole number that fits an int.</summary>
        public int AsInt() => AsNumber() == (int)Scalar ? (int)Scalar : throw IsNot("a whole number that fits an int");

        /// <summary>Reads a text, or a type's id.</summary>
        public string AsText() => Content as string ?? throw IsNot(ValueKind.Text);

        /// <summary>Reads a unit.</summary>
        public UnitId AsUnit() => (UnitId)(uint)ScalarOf(ValueKind.Unit);

        /// <summary>Reads a unit, or nil as <see cref="UnitId.None"/>.</summary>
        public UnitId AsUnitOrNone() => IsNil ? UnitId.None : AsUnit();

        /// <summary>Reads a house.</summary>
        public HouseId AsHouse() => (HouseId)(uint)ScalarOf(ValueKind.House);

        /// <summary>As in Lua, a list or a table is equal only to itself.</summary>
        public bool Equals(Value other) => Kind == other.Kind && Scalar.Equals(other.Scalar) && Equals(Content, other.Content);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Value other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Kind, Scalar, Content);

        /// <summary>A few words for a log.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Nil => "nil",
            ValueKind.Bool => AsBool() ? "true" : "false",
            ValueKind.Number => Scalar.ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Unit => $"unit {(uint)Scalar}",
            ValueKind.House => $"house {(uint)Scalar}",
            ValueKind.List => $"list of {Items.Count}",
            ValueKind.Table => $"table of {Entries.Count()}",
            _ => AsText(),
        };

        internal string? AsTextOrNull() => IsNil ? null : AsText();

        private double ScalarOf(ValueKind kind) => Kind == kind ? Scalar : throw IsNot(kind);

        private IReadOnlyList<Value> Row(ValueKind kind) =>
            Content is IReadOnlyList<Value> row && (Kind == kind || row.Count == 0) ? row : throw IsNot(kind);

        private BrevetException IsNot(ValueKind kind) => IsNot($"a {kind}");

        private BrevetException IsNot(string wanted) => BrevetException.Usage($"expected {wanted}, but found `{this}` ({Kind})");
    }
}
