"""Reading the folder of `--views`. Only the SQL that its templates give goes into a database."""

from __future__ import annotations

import difflib
import traceback
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.engine.templates import SCHEMAS, VIEW_NAME, layer_of
from opprof.etl.errors import UsageError


@dataclass(frozen=True)
class UserTemplate:
    path: Path
    source: str
    query: str
    """As rendered."""

    @property
    def name(self) -> str:
        return self.path.stem

    def error(self, message: str, query_line: int | None) -> UsageError:
        return _error(self.path, query_line and self._source_line(query_line), message)

    def _source_line(self, query_line: int) -> int:
        """Tags add and drop lines, so the two texts are laid side by side."""
        source, query = self.source.split("\n"), self.query.split("\n")
        stretches = difflib.SequenceMatcher(None, source, query, autojunk=False).get_opcodes()
        for _, first, end, first_rendered, end_rendered in stretches:
            if first_rendered < query_line <= end_rendered:
                line = query[query_line - 1]
                closest = difflib.get_close_matches(line, source[first:end], n=1, cutoff=0)
                if source[first:end] == query[first_rendered:end_rendered] or not closest:
                    return min(first + query_line - first_rendered, max(end, 1))
                return source.index(closest[0], first) + 1
        return len(source)


def read_templates(folder: Path, built_in: Collection[str]) -> list[UserTemplate]:
    """Render every template of a folder. Each comes after those that it reads."""
    paths = _find(folder)
    jinja = SandboxedEnvironment(
        loader=jinja2.FunctionLoader(partial(_source, folder)), undefined=jinja2.StrictUndefined
    )
    jinja.filters.update(identifier=identifier, literal=literal)
    templates: dict[str, UserTemplate] = {}
    graph: dict[str, set[str]] = {}
    reads: set[str] = set()
    jinja.globals["ref"] = partial(_ref, paths, built_in, reads)
    for name, path in paths.items():
        reads.clear()
        templates[name], graph[name] = _render(jinja, folder, path), set(reads)
    try:
        return [templates[name] for name in TopologicalSorter(graph).static_order()]
    except CycleError as error:
        circle = error.args[1][::-1]
        hint = f" The built-in view is ref('v1.{circle[0]}')." if circle[0] in built_in else ""
        message = f"The views have a circular dependency: {' -> '.join(circle)}.{hint}"
        raise _error(paths[circle[0]], None, message) from error


def _find(folder: Path) -> dict[str, Path]:
    """By name in lower case, since DuckDB tells no other cases apart."""
    if not folder.is_dir():
        raise UsageError(f"--views must be a folder of .sql files, but {folder} is not a folder.")
    paths: dict[str, Path] = {}
    for path in sorted(folder.rglob("*.[sS][qQ][lL]")):
        parts = path.relative_to(folder).parts
        if path.is_dir() or parts[0] == "macros" or any(part.startswith(".") for part in parts):
            continue
        if not VIEW_NAME.fullmatch(path.stem):
            raise _error(
                path, None, "The file name must have at most 100 letters, digits and underscores."
            )
        if (other := paths.setdefault(path.stem.lower(), path)) != path:
            raise _error(path, None, f"{other} has the same name. Rename one of them.")
    return paths


def _source(folder: Path, name: str) -> tuple[str, str, None]:
    path = folder.joinpath(*jinja2.loaders.split_template_path(name))
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _error(path, line, "The file is not UTF-8. Save the file as UTF-8.") from error
    return text, str(path), None


def _ref(own: dict[str, Path], built_in: Collection[str], reads: set[str], name: str) -> str:
    """A bare name is the team's if they have it, so a new built-in view changes no template."""
    layer, _, view = name.lower().rpartition(".")
    if layer in ("", "user") and view in own:
        reads.add(view)
        return f"{SCHEMAS['user']}.{identifier(own[view].stem)}"
    if layer in ("", "v1") and view in built_in:
        return f"{SCHEMAS['v1']}.{view}"
    if layer_of(layer) in SCHEMAS.keys() - {"user", "v1"}:
        raise LookupError(f"{name!r} is internal and may change. Use the public views instead.")
    close = difflib.get_close_matches(view, [*own, *built_in])
    hint = f"Try {', '.join(close)}." if close else "`opprof views` lists them."
    raise LookupError(f"There is no view called {name!r}. {hint}")


def _render(jinja: jinja2.Environment, folder: Path, path: Path) -> UserTemplate:
    name = path.relative_to(folder).as_posix()
    try:
        return UserTemplate(path, _source(folder, name)[0], jinja.get_template(name).render())
    except UsageError:
        raise
    except Exception as error:
        # An expression can raise anything. Jinja puts the templates' lines into the traceback.
        frames = traceback.extract_tb(error.__traceback__)
        places = [(Path(f.filename), f.lineno) for f in frames if f.filename.lower()[-4:] == ".sql"]
        message = str(error)
        if isinstance(error, OSError):
            message = f"Cannot read {error.filename or error}: {error.strerror or 'not found'}."
        raise _error(*(places[-1] if places else (path, None)), message) from error


def _error(path: Path, line: int | None, message: str) -> UsageError:
    return UsageError(f"{path}{f':{line}' if line else ''}: {message}")
