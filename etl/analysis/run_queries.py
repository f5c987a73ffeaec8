"""Choosing a job or a capture of a run, and asking about it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from duckdb import DuckDBPyConnection

from opprof.etl.analysis.narrowing import ChosenTime, SharedComparisons
from opprof.etl.analysis.queries import querying
from opprof.etl.choice import Choice
from opprof.etl.database.connection import StrPath
from opprof.etl.database.inspection import jobs_of
from opprof.etl.database.limits import Limits
from opprof.etl.database.runs import chosen_run, runs_of
from opprof.etl.engine.evaluator import Evaluator, Row
from opprof.etl.errors import UsageError
from opprof.etl.wording import listed


@dataclass(frozen=True)
class Answer:
    sql: str
    rows: list[Row]


class RunQueries:
    """Runs the templates of `sql/commands/` on one job, and remembers what each gave."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        db: StrPath,
        run: str | None,
        job: int | None,
        choice: Choice,
        capture: str | None = None,
    ) -> None:
        runs = runs_of(connection)
        self.run = chosen_run(runs, run, db)
        self.other_runs = [name for name in runs if name != self.run]
        self.answers: dict[str, Answer] = {}
        self.choice = choice
        self.connection = connection
        self.jobs = jobs_of(connection, self.run)
        if capture is not None and job is not None:
            raise UsageError("Give --job or --capture, not both.")
        self.capture = None if capture is None else self._experiment(capture)
        self.chosen_job: int | None = self.capture["job_number"] if self.capture else job
        self.job = len(self.jobs) if self.chosen_job is None else self.chosen_job
        if not 1 <= self.job <= len(self.jobs):
            raise UsageError(f"There is no job {job}: run {self.run} has {len(self.jobs)}.")

    def _experiment(self, given: str) -> Row:
        rows = Evaluator(self.connection).rows("commands.summary.experiment_names", run=self.run)
        for key in ("name", "own_name", "capture_id"):
            found = [row for row in rows if str(row[key]) == given.rstrip("/")]
            if len(found) == 1:
                return found[0]
        names = listed([row["name"] for row in rows])
        others = (
            f"Its experiments are {names}." if rows else "To select ranks of a job, use --ranks."
        )
        raise UsageError(f"Run {self.run} has no experiment {given!r}. {others}")

    @cached_property
    def may_hold_experiments(self) -> bool:
        if sum(job.capture_count for job in self.jobs) < 2:
            return False
        (lone,) = Evaluator(self.connection).rows("commands.summary.lone_captures", run=self.run)
        return bool(lone["capture_count"] > 1)

    @cached_property
    def replicas(self) -> dict[int, int | None]:
        """The job's captures, each with the number of its replica."""
        rows = Evaluator(self.connection).rows("commands.replay.job", run=self.run, job=self.job)
        return {row["capture_id"]: row["replica_number"] for row in rows}

    @cached_property
    def _scope(self) -> SharedComparisons:
        if self.choice.is_by_time:
            return ChosenTime(self.connection, self.choice, list(self.replicas))
        return SharedComparisons(self.connection)

    def ask(self, name: str, *, when: object = True, **options: object) -> list[Row]:
        """`when` saves a query that can have no rows. With `job=None` it is of the whole run."""
        job = self.job if len(self.jobs) > 1 else None
        only_capture = self.capture["capture_id"] if self.capture else None
        scope = {"run": self.run, "job": job, "ranks": self.choice.ranks}
        options = {**scope, "only_capture": only_capture, **options}
        template, rows = f"commands.{name}", []
        if when:
            rows = Evaluator(self.connection, self._scope).rows(template, **options)
        # The scope's tables do not outlast the command, so readers get the query without them.
        sql = Evaluator(self.connection).select(template, **options)
        self.answers[name.partition(".")[2]] = Answer(sql, rows)
        return rows


@contextmanager
def opened_run(
    db: StrPath,
    run: str | None,
    job: int | None,
    choice: Choice,
    limits: Limits,
    capture: str | None = None,
) -> Iterator[RunQueries]:
    with querying(db, limits) as connection:
        yield RunQueries(connection, db, run, job, choice, capture)
