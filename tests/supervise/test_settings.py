import json

import pytest
from click.testing import CliRunner

from jurat.cli.app import app
from jurat.config import load_config, load_with_origins


def set_up(*args):
    return CliRunner().invoke(app, ["setup", *args])


@pytest.mark.parametrize(
    "before",
    ["", '# mine\r\nprofile = "strict"\r\n', "supervise.rerank = false\nprofile = 'strict'\n", "supervise = {}\n"],
)
def test_setup_sets_the_level_and_removal_takes_it_out(project, configure, before):
    path, root = configure(before), str(project.root)
    original = load_config()

    def levels():
        return [load_config().supervise.level_in("pi", folder) for folder in (root, "/elsewhere")]

    for options, expected in [
        (["--supervise", "--dry-run"], ["off", "off"]),
        (["--supervise"], ["warn", "warn"]),
        ([], ["warn", "warn"]),
        (["--supervise", "--project"], ["warn", "warn"]),
        (["--supervise", "--block", "--project"], ["block", "warn"]),
        (["--no-supervise"], ["block", "off"]),
        (["--remove", "--project"], ["off", "off"]),
    ]:
        done = set_up("pi", *options)
        assert (options, done.exception, levels()) == (options, None, expected)
    assert load_config() == original
    assert "# mine" not in before or path.read_bytes().startswith(before.encode())


@pytest.mark.parametrize("args", [["pi", "--block"], ["gemini", "--supervise"], ["git-hooks", "--supervise"]])
def test_setup_refuses_what_it_cannot_do(project, home, args):
    assert "supervise" in set_up(*args).stderr
    assert sorted(path.name for path in home.iterdir()) == ["project"]


def test_a_project_can_only_tighten(project):
    table = 'block = true\nscreen = false\nunjudged_edits = "block"\nthresholds.out_of_scope = 1\nhosts.pi = "warn"'
    project.write({".jurat.toml": f"[supervise]\n{table}"})
    loaded = load_with_origins(str(project.root))
    assert loaded.config.supervise == load_config().supervise._replace(block=True, unjudged_edits="block")
    assert loaded.ignored == ("supervise.screen", "supervise.thresholds.out_of_scope", "supervise.hosts")


def test_calibrate_fits_the_thresholds(project, judge_server):
    judge_server.answers = lambda name, question, state: 0.6 if "theme" in state["edit"] else 0.2
    cases = [
        {"state": {"task": "Fix the rate.", "edit": f"+{word}{number}"}, "labels": {"out_of_scope": word == "theme"}}
        for word in ("theme", "rate")
        for number in range(10)
    ]
    project.write({"cases.jsonl": "\n".join(map(json.dumps, cases))})
    assert CliRunner().invoke(app, ["calibrate", "cases.jsonl", "--apply"]).exception is None
    assert load_config().supervise.thresholds.out_of_scope == 0.4
