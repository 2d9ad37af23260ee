// Unity copies the native library into a player. This copies the folder `tumult`, which holds its plugins and data, beside it.
using System.IO;
using UnityEditor;
using UnityEditor.Callbacks;

namespace Tumult.Editor
{
    static class CopyPlugins
    {
        [PostProcessBuild]
        static void AfterBuild(BuildTarget target, string player)
        {
            if (target == BuildTarget.StandaloneWindows64) Copy("win-x64", "tumult.dll", player);
            if (target == BuildTarget.StandaloneLinux64) Copy("linux-x64", "libtumult.so", player);
        }

        static void Copy(string runtime, string library, string player)
        {
            string package = UnityEditor.PackageManager.PackageInfo.FindForAssembly(typeof(CopyPlugins).Assembly).resolvedPath;
            string from = Path.Combine(package, "Plugins", runtime, "tumult");
            string plugins = Path.Combine(Path.ChangeExtension(player, null) + "_Data", "Plugins");
            foreach (string copied in Directory.GetFiles(plugins, library, SearchOption.AllDirectories))
            {
                foreach (string file in Directory.GetFiles(from, "*", SearchOption.AllDirectories))
                {
                    if (file.EndsWith(".meta")) continue;
                    string to = Path.Combine(Path.GetDirectoryName(copied), "tumult", Path.GetRelativePath(from, file));
                    Directory.CreateDirectory(Path.GetDirectoryName(to));
                    File.Copy(file, to, overwrite: true);
                }
            }
        }
    }
}
