"""The installed command, as a user runs it."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from fixtures.scenarios import everything, one_kernel
from opprof import etl

OPPROF = Path(sys.executable).with_name("opprof")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    etl.load(everything().write(folder / "PROF_1"), db=folder / "my.duckdb", labels={"lr": "0.1"})
    return folder / "my.duckdb"


def test_load_query_export(tmp_path, installed_opprof):
    one_kernel().write(tmp_path / "PROF_1")

    loaded = installed_opprof("load", "PROF_1", "--run", "base", "--label", "note=a=b")
    queried = installed_opprof(
        "sql",
        "SELECT run, value, sum(kernels.duration_ns) AS ns FROM kernels "
        "JOIN captures USING (capture_id) JOIN labels USING (capture_id) GROUP BY ALL",
    )
    exported = installed_opprof("export", "-o", "out", "--only", "op_summary,trace")
    again = installed_opprof("load", "PROF_1", "--run", "base", "--label", "note=a=b")

    assert loaded.stdout.startswith(
        "Loaded PROF_1: 1 device (910B or A3), 1 kernel, 1 task.\n\nNext, try:"
    )
    assert queried.stdout.splitlines()[2].split() == ["base", "a=b", "500"]
    assert exported.stdout.splitlines() == [
        "out/PROF_1/op_summary_20270115080000.csv",
        "out/PROF_1/msprof_20270115080000.json",
    ]
    assert "nothing changed" in again.stdout
    assert [(done.returncode, done.stderr) for done in (loaded, queried, exported, again)] == [
        (0, "")
    ] * 4


def test_data_loss_is_a_warning_unless_strict(tmp_path, opprof):
    everything().write(tmp_path / "PROF_1")

    strict = opprof("load", "PROF_1", "--strict")
    is_stored = (tmp_path / "profile.duckdb").exists()
    lenient = opprof("load", "PROF_1")

    assert (strict.returncode, is_stored, lenient.returncode) == (1, False, 0)
    assert lenient.stderr.startswith("data loss: device_0: 1 task start or end record(s)")


def on_terminal(folder, *arguments):
    """What the command shows on a screen of 80 columns."""
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
    shown = b""
    with subprocess.Popen(
        [OPPROF, *arguments], cwd=folder, stdout=terminal, stderr=terminal, env=environment
    ):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while output := os.read(screen, 4096):
                shown += output
    os.close(screen)
    return shown.decode()


def test_progress_shows_on_a_terminal(tmp_path):
    one_kernel().write(tmp_path / "PROF_[red]1")

    assert "Correlating PROF_[red]1" in on_terminal(tmp_path, "load", ".")


def test_rows_too_wide_for_the_terminal_become_blocks(db):
    shown = on_terminal(db.parent, "sql", "--db", db, "FROM kernels WHERE name = 'MatMul'")

    assert re.search(r"^core_type +AI_CORE\r$", shown, re.MULTILINE)


def test_ctrl_c_stops_an_endless_query(db):
    command = [OPPROF, "sql", "--db", db, "--format", "csv", "FROM range(1e15::BIGINT)"]

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()

    assert (process.returncode, errors) == (-signal.SIGINT, b"")


def test_a_query_may_begin_with_a_comment_and_list_the_views(opprof, db):
    shown = opprof("sql", "--db", db, "-- what is there\nSHOW TABLES").stdout.split()[2:]

    assert sorted(shown) == sorted(view.name for view in etl.views())


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("csv", 'name,n,ratio\n\'=x,-1,\n"a,b",9007199254740993,inf\n'),
        (
            "json",
            '[\n{"name":"=x","n":-1,"ratio":null},\n{"name":"a,b","n":9007199254740993,"ratio":null}\n]\n',
        ),
    ],
)
def test_sql_formats(opprof, db, format, expected):
    rows = "('=x', -1, NULL), ('a,b', 9007199254740993, 'inf'::DOUBLE)"
    query = f"FROM (VALUES {rows}) AS t(name, n, ratio)"

    assert opprof("sql", "--db", db, query, "--format", format).stdout == expected


def test_a_table_shows_markup_and_escapes_as_text(opprof, db):
    shown = opprof(
        "sql", "--db", db, "SELECT '[bold]x[/bold]' || chr(27) || '[2J' AS name, now() AS t"
    ).stdout

    assert "[bold]x[/bold]\\x1b[2J" in shown


def test_sql_comes_from_a_file_or_stdin(tmp_path, installed_opprof, db):
    query = "\ufeff-- 注释\r\nSELECT count(*) AS n\r\nFROM captures;\r\n"
    (tmp_path / "query.sql").write_bytes(query.encode())
    options = ("sql", "--db", db, "--format", "json")

    for done in (
        installed_opprof(*options, "-f", "query.sql"),
        installed_opprof(*options, "-", stdin=query),
        installed_opprof(*options, stdin=query),
    ):
        assert json.loads(done.stdout) == [{"n": 1}]


def test_a_nul_does_not_cut_the_query_short(opprof, db):
    done = opprof("sql", "--db", db, stdin="FROM kernels\0 WHERE false")

    assert (done.returncode, done.stdout) == (2, "")


def test_info_shows_coverage_and_issues(opprof, db):
    shown = opprof("info", "--db", db).stdout

    for expected in (
        "1 capture, format 2",
        "lr=0.1",
        "2 (910B or A3)",
        "8 of 8 kernels with name",
        "data loss: device_0",
    ):
        assert expected in shown


def test_views_need_no_database(opprof):
    assert "kernel_metrics" in opprof("views").stdout
    assert "exclude warm-up" in opprof("views", "kernels").stdout


def test_no_flag_shows_a_type_in_the_help(opprof):
    assert "bool" not in opprof("load", "--help").stdout.lower()


def test_output_survives_a_terminal_that_is_not_utf8(opprof, db, monkeypatch):
    query = "SELECT '1 µs 前向 ' || chr(128512) AS text"
    monkeypatch.setenv("PYTHONIOENCODING", "gbk")

    table, as_json = (
        subprocess.run([OPPROF, "sql", "--db", db, "--format", format, query], capture_output=True)
        for format in ("table", "json")
    )

    assert r"1 us 前向 \U0001f600" in table.stdout.decode("gbk")
    assert json.loads(as_json.stdout) == [{"text": "1 µs 前向 😀"}]


def test_ctrl_c_during_the_imports_ends_quietly(tmp_path):
    (tmp_path / "typer.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")

    done = subprocess.run(
        [OPPROF, "info"],
        env={"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


def test_version(installed_opprof):
    assert installed_opprof("--version").stdout == f"opprof {version('opprof')}\n"


def test_the_demo_can_be_run_twice(tmp_path, opprof):
    runs = [opprof("demo"), opprof("demo")]

    assert [(done.returncode, done.stderr) for done in runs] == [(0, "")] * 2
    assert "Block_0/Attention_0" in runs[1].stdout
    assert re.search(r"high .*rank 1", runs[1].stdout)
    assert (tmp_path / "opprof-demo/report.html").exists()
    assert len(list(tmp_path.glob("opprof-demo/out/*/communication_statistic_*"))) == 2


def test_synth_writes_what_the_library_writes(tmp_path, opprof):
    options = {"steps": 3, "ranks": 2, "chip": "950", "seed": 7, "slow_rank": 1, "host_stall": 2}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]

    done = opprof("synth", "my job", "--scenario", "graph", *flags)

    assert done.stdout == (
        "Wrote 2 captures of 3 steps to my job.\n\nNext, try:\n  opprof load 'my job'\n"
    )
    assert sorted((tmp_path / "my job").iterdir()) == [
        tmp_path / "my job" / capture.name
        for capture in etl.synth(tmp_path / "same", scenario="graph", **options).captures
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["load", "nowhere"], 1, "nowhere does not exist"),
        (["load", ".", "--label", "oops"], 2, "KEY=VALUE"),
        (["export", "-o", "out"], 1, "Create it with `opprof load PATH`"),
        (["export", "-o", "out", "--only", "xyz", "DB"], 2, "Choose from op_summary"),
        (["sql", "DB", "SELEC 1"], 1, "syntax error"),
        (["sql", "DB", "SELECT nope FROM kernels"], 1, "`opprof views` to list"),
        (["sql", "DB", "DROP VIEW kernels"], 1, "opens the database read-only"),
        (["sql", "DB", "-f", "none.sql"], 1, "Cannot read none.sql"),
        (["sql", "DB", " "], 2, "query is empty"),
        (["synth", "out"], 2, "either --scenario"),
        (["synth", "out", "--tables", "nowhere"], 1, "Cannot read nowhere"),
        (["views", "kernel"], 2, "Try kernels"),
    ],
)
def test_a_failure_is_a_message_and_an_exit_code(opprof, db, arguments, code, message):
    done = opprof(*(f"--db={db}" if argument == "DB" else argument for argument in arguments))

    assert (done.returncode, done.stdout) == (code, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_debug_shows_the_traceback(installed_opprof):
    assert "Traceback" in installed_opprof("load", "nowhere", "--debug").stderr
