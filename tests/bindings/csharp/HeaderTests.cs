using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Tests;

/// <summary>Compares the binding with brevet.h by the shapes of types, so that what holds here holds on 32 bits too.</summary>
internal static class HeaderTests
{
    private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    private static readonly string Header = Regex.Replace(File.ReadAllText("../../runtime/c/include/brevet.h"), @"//.*|/\*[\s\S]*?\*/", "");

    public static void EachFunctionIsImportedAsDeclared()
    {
        var declared = Regex.Matches(Header, @"^(?!static|extern)(\w[\w ]*[ *])(brevet_\w+)\(([^;]*)\);", RegexOptions.Multiline)
            .Select(it => $"{it.Groups[2]} {Signature(it.Groups[1].Value, it.Groups[3].Value)}").ToList();
        var imports = Interop("Native").GetMethods(Any).Where(it => it.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToList();
        var imported = imports.ConvertAll(it => $"{it.Name} {Signature(it)}");
        Same(declared.Except(imported));
        Same(imported.Except(declared));
        True(imports.All(it => it.GetCustomAttribute<DllImportAttribute>()!.CallingConvention == CallingConvention.Cdecl));
        Marshal.PrelinkAll(Interop("Native"));
    }

    public static void EachStructHasTheHeadersFields()
    {
        var structs = Regex.Matches(Header, @"typedef (struct|union) brevet_(\w+) \{([^}]*)\}");
        True(structs.Count > 0);
        foreach (var groups in structs.Select(it => it.Groups))
        {
            var type = groups[2].Value == "cause" ? typeof(Cause) : Interop($"Native{groups[2].Value.Replace("_", "")}");
            var fields = type.GetFields(Any).Where(it => !it.IsStatic).OrderBy(it => it.MetadataToken).ToList();
            var declared = groups[3].Value.Split(';', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
            Same(fields.SelectMany(Fields), declared.SelectMany(Fields).ToArray());
            True(groups[1].Value == "union" ? fields.All(it => Marshal.OffsetOf(type, it.Name) == 0) : type.IsLayoutSequential);
            True(type.StructLayoutAttribute!.Pack is 0 or 8);
        }
    }

    public static void EachCallbackIsStaticMarkedAndAsDeclared()
    {
        var declared = Regex.Matches(Header[..Header.IndexOf("} brevet_host;", StringComparison.Ordinal)], @"(\w+ )\(\*(\w+)\)\(([^;]*)\);");
        True(declared.Count > 0);
        foreach (var groups in declared.Select(it => it.Groups))
        {
            var method = Interop("Callbacks").GetMethod(groups[2].Value.Replace("_", ""), Any | BindingFlags.IgnoreCase)!;
            Equal(Signature(method), Signature(groups[1].Value, groups[3].Value));
            var mark = method.CustomAttributes.Single(it => it.AttributeType.Name == "MonoPInvokeCallbackAttribute");
            var type = (Type)mark.ConstructorArguments[0].Value!;
            Equal(Signature(type.GetMethod("Invoke")!), Signature(method));
            True(method.IsStatic && type.GetCustomAttribute<UnmanagedFunctionPointerAttribute>()!.CallingConvention == CallingConvention.Cdecl);
        }
    }

    public static void EachConstantHasTheHeadersNumber()
    {
        static IEnumerable<string> Of(Type type, string prefix = "") =>
            Enum.GetValues(type).Cast<Enum>().Select(it => $"{prefix}{it} {it:D}".ToUpperInvariant());
        var declared = Regex.Matches(Header, @"BREVET_(\w+) (?:= )?(-?\d+)").Select(it => $"{it.Groups[1]} {it.Groups[2]}");
        string[] own =
        [
            .. Of(typeof(ValueKind)),
            .. Of(Interop("WordKind")),
            .. Of(typeof(ErrorKind), "ERROR_").Select(it => it.Replace("ERROR_NONE", "OK")),
            $"USUAL_PORT {Interop("Native").GetField("UsualPort")!.GetValue(null)}",
            $"CAUSE_BYTES {typeof(Cause).GetField("NameBytes", Any)!.GetValue(null)}",
        ];
        Same(own.Order(), [.. declared.Order()]);
    }

    private static Type Interop(string name) => typeof(Setup).Assembly.GetType($"Brevet.Interop.{name}", throwOnError: true, ignoreCase: true)!;

    private static string Signature(string result, string parameters) =>
        $"{Shape(result)}({string.Join(' ', parameters.Split(',').Where(it => it != "void").Select(Shape))})";

    private static string Signature(MethodInfo method) =>
        $"{Shape(method.ReturnType)}({string.Join(' ', method.GetParameters().Select(it => Shape(it.ParameterType)))})";

    private static IEnumerable<string> Fields(string declaration)
    {
        var groups = Regex.Match(declaration, @"\(\*(?<name>\w+)\)|(?<name>\w+)(\[(?<count>\w+)\])?$").Groups;
        var name = groups["name"].Value.Replace("_", "");
        if (!groups["count"].Success)
            return [$"{name} {Shape(declaration)}"];
        var defined = Regex.Match(Header, $@"#define {groups["count"]} (\d+)");
        var count = int.Parse(defined.Success ? defined.Groups[1].Value : groups["count"].Value, CultureInfo.InvariantCulture);
        return Enumerable.Range(0, count).Select(at => $"{name}{at} {Shape(declaration)}");
    }

    private static IEnumerable<string> Fields(FieldInfo field) => field.GetCustomAttribute<FixedBufferAttribute>() is { } buffer
        ? Enumerable.Range(0, buffer.Length).Select(at => $"{field.Name}{at} {Shape(buffer.ElementType)}")
        : [$"{field.Name.ToLowerInvariant()} {Shape(field.FieldType)}"];

    private static string Shape(string declaration) => declaration.Split(' ', '\n').Where(it => it != "").ToArray() switch
    {
        _ when declaration.Contains('*') => "Pointer",
        ["size_t", ..] => "UIntPtr",
        ["bool" or "char" or "uint8_t", ..] => "Byte",
        ["enum" or "int32_t", ..] => "Int32",
        ["uint32_t", ..] => "UInt32",
        ["int64_t", ..] => "Int64",
        ["uint64_t", ..] => "UInt64",
        ["double", ..] => "Double",
        ["struct", "brevet_cause", _] => "Cause",
        ["union", "brevet_payload", _] => "NativePayload",
        [var alias, ..] when Header.Contains($"typedef uint32_t {alias};") => "UInt32",
        _ => throw new NotSupportedException(declaration),
    };

    private static string Shape(Type type) =>
        type.IsPointer || type.IsByRef || type == typeof(IntPtr) ? "Pointer" : (type.IsEnum ? type.GetEnumUnderlyingType() : type).Name;
}
