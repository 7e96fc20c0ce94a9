"""Runs the steps of action.yml as GitHub's runner does, as far as they use its features."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml
from support import CHECKOUT

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
KNOWN_KEYS = {"name", "id", "shell", "run", "env", "working-directory"}


@dataclass
class Job:
    status: int = 0
    log: str = ""
    summary: str = ""
    version: str = ""


def run_action(workspace, env, inputs, action_repository):
    assert inputs.keys() <= ACTION["inputs"].keys()
    context = {f"inputs.{name}": inputs.get(name, about["default"]) for name, about in ACTION["inputs"].items()}
    context["github.action_repository"] = action_repository

    def expand(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda expression: context[expression[1]], text)

    job = Job()
    env = env | {"GITHUB_ACTION_PATH": str(CHECKOUT)}
    for step in ACTION["runs"]["steps"]:
        assert step.keys() <= KNOWN_KEYS
        folder = Path(tempfile.mkdtemp(dir=env["RUNNER_TEMP"]))
        files = {name: folder / name for name in ("GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.touch()
        ran = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step["run"])],
            cwd=workspace / expand(step.get("working-directory", ".")),
            env=env | files | {name: expand(value) for name, value in step["env"].items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        job.status = ran.returncode
        job.log += ran.stdout
        job.summary += files["GITHUB_STEP_SUMMARY"].read_text()
        if job.status != 0:
            return job
        for added in files["GITHUB_PATH"].read_text().splitlines():
            env["PATH"] = f"{added}:{env['PATH']}"
        for output in files["GITHUB_OUTPUT"].read_text().splitlines():
            name, value = output.split("=", 1)
            context[f"steps.{step['id']}.outputs.{name}"] = value
    job.version = expand(ACTION["outputs"]["version"]["value"])
    return job
