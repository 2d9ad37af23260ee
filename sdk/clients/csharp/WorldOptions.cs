using System.Collections.Generic;

namespace Tumult
{
    /// <summary>What a world is made from, and how it runs.</summary>
    public sealed class WorldOptions
    {
        /// <summary>A file, or a shipped scenario's name. With Text, it only names errors and is the base of paths.</summary>
        public string Scenario { get; set; } = "";

        /// <summary>The scenario's YAML, in place of a file.</summary>
        public string Text { get; set; } = "";

        /// <summary>Each is "dotted.path=YAML", and is laid over the scenario.</summary>
        public List<string> Settings { get; } = new List<string>();

        /// <summary>More folders in which to look for native plugins.</summary>
        public List<string> PluginFolders { get; } = new List<string>();

        /// <summary>With more than one, the plugin's methods may be called on several threads at once.</summary>
        public int Threads { get; set; } = 1;

        /// <summary>What the game answers within the tick.</summary>
        public GamePlugin? Plugin { get; set; }

        /// <summary>Where content comes from, in place of the disk.</summary>
        public IContentFiles? Files { get; set; }

        /// <summary>Fails the run at content's first fault, in place of giving a `fault` record.</summary>
        public bool StopOnFault { get; set; }

        /// <summary>Fails a system that touches what it did not declare. It is slow, and meant for tests.</summary>
        public bool CheckAccess { get; set; }

        /// <summary>Times each system, for the command `profile`.</summary>
        public bool Profile { get; set; }
    }

    /// <summary>Content in the game's own archive. A path has forward slashes, and begins with "/".</summary>
    /// <remarks>When content asks for a shipped file, the path begins with "tumult:". Those lie in World.DataFolder.</remarks>
    public interface IContentFiles
    {
        /// <summary>A file's bytes, or null if there is no such file.</summary>
        byte[]? Read(string path);

        /// <summary>The path of each file under a folder, at any depth.</summary>
        IEnumerable<string> List(string folder);
    }
}
