"""Every use of a part of dbt that its makers do not promise to keep: tests/python/test_dbt_internals.py pins each.

Most are shortcuts, which spare dbt work that it would repeat in every build, and change no result.
"""

import hashlib
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from types import CodeType
from typing import Any
from unittest.mock import patch

from boltons.fileutils import atomic_save
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.impl import DuckDBAdapter
from dbt.artifacts.resources import FileHash
from dbt.clients.jinja import MacroGenerator
from dbt.context.macros import MacroNamespace, MacroNamespaceBuilder
from dbt.contracts.graph.manifest import Manifest
from dbt.flags import get_flags
from dbt.parser.manifest import ManifestLoader, extended_mashumaro_encoder, extended_mashumuro_decoder
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.events.base_types import BaseEvent, EventLevel
from dbt_common.events.event_manager import EventManager
from jinja2 import FileSystemBytecodeCache, pass_context
from jinja2.runtime import Context

from neardup_udfs.common.user_cache import user_cache

_LIBRARIES = ("dbt-core", "dbt-common", "dbt-adapters", "dbt-duckdb", "jinja2", "mashumaro")
_compile = MacroFuzzEnvironment.compile
_json_schema = dbtClassMixin.json_schema.__wrapped__
_fill_event, _event_field, _fire_event = BaseEvent.__init__, BaseEvent.__getattr__, EventManager.fire_event
_is_partial_parsable = ManifestLoader.is_partial_parsable
_make_match = DuckDBAdapter._make_match
_build_namespace = MacroNamespaceBuilder.build_namespace
_BINDING = "neardup_binding"
_templates: dict[str, CodeType] = {}
_namespaces: dict[tuple[Any, ...], "_Namespace"] = {}
_sharing = threading.Lock()


def is_compiling() -> bool:
    """Whether the running command only compiles. sqlfluff calls itself `compile`."""
    return get_flags().WHICH in ("compile", "generate", "parse", "list")


def close_database() -> None:
    """Let go of the database, which dbt-duckdb keeps open between invocations in one process."""
    if DuckDBConnectionManager._ENV is not None:
        DuckDBConnectionManager._ENV.close()
        DuckDBConnectionManager.close_all_connections()


def pack(manifest: Any) -> bytes:
    """A parsed project as bytes."""
    return bytes(manifest.to_msgpack(extended_mashumaro_encoder))


def unpack(packed: bytes) -> Any:
    """The parsed project that `pack` was given."""
    manifest = Manifest.from_msgpack(packed, decoder=extended_mashumuro_decoder)
    manifest.build_flat_graph()
    return manifest


def with_front_page(manifest: Any, block: str) -> str:
    """manifest.json, with a doc block as the front page of the docs."""
    for doc in manifest.docs.values():
        if doc.name == "__overview__":
            doc.block_contents = manifest.docs[block].block_contents
    return json.dumps(manifest.writable_manifest().to_dict(omit_none=False), default=str)


def docs_page(head: str, manifest: str, catalog: str) -> str:
    """The page of `dbt docs generate --static`, with more in its head, and two JavaScript expressions for its data."""
    page = (files("dbt.task.docs") / "index.html").read_text(encoding="utf-8")
    page = page.replace('"MANIFEST.JSON INLINE DATA"', manifest).replace('"CATALOG.JSON INLINE DATA"', catalog)
    return page.replace("<title>", f"{head}<title>", 1)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@cache
def _folder() -> Path:
    folder = user_cache() / "dbt" / _digest(*map(version, _LIBRARIES))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def _compile_once(environment: MacroFuzzEnvironment, source: str) -> CodeType:
    """dbt compiles every template from its text each time, since Jinja caches only those that a loader reads."""
    key = _digest(type(environment).__name__, environment.undefined.__qualname__, source)
    if key not in _templates:
        stored, code = FileSystemBytecodeCache(str(_folder())), None
        with suppress(OSError, EOFError, ValueError):
            bucket = stored.get_bucket(environment, key, None, source)
            if bucket.code is None:
                bucket.code = code = _compile(environment, source)
                stored.set_bucket(bucket)
            code = bucket.code
        _templates[key] = code or _compile(environment, source)
    return _templates[key]


@cache
def _stored_json_schema(cls: type) -> Any:
    """dbt derives the schemas that validate a project from its own classes."""
    path = _folder() / f"{cls.__module__}.{cls.__qualname__}.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    schema = _json_schema(cls)
    with suppress(OSError, TypeError), atomic_save(str(path)) as file:
        file.write(json.dumps(schema).encode())
    return schema


def _note_event(event: BaseEvent, *args: Any, **kwargs: Any) -> None:
    """An event's message is made only when something reads it."""
    vars(event)["_unread"] = args, kwargs


def _read_event(event: BaseEvent, name: str) -> Any:
    if unread := vars(event).pop("_unread", None):
        _fill_event(event, *unread[0], **unread[1])
    return _event_field(event, name)


def _fire_unless_debug(manager: EventManager, event: BaseEvent, level: EventLevel | None = None, **more: Any) -> None:
    """neardup's log starts at `info`, and nine events in ten are below it."""
    if (level or event.level_tag()) != EventLevel.DEBUG or more.get("force_warn_or_error_handling"):
        _fire_event(manager, event, level, **more)


def _adopt_earlier_parse(loader: ManifestLoader, earlier: Manifest) -> Any:
    """Let partial parsing start from a parse for another workspace, copy of the project or set of vars.

    Files that read a var are marked as edited, so dbt parses them again, with all that calls their macros.
    """
    project, now, then = loader.root_project, loader.manifest.state_check, earlier.state_check
    then.profile_hash = now.profile_hash
    for node in earlier.nodes.values():
        if node.resource_type == "seed":
            node.root_path = project.project_root
    if then.vars_hash != now.vars_hash:
        own = [file for file in earlier.files.values() if file.project_name == project.project_name]
        paths = [(file, Path(project.project_root, file.path.original_file_path)) for file in own]
        readers = [(file, path) for file, path in paths if path.is_file() and b"var(" in path.read_bytes()]
        # dbt compares a YAML file's entries and not its checksum.
        if all(path.suffix == ".sql" for _, path in readers):
            then.vars_hash = now.vars_hash
            for file, _ in readers:
                file.checksum = FileHash.from_contents("")
    return _is_partial_parsable(loader, earlier)


class _SharedMacro:
    """A macro that belongs to no context, and runs in that of the template that calls it."""

    def __init__(self, macro: Any) -> None:
        self.macro = macro

    @pass_context
    def __call__(self, template: Context, /, *args: Any, **kwargs: Any) -> Any:
        return MacroGenerator(self.macro, *template[_BINDING])(*args, **kwargs)


class _Namespace(dict[str, Any]):
    """dbt's namespace as a plain dict, which a context copies at once."""

    def __init__(self, namespace: MacroNamespace) -> None:
        super().__init__(namespace)
        self.get_from_package = namespace.get_from_package


def _share_macros(builder: MacroNamespaceBuilder, by_package: dict[str, Any], context: dict[str, Any]) -> _Namespace:
    """dbt binds each of five hundred macros to a new context twice for each node, and for each drop or rename."""
    context[_BINDING] = context, builder.node, builder.thread_ctx
    key = builder.root_package, builder.search_package, *(tuple(map(id, own.values())) for own in by_package.values())
    with _sharing:
        if key not in _namespaces:
            with patch("dbt.context.macros.MacroGenerator", lambda macro, *_: _SharedMacro(macro)):
                _namespaces[key] = _Namespace(_build_namespace(builder, by_package, context))
        return _namespaces[key]


def _match_namesakes(adapter: DuckDBAdapter, relations: list[Any], database: str, schema: str, name: str) -> Any:
    """To find one table, dbt compares every part of the name of every other."""
    namesakes = [each for each in relations if not name or each.identifier.lower() == name.lower().strip('"')]
    return _make_match(adapter, namesakes, database, schema, name)


SHORTCUTS: list[tuple[object, str, Callable[..., Any] | classmethod]] = [
    (MacroFuzzEnvironment, "compile", _compile_once),
    (dbtClassMixin, "json_schema", classmethod(_stored_json_schema)),  # type: ignore[arg-type]
    (BaseEvent, "__init__", _note_event),
    (BaseEvent, "__getattr__", _read_event),
    (EventManager, "fire_event", _fire_unless_debug),
    (ManifestLoader, "is_partial_parsable", _adopt_earlier_parse),
    (MacroNamespaceBuilder, "build_namespace", _share_macros),
    (agate_helper, "empty_table", cache(agate_helper.empty_table)),
    (DuckDBAdapter, "_make_match", _match_namesakes),
]


@contextmanager
def shortcuts() -> Iterator[None]:
    """Take the shortcuts for one invocation, and leave dbt as it was."""
    with ExitStack() as stack:
        stack.callback(_namespaces.clear)
        for owner, name, replacement in SHORTCUTS:
            stack.enter_context(patch.object(owner, name, replacement))
        yield
