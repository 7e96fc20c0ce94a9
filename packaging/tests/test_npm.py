"""The npm packages, installed by npm from a registry on loopback."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
from support import CPU, VERSION, run

BATCH_LAUNCHER = "node_modules/devdocs-md/bin/devdocs.cmd"
NODE_FOLDERS = [Path(shutil.which(name)).parent for name in ("node", "npm")]


@pytest.fixture
def npm(release, server, machine):
    for tarball in release.glob("*.tgz"):
        with tarfile.open(tarball) as files:
            manifest = json.load(files.extractfile("package/package.json"))
        manifest["dist"] = {"tarball": f"{server.address}/{tarball.name}"}
        listing = {"name": manifest["name"], "dist-tags": {"latest": VERSION}, "versions": {VERSION: manifest}}
        (server.folder / manifest["name"]).write_text(json.dumps(listing))
        (server.folder / tarball.name).symlink_to(tarball)
    settings = f"registry={server.address}\nprefix={machine.home}/global\naudit=false\nupdate-notifier=false\n"
    (machine.home / ".npmrc").write_text(settings)
    (machine.home / "package.json").write_text("{}")
    return lambda *args, **options: run("npm", *args, env=machine.env(*NODE_FOLDERS), cwd=machine.home, **options)


def in_a_shell(machine, command, **options):
    return run("sh", "-c", command, env=machine.env(machine.home / "node_modules/.bin"), cwd=machine.home, **options)


@pytest.mark.parametrize(("place", "bin_folder"), [("--global", "global/bin"), ("--save-dev", "node_modules/.bin")])
def test_with_scripts_off_it_runs_without_node(place, bin_folder, npm, machine, program):
    npm("install", place, "--ignore-scripts", "devdocs-md")
    assert [found.name for found in machine.home.glob("**/node_modules/devdocs-md-*")] == [f"devdocs-md-linux-{CPU}"]
    machine.run_main_job(machine.home / bin_folder)
    assert (machine.home / bin_folder / "devdocs").read_bytes() == program.read_bytes()


def test_a_launcher_that_cannot_replace_itself_keeps_working(npm, machine):
    npm("install", "--global", "--ignore-scripts", "devdocs-md")
    # Permissions would not stop root.
    machine.replace_tool("ln", "echo read-only >&2; exit 1")
    machine.run_main_job(machine.home / "global/bin")
    assert in_a_shell(machine, "global/bin/devdocs --version") == f"devdocs {VERSION}\n"
    assert (machine.home / "global/bin/devdocs").read_text().startswith("#!")


@pytest.mark.parametrize("scripts", ["--ignore-scripts", "--no-ignore-scripts"])
def test_the_first_run_needs_no_shell(scripts, npm, machine):
    npm("install", scripts, "--global", "devdocs-md")
    assert run(machine.home / "global/bin/devdocs", "--version", env=machine.env()) == f"devdocs {VERSION}\n"


def test_npx_passes_arguments_input_and_status(npm):
    npx = ["exec", "--yes", "--ignore-scripts", "--", "devdocs-md"]
    assert "with 2 items" in npm(*npx, "create", "auth", "--plan", "-", input="## Steps\n1. Sign\n2. Rotate\n")
    assert "'a b'" in npm(*npx, "a b", status=2)


def test_the_files_of_a_release_install_without_a_registry(npm, release, machine):
    tarballs = [release / f"devdocs-md-{VERSION}.tgz", release / f"devdocs-md-linux-{CPU}-{VERSION}.tgz"]
    npm("install", "--global", "--offline", "--ignore-scripts", *tarballs)
    machine.run_main_job(machine.home / "global/bin")


@pytest.mark.parametrize(
    ("os", "cpu", "uname", "tag"),
    [
        ("darwin", "arm64", "Darwin arm64", "macosx_11_0_arm64"),
        ("darwin", "x64", "Darwin arm64", "macosx_10_12_x86_64"),
        ("win32", "x64", "MINGW64_NT-10.0-26100 x86_64", "win_amd64"),
    ],
)
def test_another_platform_gets_its_own_program(os, cpu, uname, tag, npm, machine):
    npm("install", "--ignore-scripts", f"--os={os}", f"--cpu={cpu}", "devdocs-md")
    machine.replace_tool("uname", f"echo {uname}")
    assert in_a_shell(machine, "devdocs") == f"devdocs {tag}\n"
    [replaced] = {*(machine.home / "node_modules/devdocs-md/bin").iterdir()} - {machine.home / BATCH_LAUNCHER}
    assert replaced.name == ("devdocs.exe" if os == "win32" else "devdocs")
    assert tag in replaced.read_text()


def test_npms_windows_shim_calls_the_launcher_and_no_interpreter(npm, machine):
    npm("install", "--ignore-scripts", "devdocs-md")
    shim_writer = Path(shutil.which("npm")).resolve().parents[1] / "node_modules/cmd-shim"
    script = "require(process.argv[1])('node_modules/devdocs-md/bin/devdocs', 'shim')"
    run("node", "-e", script, shim_writer, cwd=machine.home)
    last_line = (machine.home / "shim.cmd").read_text().splitlines()[-1]
    assert last_line.split() == [r'"%dp0%\node_modules\devdocs-md\bin\devdocs"', "%*"]
    assert (machine.home / BATCH_LAUNCHER).is_file()


def test_an_omitted_package_is_named(npm, machine):
    npm("install", "--omit=optional", "devdocs-md")
    printed = in_a_shell(machine, "devdocs status", status=2)
    assert f"devdocs-md-linux-{CPU}" in printed
    assert "--include=optional" in printed


def test_an_unsupported_platform_is_named(npm, machine):
    machine.replace_tool("uname", "echo FreeBSD amd64")
    npm("install", "--ignore-scripts", "--os=freebsd", "devdocs-md")
    assert "no program for FreeBSD amd64" in in_a_shell(machine, "devdocs status", status=2)
