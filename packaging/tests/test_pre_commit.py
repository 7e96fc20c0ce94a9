"""The hooks in .pre-commit-hooks.yaml, run by pre-commit from a git commit."""

import shutil

import yaml
from support import CHECKOUT, run


def test_the_check_stops_a_commit_and_runs_at_no_other_stage(machine, program):
    env = machine.env(program.parent)
    hooks = machine.folder / "hooks"
    hooks.mkdir()
    shutil.copy(CHECKOUT / ".pre-commit-hooks.yaml", hooks)
    run("sh", "-c", "git init && git add . && git commit -m Hooks && git tag v1", cwd=hooks, env=env)

    project = machine.folder / "project"
    checklist = project / "dev/active/auth/auth-tasks.md"
    checklist.parent.mkdir(parents=True)
    checklist.write_text("- [ ] Sign\n")
    config = {"repos": [{"repo": str(hooks), "rev": "v1", "hooks": [{"id": "devdocs-check-system"}]}]}
    (project / ".pre-commit-config.yaml").write_text(yaml.dump(config))
    run("git", "init", cwd=project, env=env)
    stages = ["--hook-type=pre-commit", "--hook-type=commit-msg", "--hook-type=post-commit"]
    run(shutil.which("pre-commit"), "install", *stages, cwd=project, env=env)

    commit = ["sh", "-c", "git add . && git commit -m Notes"]
    assert run(*commit, cwd=project, env=env).count("devdocs check") == 1
    checklist.write_text("<<<<<<< ours\n- [ ] Sign\n=======\n- [x] Sign\n>>>>>>> theirs\n")
    assert "conflict-markers" in run(*commit, cwd=project, env=env, status=1)


def test_the_two_hooks_differ_only_in_where_devdocs_comes_from():
    built, system = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    assert {key for key in built | system if built.get(key) != system.get(key)} == {"id", "description", "language"}
