"""The action's own steps, against a release on loopback and a checkout like that of actions/checkout."""

import os
import shutil

import pytest
from runner import ACTION, run_action
from support import CPU, VERSION, run

ARCHIVE = f"devdocs-{os.uname().machine}-unknown-linux-gnu.tar.gz"
CONFLICT = "- [ ] Sign\n<<<<<<< ours\n- [ ] Rotate\n=======\n- [ ] Revoke\n>>>>>>> theirs\n"


class Project:
    """A repository whose main branch has the broken task `old`, and the workspace of a job in it."""

    def __init__(self, machine, server):
        self.origin = machine.folder / "origin"
        self.workspace = machine.folder / "workspace"
        self.env = machine.env() | {
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": CPU.upper(),
            "RUNNER_TEMP": str(machine.home),
            "GITHUB_SERVER_URL": server.address,
            "GITHUB_REPOSITORY": "workflow/repository",
            "GITHUB_BASE_REF": "",
        }
        for folder in (self.origin, self.workspace):
            folder.mkdir()
            self.git(folder, "init", "--initial-branch=main")
        self.git(self.workspace, "remote", "add", "origin", self.origin.as_uri())
        self.commit_task("old", CONFLICT)

    def git(self, folder, *args):
        return run("git", *args, cwd=folder, env=self.env)

    def commit_task(self, name, items, folder="."):
        task = self.origin / folder / "dev/active" / name
        task.mkdir(parents=True)
        (task / f"{name}-tasks.md").write_text(f"# {name}\n\n{items}")
        self.git(self.origin, "add", ".")
        self.git(self.origin, "commit", "--message", f"Add {name}")

    def check_out(self, ref):
        self.git(self.workspace, "fetch", "--depth=1", "origin", ref)
        self.git(self.workspace, "checkout", "--detach", "FETCH_HEAD")

    def open_pull_request(self, items, base="main", folder="."):
        """Adds the task `new` in a pull request, and checks out its merge commit, which is on no branch."""
        self.git(self.origin, "branch", "--move", base)
        self.git(self.origin, "checkout", "--detach")
        self.commit_task("new", items, folder)
        head = self.git(self.origin, "rev-parse", "HEAD").strip()
        self.git(self.origin, "checkout", "--detach", base)
        self.git(self.origin, "merge", "--no-ff", "--no-edit", head)
        self.git(self.origin, "update-ref", "refs/pull/1/merge", "HEAD")
        self.check_out("refs/pull/1/merge")
        self.env["GITHUB_BASE_REF"] = base

    def run_action(self, inputs=None, action_repository="action/repository"):
        return run_action(self.workspace, self.env, inputs or {}, action_repository)


@pytest.fixture
def published(release, server):
    return shutil.copytree(release, server.folder / f"action/repository/releases/download/v{VERSION}")


@pytest.fixture
def project(machine, server, published):
    return Project(machine, server)


def test_a_pull_request_answers_only_for_its_own_tasks(project):
    project.open_pull_request("- [x] Sign tokens\n- [ ] Rotate tokens\n")
    job = project.run_action()
    assert (job.status, job.version) == (0, VERSION), job.log
    assert "::warning" not in job.log
    assert "Sign tokens" in job.summary
    assert project.git(project.workspace, "rev-parse", "--is-shallow-repository") == "false\n"


def test_a_failed_check_is_annotated_and_still_has_a_report(project):
    project.open_pull_request(CONFLICT)
    job = project.run_action()
    assert job.status == 1
    assert "::error file=dev/active/new/new-tasks.md" in job.log
    assert "old-tasks.md" not in job.log
    assert "new" in job.summary


def test_other_events_check_every_task(project):
    project.check_out("main")
    job = project.run_action()
    assert job.status == 1
    assert "::error file=dev/active/old/old-tasks.md" in job.log


def test_an_empty_since_checks_every_task_of_a_pull_request(project):
    project.open_pull_request("- [ ] Sign\n")
    assert "old-tasks.md" in project.run_action({"since": ""}).log


def test_a_whole_checkout_needs_no_remote(project):
    project.open_pull_request("- [ ] Sign\n")
    project.git(project.workspace, "fetch", "--unshallow", "origin", "refs/pull/1/merge", "main")
    shutil.rmtree(project.origin)
    job = project.run_action()
    assert job.status == 0
    assert "::warning" not in job.log


def test_history_that_cannot_be_fetched_fails_with_advice(project):
    project.open_pull_request("- [ ] Sign\n")
    shutil.rmtree(project.origin)
    job = project.run_action()
    assert job.status == 2
    assert "fetch-depth: 0" in job.log


def test_strict_fails_on_a_warning_and_the_report_can_be_off(project):
    project.open_pull_request("- [x] Sign\n")
    assert project.run_action().status == 0
    job = project.run_action({"strict": "true", "report": "false"})
    assert (job.status, job.summary) == (1, "")


def test_annotations_from_a_folder_name_files_from_the_repositorys_top(project):
    project.open_pull_request(CONFLICT, folder="my app")
    assert "::error file=my app/dev/active/new/new-tasks.md" in project.run_action({"working-directory": "my app"}).log


def test_a_report_of_many_long_tasks_fits_what_github_takes(project):
    project.open_pull_request("- [ ] Sign\n")
    task_count = 150
    for number in range(task_count):
        task = project.workspace / f"dev/active/long-{number}"
        task.mkdir()
        (task / f"long-{number}-tasks.md").write_text("".join(f"- [!] {n} {'word ' * 35}\n" for n in range(50)))
    summary = project.run_action().summary
    assert len(summary.encode()) < 1024 * 1024
    assert "151 tasks moved" in summary
    assert "Shortened: " in summary


def test_a_release_is_chosen_by_version_and_address(project, published, server):
    project.open_pull_request("- [ ] Sign\n")
    shutil.copytree(published, server.folder / "mirror/latest/download")
    shutil.move(published, server.folder / "workflow/repository/releases/download/v9.8.7")
    assert "Cannot download" in project.run_action().log
    assert project.run_action({"version": "latest", "releases": (server.folder / "mirror").as_uri()}).status == 0
    for version in ("9.8.7", "v9.8.7"):
        assert project.run_action({"version": version}, action_repository="").status == 0


@pytest.mark.parametrize("damaged", ["archive", "checksum", "listing"])
def test_an_archive_that_fails_its_checksum_is_not_unpacked(damaged, project, published, machine):
    if damaged == "archive":
        with open(published / ARCHIVE, "ab") as archive:
            archive.write(b"\0")
    else:
        (published / "SHA256SUMS").write_text(f"{'0' * 64}  {ARCHIVE}\n" if damaged == "checksum" else "")
    job = project.run_action()
    assert job.status == 2
    assert "does not match its checksum" in job.log
    assert not list(machine.home.glob("**/devdocs"))


def test_a_mac_gets_its_own_archive(project, machine):
    machine.replace_tool("shasum", "sha256sum")
    project.env |= {"RUNNER_OS": "macOS", "RUNNER_ARCH": "ARM64"}
    assert project.run_action().version == "macosx_11_0_arm64"


def test_a_runner_without_a_release_is_named(project):
    project.env["RUNNER_ARCH"] = "ARM"
    job = project.run_action()
    assert job.status == 2
    assert "no release for Linux on ARM" in job.log


def test_no_script_holds_an_expression():
    assert [step["run"] for step in ACTION["runs"]["steps"] if "${{" in step["run"]] == []


@pytest.mark.parametrize("name", ["since", "strict", "report", "version", "releases"])
def test_an_input_that_looks_like_code_is_only_a_wrong_value(name, project, machine):
    project.open_pull_request("- [ ] Sign\n")
    mark = machine.folder / "mark"
    values = [
        f"$(: >{mark})`: >{mark}`",
        f"\"; : >{mark}; '; : >{mark} #",
        f"origin/$(:>{mark})",
        f"--output={mark}",
        "x\n::notice::forged",
    ]
    for value in values:
        job = project.run_action({name: value})
        assert job.status == 2, job.log
        assert "\n::notice" not in job.log
        assert not list(machine.folder.glob("mark*"))


def test_a_branch_and_a_folder_that_look_like_code_are_only_names(project):
    name = "$(touch${IFS}mark);'x\""
    project.open_pull_request("- [ ] Sign tokens\n", base=name, folder=name)
    job = project.run_action({"working-directory": name})
    assert job.status == 0, job.log
    assert "Sign tokens" in job.summary
    assert "touch:" not in job.log
