#!/usr/bin/env python3
"""Makes the NuGet package and the Unity package from a checkout and its native builds.

A platform that has not been built is left out and named. It needs dotnet, and for Linux readelf and patchelf.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PRESETS = {"linux-x64": "release", "linux-arm64": "arm64", "win-x64": "windows"}
# Every Linux that runs .NET has these.
SYSTEM_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+))\.so")
# Unity's names for each runtime that it has a player for: its build target, and its editor's system.
UNITY_PLATFORMS = {"linux-x64": ("Linux64", "Linux"), "win-x64": ("Win64", "Windows")}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    return target


def needed_by(library: Path) -> list[str]:
    names = re.findall(r"\(NEEDED\).*\[(.+)\]", output_of("readelf", "--dynamic", library))
    return [name for name in names if not SYSTEM_LIBRARY.match(name)]


def copy_notice(library: Path, folder: Path) -> None:
    """The copyright notice of the Debian package that a library came from."""
    owner = output_of("dpkg-query", "--search", f"*/{library.resolve().name}").split(":")[0]
    copy(Path("/usr/share/doc", owner, "copyright"), folder / f"{owner}.txt")


def bundle(library: Path, folder: Path, found: dict[str, str]) -> None:
    """Copies the libraries that one needs into a folder, and has it look for them there."""
    names = needed_by(library)
    if not names:
        return
    output_of("patchelf", "--set-rpath", f"$ORIGIN/{folder.relative_to(library.parent)}", library)
    for name in names:
        if not (folder / name).exists():
            if name not in found:
                sys.exit(f"{library.name} needs {name}, which cannot be found to put in the package")
            copy_notice(Path(found[name]), folder.parent / "notices")
            bundle(copy(Path(found[name]), folder / name), folder, found)


def lay_out(runtime: str, build: Path, folder: Path) -> bool:
    """Puts a build's kernel in a folder, and its plugins in `tumult` there. False if it has not been built."""
    windows = runtime.startswith("win")
    kernels = [*build.glob("bin/*tumult.dll" if windows else "lib/libtumult.so")]
    plugins = sorted(build.glob("lib/tumult/*.dll" if windows else "lib/tumult/*.so"))
    if not kernels or not plugins:
        return False
    copies = [copy(kernels[0], folder / ("tumult.dll" if windows else "libtumult.so"))]
    copies += [copy(plugin, folder / "tumult" / plugin.name) for plugin in plugins]
    strip = re.findall(r"CMAKE_STRIP:\w+=(.+)", (build / "CMakeCache.txt").read_text())[0]
    output_of(strip, "--strip-unneeded", *copies)
    with tempfile.TemporaryDirectory() as prefix:
        output_of("cmake", "--install", build, "--component", "notices", "--prefix", prefix)
        shutil.copytree(Path(prefix, "share/doc/tumult/notices"), folder / "tumult/notices")
    if windows:
        for runtime_library in set(build.glob("bin/*.dll")) - {kernels[0]}:
            copy(runtime_library, folder / runtime_library.name)
    elif needy := [library for library in copies if needed_by(library)]:
        found = dict(re.findall(r"(\S+) => (/\S+)", output_of("ldd", *needy)))
        for library in needy:
            bundle(library, folder / "tumult/lib", found)
    return True


def copy_data(folder: Path) -> None:
    for name in "configs", "scenarios":
        shutil.copytree(ROOT / name, folder / name)


def pack_nuget(natives: Path, version: str, work: Path, out: Path) -> None:
    staged = work / "staged"
    copy_data(staged / "data")
    for folder in natives.iterdir():
        shutil.copytree(folder / "tumult", staged / "plugins" / folder.name)
        shutil.copytree(folder, staged / "runtimes" / folder.name / "native", ignore=shutil.ignore_patterns("tumult"))
    subprocess.run(["dotnet", "pack", HERE, "--disable-build-servers", "--verbosity", "quiet", "--output", out,
                    "--artifacts-path", work / "artifacts", f"-p:Version={version}", f"-p:Staged={staged}"], check=True)


def unity_importer(path: Path) -> str:
    """Unity loads each platform's kernel, and leaves the kernel's own plugins alone."""
    if path.parts[0] != "Plugins" or path.suffix not in (".so", ".dll"):
        return ""
    target, system = UNITY_PLATFORMS[path.parts[1]]
    enabled = int(len(path.parts) == 3)
    platforms = [("Any: ", 0, "{}"), ("Editor: Editor", enabled, f"{{CPU: x86_64, OS: {system}}}"),
                 (f"Standalone: {target}", enabled, "{CPU: x86_64}")]
    return "PluginImporter:\n  serializedVersion: 2\n  platformData:\n" + "".join(
        f"  - first:\n      {name}\n    second:\n      enabled: {on}\n      settings: {settings}\n"
        for name, on, settings in platforms)


def pack_unity(natives: Path, version: str, work: Path, out: Path) -> None:
    package = work / "package"
    shutil.copytree(HERE / "unity", package)
    for source in [*HERE.glob("*.cs"), *HERE.glob("Game/*.cs")]:
        copy(source, package / "Runtime" / source.relative_to(HERE))
    copy(HERE / "README.md", package / "README.md")
    copy(ROOT / "LICENSE", package / "LICENSE.md")
    for folder in natives.iterdir():
        if folder.name in UNITY_PLATFORMS:
            shutil.copytree(folder, package / "Plugins" / folder.name)
            copy_data(package / "Plugins" / folder.name / "tumult")
    manifest = {**json.loads((package / "package.json").read_text()), "version": version}
    (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    # Unity ignores whatever has no .meta file. A GUID made from the path stays the same from release to release.
    for path in [each.relative_to(package) for each in package.rglob("*")]:
        guid = hashlib.sha256(f"{manifest['name']}/{path.as_posix()}".encode()).hexdigest()[:32]
        kind = "folderAsset: yes\n" if (package / path).is_dir() else unity_importer(path)
        (package / f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{kind}")
    with tarfile.open(out / f"{manifest['name']}-{version}.tgz", "w:gz", compresslevel=3) as archive:
        archive.add(package, "package")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--builds", type=Path, default=ROOT / "build", help="the folder of the presets' folders")
    parser.add_argument("--out", type=Path, default=ROOT / "build/dotnet", help="where to put the packages")
    arguments = parser.parse_args()
    version = re.findall(r"project\(Tumult VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for runtime, preset in PRESETS.items():
            if not lay_out(runtime, arguments.builds / preset, work / "natives" / runtime):
                print(f"{runtime} is left out: `./dev build {preset}` has not been run", flush=True)
        if not (work / "natives").exists():
            sys.exit("nothing has been built")
        arguments.out.mkdir(parents=True, exist_ok=True)
        pack_nuget(work / "natives", version, work, arguments.out.resolve())
        pack_unity(work / "natives", version, work, arguments.out)


if __name__ == "__main__":
    main()
