"""Asking a database for its rows and its exports."""

import csv
import json

from opprof import etl


class Profile:
    """A loaded database, to ask questions of."""

    def __init__(self, db):
        self.db = db

    def rows(self, query):
        with etl.connect(self.db) as connection:
            return connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    @property
    def issues(self):
        return self.rows("SELECT severity, code, record_count FROM load_issues ORDER BY ALL")

    @property
    def problems(self):
        """The codes of the issues that `load` warns of."""
        return self.column(
            "SELECT DISTINCT code FROM load_issues WHERE severity <> 'info' ORDER BY 1"
        )

    def metric(self, name):
        """A value for each of a launch's blocks, in the order of its reports."""
        return self.column(f"""
            SELECT value FROM block_metrics WHERE metric = '{name}'
            ORDER BY launch_key, block_id, core, sub_block_id
        """)

    def assumed(self, setting):
        query = f"SELECT DISTINCT value, source FROM launch_assumptions WHERE setting = '{setting}'"
        (only,) = self.rows(query)
        return only

    def export(self, **options):
        return etl.export(self.db.parent / "out", db=self.db, **options)

    def file(self, report, **options):
        files = self.export(only=report, **options).files
        return files[0].path if files else None

    def report(self, name, *columns):
        """The CSV's rows, as tuples of these columns or else as dicts."""
        with self.file(name).open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        return [tuple(row[column] for column in columns) for row in rows] if columns else rows

    def trace(self, **options):
        return json.loads(self.file("trace", **options).read_text("utf-8"))
