"""Putting into a wheel what a first run would otherwise take seconds to make."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile

from setuptools.command.build_py import build_py


class BuildWithCache(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        # Only the built tree has the packages under their names.
        path = os.pathsep.join(filter(None, [self.build_lib, os.environ.get("PYTHONPATH")]))
        with tempfile.TemporaryDirectory() as cache:
            subprocess.run(
                [sys.executable, "-B", "-m", "opprof.etl.prebuilding"],
                env={**os.environ, "PYTHONPATH": path, "XDG_CACHE_HOME": cache},
                check=True,
            )


def _ship() -> None:
    from opprof.etl.cache import SHIPPED, code_digest
    from opprof.etl.database.blank import bare_database, blank_database
    from opprof.etl.engine.catalogue import catalogue_file
    from opprof.etl.engine.digest import digest_file

    shutil.rmtree(SHIPPED, ignore_errors=True)
    entries = [digest_file(), catalogue_file(), blank_database(), bare_database()]
    (SHIPPED / code_digest()).mkdir(parents=True)
    for entry in entries:
        shutil.copyfile(entry, SHIPPED / code_digest() / entry.name)


if __name__ == "__main__":
    _ship()
