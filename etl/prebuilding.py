"""What the build adds: the chart library, and what a first run would take seconds to make."""

from __future__ import annotations

import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools.command.build_py import build_py


class BuildWithCache(build_py):
    def run(self) -> None:
        super().run()
        here = Path(__file__).parent
        _pack_chart_library(here if self.editable_mode else Path(self.build_lib, "opprof/etl"))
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


def _pack_chart_library(package: Path) -> None:
    """The report needs one script of plotly's 40 MB, so only the build installs plotly."""
    from plotly.offline import get_plotlyjs

    packed = gzip.compress(get_plotlyjs().encode(), mtime=0)
    (package / "analysis/page/plotly.min.js.gz").write_bytes(packed)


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
