namespace Tests;

/// <summary>A scratch folder.</summary>
internal sealed class Folder : IDisposable
{
    public string Root { get; } = Directory.CreateTempSubdirectory("brevet").FullName;

    public static Folder CopyOf(string source)
    {
        var copy = new Folder();
        foreach (var file in Directory.EnumerateFiles(source, "*", SearchOption.AllDirectories))
            copy.Write(Path.GetRelativePath(source, file), File.ReadAllText(file));
        return copy;
    }

    public void Write(string name, string text)
    {
        var path = Path.Combine(Root, name);
        Directory.CreateDirectory(Path.GetDirectoryName(path)!);
        File.WriteAllText(path, text);
    }

    public void Edit(string name, string from, string to) => Write(name, File.ReadAllText(Path.Combine(Root, name)).Replace(from, to));

    public void Dispose() => Directory.Delete(Root, recursive: true);
}
