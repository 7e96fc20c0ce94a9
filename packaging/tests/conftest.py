"""Builds one release for all the tests, from the debug program."""

import functools
import http.server
import os
import sys
import threading
import zipfile

import pytest
from support import CHECKOUT, VERSION, Machine, run

WHEEL_TAGS = [
    "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "macosx_10_12_x86_64",
    "macosx_11_0_arm64",
    "win_amd64",
]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("maturin", "build", "--profile", "dev", "--compression-method", "stored", "--out", folder, cwd=CHECKOUT)
    [built] = folder.iterdir()
    return built


@pytest.fixture(scope="session")
def program(wheel, tmp_path_factory):
    """The wheel's program, stripped so that it packs quickly."""
    program = tmp_path_factory.mktemp("program") / "devdocs"
    with zipfile.ZipFile(wheel) as files:
        program.write_bytes(files.read(f"devdocs_md-{VERSION}.data/scripts/devdocs"))
    program.chmod(0o755)
    run("strip", program)
    return program


@pytest.fixture(scope="session")
def release(program, tmp_path_factory):
    """What assemble.py makes of five wheels. The other platforms' programs are scripts that print their wheel's tag."""
    folder = tmp_path_factory.mktemp("release")
    for tag in WHEEL_TAGS:
        is_native = tag.startswith(f"manylinux2014_{os.uname().machine}")
        content = program.read_bytes() if is_native else f"#!/bin/sh\necho devdocs {tag}\n"
        name = "devdocs.exe" if tag.startswith("win") else "devdocs"
        with zipfile.ZipFile(folder / f"devdocs_md-{VERSION}-py3-none-{tag}.whl", "w") as files:
            files.writestr(f"devdocs_md-{VERSION}.data/scripts/{name}", content)
    run(sys.executable, CHECKOUT / "packaging/assemble.py", folder)
    return folder


@pytest.fixture
def server(tmp_path):
    """Serves the files in `server.folder` on loopback, at `server.address`."""
    folder = tmp_path / "served"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.folder = folder
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
