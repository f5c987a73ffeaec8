"""Running statements: one after another, or side by side as soon as their inputs are there."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from duckdb import DuckDBPyConnection

from opprof.etl.engine.quoting import identifier

_T = TypeVar("_T")
_SHARED = '"opprof temporary"'


class Runner:
    """Runs each statement at once on the one connection, which may be in a transaction."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection

    def start(
        self, work: Callable[[DuckDBPyConnection], _T], after: Iterable[Future[Any]] = ()
    ) -> Future[_T]:
        """`after` is the work that it must follow."""
        done = Future[_T]()
        done.set_result(work(self.connection))
        return done

    def finish(self) -> None:
        """Waits for all that was started, and raises its first failure."""

    def set_variable(self, name: str, value: str) -> None:
        self.connection.execute(f"SET VARIABLE {name} = {value}")

    def temporary(self, name: str) -> str:
        """Where a table goes that all of its statements see."""
        return f"temp.main.{name}"

    def create(self, name: str) -> str:
        """The start of the statement that makes such a table."""
        return f"CREATE OR REPLACE TEMP TABLE {self.temporary(name)}"


@contextmanager
def side_by_side(connection: DuckDBPyConnection, count: int) -> Iterator[Runner]:
    """DuckDB plans on one core, and reads up to 122,880 rows on one. So the others get statements.

    Up to `count` run at once, each on a connection of its own. So none may be in a transaction.
    """
    if count == 1:
        yield Runner(connection)
        return
    with ExitStack() as stack:
        connection.execute(f"ATTACH IF NOT EXISTS ':memory:' AS {_SHARED}")
        ((database,),) = connection.execute("SELECT current_database()").fetchall()
        cursors = [stack.enter_context(connection.cursor()) for _ in range(count)]
        for cursor in cursors:
            cursor.execute(f"USE {identifier(database)}; SET enable_progress_bar = false")
        runner = _Threads(connection, cursors)
        stack.callback(runner.stop)
        yield runner
        runner.finish()


@dataclass(eq=False)
class _Job:
    work: Callable[[DuckDBPyConnection], Any]
    after: list[Future[Any]]
    outcome: Future[Any]


class _Threads(Runner):
    """Of the jobs that can run, the oldest goes first. After a failure, all fail with it."""

    def __init__(self, connection: DuckDBPyConnection, cursors: list[DuckDBPyConnection]) -> None:
        super().__init__(connection)
        self._cursors = cursors
        self._change = threading.Condition()
        self._waiting: list[_Job] = []
        self._unfinished: set[Future[Any]] = set()
        self._failure: BaseException | None = None
        for cursor in cursors:
            threading.Thread(target=self._serve, args=(cursor,), daemon=True).start()

    def start(
        self, work: Callable[[DuckDBPyConnection], _T], after: Iterable[Future[Any]] = ()
    ) -> Future[_T]:
        job = _Job(work, list(after), Future())
        with self._change:
            if self._failure:
                raise self._failure
            self._waiting.append(job)
            self._unfinished.add(job.outcome)
            self._change.notify()
        return job.outcome

    def finish(self) -> None:
        with self._change:
            unfinished = list(self._unfinished)
        wait(unfinished)
        if self._failure:
            raise self._failure

    def set_variable(self, name: str, value: str) -> None:
        self.finish()
        for connection in (self.connection, *self._cursors):
            Runner(connection).set_variable(name, value)

    def temporary(self, name: str) -> str:
        return f"{_SHARED}.main.{name}"

    def create(self, name: str) -> str:
        return f"CREATE OR REPLACE TABLE {self.temporary(name)}"

    def stop(self) -> None:
        with self._change:
            self._fail(CancelledError())
            running = list(self._unfinished)
        # A statement that is just starting does not hear it the first time.
        while not all(each.done() for each in running):
            for cursor in self._cursors:
                cursor.interrupt()
            wait(running, timeout=0.05)

    def _serve(self, cursor: DuckDBPyConnection) -> None:
        while job := self._next():
            try:
                job.outcome.set_result(job.work(cursor))
            except BaseException as error:
                with self._change:
                    self._fail(error)
                job.outcome.set_exception(self._failure)
            with self._change:
                self._unfinished.remove(job.outcome)
                self._change.notify_all()
            del job  # It may hold a block of records.

    def _next(self) -> _Job | None:
        with self._change:
            while not self._failure:
                for job in self._waiting:
                    if all(each.done() for each in job.after):
                        self._waiting.remove(job)
                        return job
                self._change.wait()
        return None

    def _fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        for job in self._waiting:
            job.outcome.set_exception(self._failure)
        self._waiting.clear()
        self._change.notify_all()
