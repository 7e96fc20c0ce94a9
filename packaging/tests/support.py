"""What the tests of the packages share."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
VERSION = tomllib.loads((CHECKOUT / "Cargo.toml").read_text())["package"]["version"]
CPU = {"x86_64": "x64", "aarch64": "arm64"}[os.uname().machine]

# What the launcher, the action and main-job.sh may use. There is no cargo, node or python among them.
SYSTEM_TOOLS = "awk bash cat curl dirname git gzip head ln mkdir mktemp mv readlink rm sed sh sha256sum tar uname wc"


def run(*command, status=0, **options):
    """Runs a command, and returns all that it printed."""
    ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options)
    assert ran.returncode == status, ran.stdout
    return ran.stdout


class Machine:
    """A user's machine: an empty home folder, and a PATH with only the system's tools."""

    def __init__(self, folder):
        self.folder = folder
        self.tools = folder / "tools"
        self.tools.mkdir()
        for name in SYSTEM_TOOLS.split():
            (self.tools / name).symlink_to(shutil.which(name))
        # Users' folders have spaces in their names.
        self.home = folder / "my home"
        self.home.mkdir()

    def env(self, *more_path):
        return {
            "PATH": os.pathsep.join(map(str, [*more_path, self.tools])),
            "HOME": str(self.home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_NAME": "Agent",
            "GIT_AUTHOR_EMAIL": "agent@example.com",
            "GIT_COMMITTER_NAME": "Agent",
            "GIT_COMMITTER_EMAIL": "agent@example.com",
        }

    def replace_tool(self, name, script):
        tool = self.tools / name
        tool.unlink(missing_ok=True)
        tool.write_text(f"#!/bin/sh\n{script}\n")
        tool.chmod(0o755)

    def run_main_job(self, bin_folder):
        run("bash", CHECKOUT / "packaging/main-job.sh", env=self.env(bin_folder), cwd=self.home)
