"""A real cluster of two nodes on 127.0.0.1 gives the results of one machine.

The test runs this file as a script, inside its own network and process namespaces where it can make them.
"""

import contextlib
import importlib.util
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from neardup_udfs.cluster.connection import Cluster as Connection
from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import Embedder, load_model
from neardup_udfs.embedding.encoders import unit
from neardup_udfs.search import VectorIndex
from neardup_udfs.verifying import Verifier
from pipeline import Built, CommandLine

MODEL = "all-MiniLM-L6-v2"
VERIFIER = "cross-encoder/nli-deberta-v3-xsmall"
CLAIMS = [(f"Dogs {verb} go on deck.", "Dogs are allowed on deck.") for verb in ("can", "cannot")]
DEMO = Path(__file__).parents[2] / "examples" / "demo" / "corpus.jsonl"
NAMESPACES = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
# What `ip link set lo up` does (SIOCSIFFLAGS, IFF_UP), without that program.
LOOPBACK_UP = "import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 1))"
ISOLATED = [*NAMESPACES, "sh", "-c", f'"$0" -c "{LOOPBACK_UP}" && "$@"', sys.executable]
ENVIRONMENT = {
    "HF_HUB_OFFLINE": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name this holds on Linux too: Ray stays on loopback and does not look for a route out.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


@pytest.mark.skipif(importlib.util.find_spec("ray") is None, reason="Ray is optional")
def test_a_cluster_gives_the_local_results(tmp_path):
    # Nothing can be downloaded from inside the namespace.
    load_model(MODEL)
    (tmp_path / "verified.json").write_text(json.dumps(Verifier(VERIFIER, tmp_path / "scores").weakest(CLAIMS, 0)))
    command = [*(ISOLATED if can_isolate() else []), sys.executable, __file__, str(tmp_path)]
    log = tmp_path / "log"
    with log.open("w") as output:
        child = subprocess.Popen(
            command, env=os.environ | ENVIRONMENT, stdout=output, stderr=output, start_new_session=True
        )
    try:
        assert child.wait(timeout=600) == 0, log.read_text()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)


def test_an_unreachable_cluster_is_an_input_error(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Ray cluster answers at {address}"):
            Embedder(load_model(MODEL), None, threads=1, ray_address=address)
        with pytest.raises(InputError, match="No Ray cluster answers"):
            VectorIndex(tmp_path, threads=1, ray_address=f"ray://{address}")


def test_an_address_needs_a_port(tmp_path):
    with pytest.raises(InputError, match="HOST:PORT"):
        VectorIndex(tmp_path, threads=1, ray_address="127.0.0.1")


def can_isolate() -> bool:
    try:
        return subprocess.run([*ISOLATED, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


@contextlib.contextmanager
def two_nodes() -> Iterator[str]:
    import ray
    from ray.cluster_utils import Cluster

    node = {"num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}, "node_ip_address": "127.0.0.1"}
    node |= {"object_store_memory": 400 << 20, "include_log_monitor": False}
    cluster = Cluster()
    with (
        # A short path, because Ray keeps Unix sockets in it.
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as scratch,
        # Even with the dashboard and usage reporting off, this server asks cloud metadata services where it runs.
        mock.patch("ray._private.node.Node.start_api_server"),
        # With a token of its own, Ray does not save one in the user's home.
        mock.patch.dict(os.environ, RAY_TMPDIR=scratch, RAY_AUTH_TOKEN=secrets.token_hex()),
    ):
        try:
            # The nodes see neither of the caches that hold the model.
            with mock.patch.dict(os.environ, NEARDUP_CACHE=scratch, HF_HOME=scratch):
                cluster.add_node(**node, include_dashboard=False, no_monitor=True)
                cluster.add_node(**node)
            yield cluster.address
        finally:
            ray.shutdown()
            cluster.shutdown()


def worker_ids() -> list[int]:
    """The process id of a worker on each node."""
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    process_id = ray.remote(num_cpus=1)(lambda: os.getpid())
    places = [NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in ray.nodes()]
    return ray.get([process_id.options(scheduling_strategy=place).remote() for place in places])


def check_embedding_while_a_worker_dies(address: str, folder: Path) -> None:
    model = load_model(MODEL)
    texts = [f"Sensor {number} reported a fault in the cold room at night." for number in range(240)]
    texts.append("A text of several windows. " * 100)
    with Embedder(model, folder, threads=1, ray_address=address) as remote, ThreadPoolExecutor() as pool:
        _, victim = worker_ids()
        vectors = pool.submit(remote.vectors, texts)
        while remote.embedded < 64 and not vectors.done():
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        assert remote.embedded < len(texts)
        with Embedder(model, None, threads=2) as local:
            assert np.array_equal(vectors.result(), local.vectors(texts))
        assert remote.embedded == len(texts)


def check_sharded_search(address: str, folder: Path) -> None:
    vectors = unit(np.random.default_rng(0).normal(size=(900, 16)))
    keys = [f"{number:064x}" for number in range(len(vectors))]
    local, remote = VectorIndex(folder, threads=2), VectorIndex(folder, threads=2, ray_address=address)
    with (
        mock.patch("neardup_udfs.search.update.MAX_EXACT_KEYS", 0),
        mock.patch("neardup_udfs.search.routing.SHARD_SIZE", 200),
        mock.patch("neardup_udfs.search.remote.ROWS_A_SHARD", 400),
    ):
        for first in (0, 50):
            remote.update([(keys[first:], vectors[first:])])
            expected = local.search(vectors, 5, 0.5, close=0.6, max_k=20)
            assert sum(map(len, expected)) > 5 * len(vectors)
            assert remote.search(vectors, 5, 0.5, close=0.6, max_k=20) == expected
            assert remote.exact_search(vectors, 0.5, 7) == local.exact_search(vectors, 0.5, 7)


def check_verifier(address: str, folder: Path) -> None:
    allowed, forbidden = (score for _, score in json.loads((folder.parent / "verified.json").read_text()))
    found = Verifier(VERIFIER, folder, ray_address=address).weakest(CLAIMS, 0)
    assert [each.entailment for each in found] == pytest.approx([allowed, forbidden], abs=2e-4)
    assert allowed > 0.9 > forbidden


def check_whole_pipeline(address: str, folder: Path) -> None:
    (corpus := folder / "pages").mkdir(parents=True)
    for number, line in enumerate(DEMO.read_bytes().splitlines()[15:55]):
        (corpus / f"{number}.md").write_text(json.loads(line)["text"], encoding="utf-8")

    def groups(name: str, *options: str) -> list[dict]:
        built = CommandLine(folder)("run", corpus, "-w", folder / name, "--threshold", "0.85", *options)
        assert built.status == 0, built.err
        tables = Built(folder / name)
        assert tables.rows("from candidate_pairs where rung = 'semantic'")
        return tables.rows("select group_id, chunk_id, is_canonical from groups order by all")

    with (
        mock.patch("neardup_udfs.cluster.rows._CHARACTERS_A_TASK", 100),
        mock.patch.object(Connection, "run", autospec=True, side_effect=Connection.run) as run,
    ):
        assert groups("remote", "--set", f"ray_address={address}") == groups("local") != []
    sent = {str(part)[:80] for call in run.call_args_list for part in (call.args[1], call.args[2][0][0])}
    for name in ("_read_if_seen", "places", "band_hashes", "jaccard", "compare_all", "_encode", "_exact"):
        assert any(f"function {name} " in each for each in sent), name


CHECKS = [check_embedding_while_a_worker_dies, check_sharded_search, check_verifier, check_whole_pipeline]

if __name__ == "__main__":
    with two_nodes() as cluster_address:
        for check in CHECKS:
            check(cluster_address, Path(sys.argv[1]) / check.__name__)
