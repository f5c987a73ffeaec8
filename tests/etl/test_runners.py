"""Statements that run side by side."""

import threading

import duckdb
import pytest

from opprof.etl.engine.runners import side_by_side

ENDLESS = "SELECT sum(range) FROM range(1_000_000_000_000_000)"


@pytest.fixture
def connection():
    with duckdb.connect(config={"threads": 2}) as connection:
        yield connection.execute('ATTACH \':memory:\' AS "my file"; USE "my file"')


def running(query):
    return lambda cursor: cursor.execute(query).fetchall()


def test_two_jobs_run_at_once_and_a_third_sees_what_it_waits_for(connection):
    both = threading.Barrier(2, timeout=30)

    def creating(statement):
        return lambda cursor: (both.wait(), cursor.execute(statement))

    with side_by_side(connection, 2) as runner:
        runner.set_variable("number", "3")
        stored = runner.start(creating("CREATE TABLE stored AS SELECT getvariable('number') AS a"))
        passing = runner.start(creating(f"{runner.create('passing')} AS SELECT 4 AS b"))
        query = f"SELECT a * b FROM stored, {runner.temporary('passing')}"
        product = runner.start(running(query), after=[stored, passing])

    assert product.result() == [(12,)]
    assert connection.sql("SHOW TABLES").fetchall() == [("stored",)]


def test_after_a_failure_nothing_else_starts_and_the_cause_is_raised(connection):
    may_fail = threading.Event()

    with pytest.raises(duckdb.Error, match="the cause"), side_by_side(connection, 2) as runner:
        failing = runner.start(
            lambda c: may_fail.wait(30) and c.execute("SELECT error('the cause')").fetchall()
        )
        later = runner.start(running("CREATE TABLE later (a INTEGER)"), after=[failing])
        may_fail.set()
        later.result()

    assert connection.sql("SHOW TABLES").fetchall() == []


def test_ctrl_c_stops_the_statements_that_are_running(connection):
    has_begun = threading.Event()

    with pytest.raises(KeyboardInterrupt), side_by_side(connection, 2) as runner:
        endless = runner.start(lambda cursor: (has_begun.set(), running(ENDLESS)(cursor)))
        has_begun.wait(30)
        raise KeyboardInterrupt

    assert endless.exception(timeout=0)
    assert connection.sql("SELECT 1").fetchall() == [(1,)]
