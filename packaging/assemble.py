"""Makes a release's archives, npm packages and checksums from the wheels that maturin built.

Each platform is compiled once, so all of its packages hold the same program. It needs Python 3.11 and npm.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((CHECKOUT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
CHECKSUMS = "SHA256SUMS"
# Unix needs this line to start the launcher for a caller that uses no shell. On Windows, npm would copy the interpreter
# into its shims, which cannot start it. npm passes over a line with a carriage return inside, and `env` over a comment.
INTERPRETER_LINE = b"#!/usr/bin/env -S /bin/sh #\r#\n"


@dataclass(frozen=True)
class Platform:
    """A platform's names in Rust, in a wheel's tag and in Node."""

    target: str
    wheel_tag: str
    os: str
    cpu: str

    @property
    def program(self) -> str:
        return "devdocs.exe" if self.os == "win32" else "devdocs"

    @property
    def npm_name(self) -> str:
        return f"{CRATE['name']}-{self.os}-{self.cpu}"


PLATFORMS = [
    Platform("x86_64-unknown-linux-gnu", r".*linux.*_x86_64", "linux", "x64"),
    Platform("aarch64-unknown-linux-gnu", r".*linux.*_aarch64", "linux", "arm64"),
    Platform("x86_64-apple-darwin", r"macosx_.*_x86_64", "darwin", "x64"),
    Platform("aarch64-apple-darwin", r"macosx_.*_arm64", "darwin", "arm64"),
    Platform("x86_64-pc-windows-msvc", r"win_amd64", "win32", "x64"),
]


def wheels_by_platform(release: Path) -> dict[Platform, Path]:
    wheels: dict[Platform, Path] = {}
    for wheel in sorted(release.glob("*.whl")):
        if not wheel.name.startswith(f"{CRATE['name'].replace('-', '_')}-{CRATE['version']}-"):
            sys.exit(f"error: {wheel} is not {CRATE['name']} {CRATE['version']}, which Cargo.toml names")
        tag = wheel.stem.rsplit("-", 1)[-1]
        platform = next((known for known in PLATFORMS if re.fullmatch(known.wheel_tag, tag)), None)
        if platform is None:
            sys.exit(f"error: {wheel} is for a platform that has no archive or npm package")
        if platform in wheels:
            sys.exit(f"error: {wheel} and {wheels[platform]} are for the same platform")
        wheels[platform] = wheel
    if not wheels:
        sys.exit(f"error: {release} holds no wheel; build one with `maturin build --out {release}`")
    return wheels


def extract_program(wheel: Path, program: Path) -> None:
    with zipfile.ZipFile(wheel) as files:
        [member] = [name for name in files.namelist() if name.endswith(f".data/scripts/{program.name}")]
        program.write_bytes(files.read(member))
    program.chmod(0o755)


def pack_for_npm(folder: Path, release: Path, fields: dict[str, object]) -> None:
    shared = {key: CRATE[key] for key in ("version", "description", "license", "repository") if key in CRATE}
    (folder / "package.json").write_text(json.dumps(shared | fields, indent=2) + "\n", encoding="utf-8")
    npm = shutil.which("npm") or sys.exit("error: npm is not on the PATH")
    subprocess.run([npm, "pack", "--loglevel=warn", "--pack-destination", release], cwd=folder, check=True)


def make_platform_packages(platform: Platform, wheel: Path, work: Path, release: Path) -> None:
    folder = work / f"devdocs-{platform.target}"
    folder.mkdir()
    extract_program(wheel, folder / platform.program)
    shutil.copy(CHECKOUT / "LICENSE", folder)
    archive_format = "zip" if platform.os == "win32" else "gztar"
    shutil.make_archive(str(release / folder.name), archive_format, root_dir=work, base_dir=folder.name)
    # No `libc` field: a release's Linux programs are static, so they serve musl systems too.
    pack_for_npm(folder, release, {"name": platform.npm_name, "os": [platform.os], "cpu": [platform.cpu]})


def make_main_npm_package(platforms: list[Platform], work: Path, release: Path) -> None:
    folder = work / "npm"
    shutil.copytree(CHECKOUT / "packaging/npm", folder)
    launcher = folder / "bin/devdocs"
    launcher.write_bytes(INTERPRETER_LINE + launcher.read_bytes())
    for name in ("LICENSE", "README.md"):
        shutil.copy(CHECKOUT / name, folder)
    fields = {
        "name": CRATE["name"],
        "keywords": CRATE["keywords"],
        "bin": {"devdocs": "bin/devdocs"},
        # The first run puts the program in the launcher's place. At install time, the folder is sure to be writable.
        # The second try is for BusyBox, whose `env` has no -S.
        "scripts": {"postinstall": '"./bin/devdocs" --version || sh bin/devdocs --version || exit 0'},
        "optionalDependencies": {platform.npm_name: CRATE["version"] for platform in platforms},
    }
    pack_for_npm(folder, release, fields)


def write_checksums(release: Path) -> None:
    files = [file for file in sorted(release.iterdir()) if file.is_file() and file.name != CHECKSUMS]
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (release / CHECKSUMS).write_text("".join(lines), encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the wheels, and receives the rest")
    release = parser.parse_args().folder.resolve()
    wheels = wheels_by_platform(release)
    with tempfile.TemporaryDirectory() as work:
        for platform, wheel in wheels.items():
            make_platform_packages(platform, wheel, Path(work), release)
        make_main_npm_package(list(wheels), Path(work), release)
    write_checksums(release)


if __name__ == "__main__":
    main()
