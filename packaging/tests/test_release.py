"""The wheel, the source packages, and what assemble.py makes."""

import re
import shutil
import sys
import tarfile
import zipfile

import pytest
from support import CHECKOUT, VERSION, run


def test_uv_installs_the_wheel(wheel, machine):
    install = [shutil.which("uv"), "tool", "install", "--offline", "--no-index", "--python", sys.executable]
    run(*install, "--find-links", wheel.parent, "devdocs-md", env=machine.env(), cwd=machine.home)
    machine.run_main_job(machine.home / ".local/bin")


def test_pipx_installs_the_wheel(wheel, machine):
    env = machine.env() | {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
    run(shutil.which("pipx"), "install", wheel, env=env, cwd=machine.home)
    machine.run_main_job(machine.home / ".local/bin")


def test_the_source_packages_hold_every_file_that_the_build_reads(wheel, tmp_path):
    # rustc lists what it read, beside the program that the wheel was made from.
    metadata = run("cargo", "metadata", "--format-version=1", "--no-deps", cwd=CHECKOUT)
    target = re.search(r'"target_directory":"(.*?)"', metadata)[1]
    with open(f"{target}/debug/devdocs.d") as listing:
        paths = re.split(r"(?<!\\) ", listing.read().split(": ", 1)[1].strip())
    read = {str((CHECKOUT / path.replace("\\ ", " ")).resolve().relative_to(CHECKOUT)) for path in paths}
    assert "templates/plan.md" in read

    in_crate = run("cargo", "package", "--list", "--allow-dirty", cwd=CHECKOUT).splitlines()
    assert read <= set(in_crate)
    run("maturin", "sdist", "--out", tmp_path, cwd=CHECKOUT)
    with tarfile.open(tmp_path / f"devdocs_md-{VERSION}.tar.gz") as sdist:
        assert read | {"Cargo.lock", "pyproject.toml"} <= {name.split("/", 1)[1] for name in sdist.getnames()}


def test_every_file_of_a_release_has_a_checksum(release):
    checked = run("sha256sum", "--check", "--strict", "SHA256SUMS", cwd=release)
    assert set(checked.splitlines()) == {f"{file.name}: OK" for file in release.iterdir() if file.name != "SHA256SUMS"}


def test_the_windows_archive_is_a_zip(release):
    with zipfile.ZipFile(release / "devdocs-x86_64-pc-windows-msvc.zip") as archive:
        assert b"win_amd64" in archive.read("devdocs-x86_64-pc-windows-msvc/devdocs.exe")
        assert b"MIT" in archive.read("devdocs-x86_64-pc-windows-msvc/LICENSE")


@pytest.mark.parametrize(
    ("wheels", "message"),
    [
        ([], "holds no wheel"),
        (["0.0.1-py3-none-win_amd64"], "which Cargo.toml names"),
        ([f"{VERSION}-py3-none-linux_riscv64"], "has no archive or npm package"),
        ([f"{VERSION}-py3-none-linux_x86_64", f"{VERSION}-py3-none-manylinux_2_34_x86_64"], "the same platform"),
    ],
)
def test_the_wrong_wheels_make_no_release(wheels, message, tmp_path):
    for name in wheels:
        (tmp_path / f"devdocs_md-{name}.whl").touch()
    assert message in run(sys.executable, CHECKOUT / "packaging/assemble.py", tmp_path, status=1)
    assert len(list(tmp_path.iterdir())) == len(wheels)
