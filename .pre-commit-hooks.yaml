# A commit to any file can kill a reference, and time alone makes a task stale, so both hooks always run.
- id: devdocs-check-system
  name: devdocs check
  description: Fail on stale or inconsistent task notes, with the devdocs on the PATH.
  entry: devdocs check
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: devdocs-check
  name: devdocs check
  description: The same check, where devdocs is not installed. pre-commit builds it, ignoring Cargo.lock.
  entry: devdocs check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
