import json
import stat
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jurat.cli.app import app
from jurat.cli.config_editing import change_setting
from jurat.config import Config, load_config
from jurat.config.judge import Price, Thresholds

COMMENTED = """\
# Mine.
profile   = "relaxed"  # for now

[judge]
# The small one.
model = 'nimble'

# Shared branches.
[[rules]]
verdict = "ask"
command = "git push"

# Room on the disk.
[journal]
max_mb = 5
"""


def config(*args):
    return CliRunner().invoke(app, ["config", *args])


def test_the_first_setting_makes_a_private_file(home):
    file = home / ".config/jurat/config.toml"
    shown = json.loads(config("set", "judge.thresholds.reach", "0.9", "--json").stdout)
    assert shown == {"key": "judge.thresholds.reach", "changed": True, "user_file": str(file)}
    assert load_config().judge.thresholds.reach == 0.9
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "already set" in config("set", "judge.thresholds.reach", "0.9").stdout
    assert "now unset" in config("unset", "judge.thresholds.reach").stdout
    assert "already unset" in config("unset", "judge.thresholds.reach").stdout
    assert file.read_text() == ""


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_only_the_value_changes_even_behind_a_link(configure, home, saved):
    link, file = configure(""), home / "dotfile.toml"
    file.write_bytes(saved(COMMENTED))
    file.chmod(0o640)
    link.unlink()
    link.symlink_to(file)
    config("set", "profile", "strict")
    config("unset", "judge.model")
    assert file.read_bytes() == saved(COMMENTED.replace("relaxed", "strict").replace("model = 'nimble'\n", ""))
    assert link.is_symlink() and stat.S_IMODE(file.stat().st_mode) == 0o640


def test_a_new_setting_does_not_part_a_comment_from_its_table(configure):
    file = configure(COMMENTED)
    config("set", "judge.act", "0.8")
    config("set", "judge.thresholds.reach", "0.5")
    assert file.read_text() == COMMENTED.replace("'\n", "'\nact = 0.8\n\n[judge.thresholds]\nreach = 0.5\n")


def test_a_value_gets_the_type_of_its_setting():
    for key, value in {
        "judge.model": "1.5",
        "judge.key_env": 'x"\nmode = "audit',
        "judge.daily_budget": "2",
        "run.network": "false",
        "writable_paths": '["~/a", "~/b"]',
        'judge.prices."jev-1.14.0"': "{input = 0.5}",
    }.items():
        assert config("set", key, value).exit_code == 0
    loaded = load_config()
    assert (loaded.judge.model, loaded.judge.daily_budget, loaded.run.network) == ("1.5", 2.0, False)
    assert (loaded.judge.key_env, loaded.mode) == ('x"\nmode = "audit', "enforce")
    assert (loaded.writable_paths, loaded.judge.prices) == (("~/a", "~/b"), {"jev-1.14.0": Price(0.5)})


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("set", "profil", "strict"), "`profil` is not a setting"),
        (("unset", "judge.modle"), "`judge.modle` is not a setting"),
        (("set", "profile.x", "1"), "is not a setting"),
        (("set", "mode = 'audit' #", "1"), "not the name of a setting"),
        (("set", "", "1"), "not the name of a setting"),
        (("set", "profile", "lax"), "one of relaxed, balanced, strict"),
        (("set", "journal.max_mb", "1.5"), "a whole number"),
        (("set", "journal.max_mb", "1\nmax_age_days = 1"), "a whole number"),
        (("set", "writable_paths", "~/a"), "a list"),
        (("set", "judge.prices.a", "{input = 1, input = 2}"), "a table"),
        (("set", "judge.model", "caf\udce9"), "not UTF-8"),
        (("set", "judge.backend", "typesave"), "no backend `typesave`"),
        (("set", "judge.url", "http://judge.invalid"), "without encryption"),
        (("set", "judge.policy_file", "missing.md"), "missing.md is not a file"),
        (("unset", "rules"), "would delete comments"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(configure, args, cause):
    file = configure(COMMENTED)
    done = config(*args)
    assert done.exit_code in (2, 78) and cause in done.stderr
    assert file.read_text() == COMMENTED


def test_a_wrong_setting_can_be_mended_but_bad_syntax_is_left_alone(configure):
    configure("mode = 3\n")
    assert config("set", "mode", "enforce").exit_code == 0
    configure("profil = 'strict'\n")
    assert config("unset", "profil").exit_code == 0
    assert load_config() == Config()
    file = configure("profile = \n")
    assert (config("set", "mode", "audit").exit_code, file.read_text()) == (78, "profile = \n")


def test_changes_made_at_once_are_all_kept():
    with ThreadPoolExecutor(7) as threads:
        list(threads.map(lambda name: change_setting(f"judge.thresholds.{name}", "0.25"), Thresholds._fields))
    assert set(load_config().judge.thresholds) == {0.25}


LAYOUTS = [
    "",
    COMMENTED,
    'judge.model = "a"\nprofile = "strict"\n# End.',
    '# One.\njudge.thresholds.reach = 0.1\nmode = "audit"\njudge.act = 0.9\n\n[journal]\nmax_mb = 1\n',
    'judge = { model = "a", thresholds = { reach = 0.1 } }  # Inline.\nprofile = "strict"\n',
    "[judge.thresholds]\nreach = 0.1\n# Two.\n[journal]\nmax_mb = 1\n[judge]\nact = 0.9\n",
    "[judge]\nthresholds.reach = 0.1\n# Three.\nact = 0.9\n",
]
VALUES = {"profile": "relaxed", "judge.model": "b", "judge.act": 0.8, "journal.max_mb": 7}
VALUES |= {"judge.thresholds.reach": 0.3, "judge.thresholds.policy": 0.4, "run.strict.hazard": 0.1}


def flat(table, prefix=""):
    parts = (
        flat(item, f"{prefix}{key}.") if type(item) is dict else {prefix + key: item} for key, item in table.items()
    )
    return {key: item for part in parts for key, item in part.items()}


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(LAYOUTS), st.lists(st.tuples(st.sampled_from(list(VALUES)), st.booleans()), max_size=5))
def test_in_any_layout_the_other_settings_and_the_comments_stay(configure, layout, changes):
    file, expected = configure(layout), flat(tomllib.loads(layout))
    for key, sets in changes:
        change_setting(key, str(VALUES[key]) if sets else None)
        expected = expected | {key: VALUES[key]} if sets else {name: expected[name] for name in expected.keys() - {key}}
        assert flat(tomllib.loads(file.read_text())) == expected
    assert [line for line in layout.splitlines() if line.startswith("#") and line not in file.read_text()] == []
