"""Loading models: names, folders, the export and its fallback, static models and distillation."""

import json
import os
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec
from urllib.parse import urlsplit

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from neardup.cli import main
from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import (
    Embedder,
    Model,
    bfloat16,
    distil,
    export,
    fastest,
    gpus,
    load_model,
    prepared,
    source,
)
from neardup_udfs.embedding.encoders import TorchEncoder, plain_copy

MODEL = "all-MiniLM-L6-v2"
TEXTS = ["cat", "Restart the gateway.", "  Überblick: x = f(a[0]) ", "Hold the button for ten seconds. " * 8]


def vectors(model, texts=TEXTS):
    with Embedder(model, None, threads=2) as embedder:
        return embedder.vectors(texts)


def assert_faithful(model, folder, prompt=None):
    from sentence_transformers import SentenceTransformer

    original = SentenceTransformer(str(folder), device="cpu")
    expected = original.encode(TEXTS, prompt=prompt, normalize_embeddings=True)
    assert (vectors(model) * expected).sum(axis=1).min() >= 0.9999


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


class Reversing(TorchEncoder):
    def encode(self, windows, **options):
        return super().encode(windows, **options)[:, ::-1]


def exported(folder, target):
    """The model in a folder, prepared in this process, which has imported torch already."""
    target.mkdir()
    export.export(str(folder), target)
    ready = prepared.Prepared(folder, source.digest(folder), target, prepared.verified_facts(target))
    return Model(str(folder), ready, source.default_prefix(str(folder), folder))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """MiniLM cut down to one layer and its first 2,500 tokens."""
    folder = shutil.copytree(load_model(MODEL).prepared.original, tmp_path_factory.mktemp("small") / "model")
    weights = load_file(folder / "model.safetensors")
    weights = {name: tensor for name, tensor in weights.items() if ".layer." not in name or ".layer.0." in name}
    weights["embeddings.word_embeddings.weight"] = weights["embeddings.word_embeddings.weight"][:2500]
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    edit(folder / "config.json", num_hidden_layers=1, vocab_size=2500)
    pieces = json.loads((folder / "tokenizer.json").read_text())["model"]
    pieces["vocab"] = {token: number for token, number in pieces["vocab"].items() if number < 2500}
    edit(folder / "tokenizer.json", model=pieces)
    (folder / "vocab.txt").unlink(missing_ok=True)
    return folder


@pytest.fixture
def static(tmp_path, monkeypatch):
    """A folder as model2vec saves it, and an empty cache of prepared models."""
    folder = tmp_path / "static"
    folder.mkdir()
    load_model(MODEL).tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text('{"model_type": "model2vec"}')
    save_file({"embeddings": np.random.default_rng(0).normal(size=(30522, 8))}, folder / "model.safetensors")
    monkeypatch.setenv("NEARDUP_CACHE", str(tmp_path / "cache"))
    return folder


def test_a_short_name_is_the_same_model():
    model = load_model(MODEL)
    assert load_model(f"sentence-transformers/{MODEL}") is model
    assert (model.name, model.dimensions, model.token_limit) == (f"sentence-transformers/{MODEL}", 384, 254)
    assert len(model.tokenizer.encode("word " * 999, add_special_tokens=False).ids) == 999


@pytest.mark.parametrize("prefix", [None, "query: "])
def test_vectors_match_sentence_transformers(prefix):
    model = load_model(MODEL, prefix)
    assert model.runs_on_onnx
    assert_faithful(model, model.prepared.original, prefix)


def test_a_prefix_changes_the_fingerprint_and_the_limit():
    plain, prefixed = load_model(MODEL), load_model(MODEL, "query: ")
    assert load_model(MODEL, "").fingerprint == plain.fingerprint != prefixed.fingerprint
    assert prefixed.token_limit == plain.token_limit - 2
    long, (empty,) = prefixed.windows(["word " * 300, ""])
    assert [window[:3] for window in long] == [empty[:3]] * 2
    with pytest.raises(InputError, match="leaves no room"):
        load_model(MODEL, "word " * 300)


@pytest.mark.parametrize(
    ("name", "config", "prefixes"),
    [
        ("intfloat/e5-small-v2", {}, ("query: ", "passage: ")),
        ("intfloat/multilingual-e5-large-instruct", {}, ("", "")),
        ("acme/base5-model", {}, ("", "")),
        ("acme/both", {"prompts": {"query": "q: ", "document": "", "passage": "p: "}}, ("", "p: ")),
        ("acme/queries", {"prompts": {"query": "q: "}, "default_prompt_name": "query"}, ("q: ", "")),
        ("acme/one", {"prompts": {"any": "a: "}, "default_prompt_name": "any"}, ("a: ", "a: ")),
    ],
)
def test_a_model_has_a_prefix_for_comparing_and_one_for_a_store(tmp_path, name, config, prefixes):
    (tmp_path / "config_sentence_transformers.json").write_text(json.dumps(config))
    assert (source.default_prefix(name, tmp_path), source.passage_prefix(name, tmp_path)) == prefixes


def test_a_warm_load_is_silent_light_and_offline():
    load_model(MODEL)
    script = f"""
import socket, sys
socket.socket.connect = None
from neardup_udfs.embedding import Embedder, load_model
from neardup_udfs.search import Screen
model = load_model({MODEL!r})
Screen.fit(model, ["cat"]).vectors(["dog"])
assert "onnxruntime" not in sys.modules
Embedder(model, None, threads=1).vectors(["cat"])
assert not {{"torch", "sentence_transformers", "ray"}} & set(sys.modules)
"""
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("今天的天气很好", "Chinese"),
        ("مرحبا بالعالم", "Arabic"),
        ("Перезапустите gateway", "Cyrillic"),
        ("The word 猫 means cat", None),
        ("Größe, déjà vu, ｗｉｄｅ", None),
        ("😀 … 42", None),
        ("", None),
    ],
)
def test_unreadable_scripts_are_named(text, script):
    assert load_model(MODEL).unreadable_script(text) == script


@pytest.mark.filterwarnings("ignore")
def test_a_folder_keeps_its_own_pooling_prompt_limit_and_length(small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "model")
    edit(folder / "1_Pooling/config.json", pooling_mode_cls_token=True, pooling_mode_mean_tokens=False)
    edit(folder / "config_sentence_transformers.json", prompts={"query": "about: "}, default_prompt_name="query")
    edit(folder / "config_sentence_transformers.json", truncate_dim=128)
    edit(folder / "sentence_bert_config.json", max_seq_length=200)
    model = exported(folder, tmp_path / "prepared")
    assert (model.runs_on_onnx, model.prefix, model.token_limit, model.dimensions) == (True, "about: ", 196, 128)
    assert_faithful(model, folder)


def test_a_failed_export_falls_back_to_sentence_transformers(small, tmp_path, monkeypatch):
    folder = shutil.copytree(small, tmp_path / "model")
    edit(folder / "1_Pooling/config.json", include_prompt=False)
    edit(folder / "config_sentence_transformers.json", prompts={"query": "about: "}, default_prompt_name="query")
    edit(folder / "config_sentence_transformers.json", truncate_dim=100)
    monkeypatch.setattr(export, "_write_graph", lambda model, example, file: file.write_text("not a graph"))
    model = exported(folder, tmp_path / "prepared")
    assert (type(model.encoder), model.dimensions) == (TorchEncoder, 100)
    assert_faithful(model, folder)

    monkeypatch.setattr(export, "TorchEncoder", Reversing)
    with pytest.raises(ValueError, match="cannot reproduce its vectors"):
        exported(folder, tmp_path / "refused")


@pytest.fixture
def on_two_devices(small, tmp_path, monkeypatch):
    """The GPU code, with the CPU as each of two devices."""
    monkeypatch.setattr(gpus, "devices", lambda: ("cpu", "cpu"))
    monkeypatch.setattr(gpus, "TOKENS_A_BATCH", 40)
    plain_copy(Tokenizer.from_file(str(small / "tokenizer.json"))).save(str(tmp_path / prepared.TOKENIZER))
    return Model(str(small), prepared.Prepared(small, "digest", tmp_path, prepared.Facts("torch", 384, 64)), "")


def shortcuts_left(model, tolerance):
    """The model's shortcuts, once it has given the CPU's vectors."""
    alone = TorchEncoder(model.prepared.original, "cpu")
    windows = [windows[0] for windows in model.windows(TEXTS)]
    expected = np.concatenate([alone.encode([window]) for window in windows])
    assert model.encoder.encode(windows) == pytest.approx(expected, abs=tolerance)
    return [shortcut.name for shortcut in getattr(model.encoder, "shortcuts", [])]


@pytest.mark.parametrize(("drift", "is_half"), [(fastest.MAX_SCORE_DRIFT, True), (5e-6, False)])
def test_devices_use_half_precision_only_where_scores_hold(on_two_devices, monkeypatch, drift, is_half):
    monkeypatch.setattr(fastest, "MAX_SCORE_DRIFT", drift)
    left = shortcuts_left(on_two_devices, 1e-3 if is_half else 1e-5)
    assert left == ["the GPU in half precision"] * is_half + ["the GPU"]


def fail(*_, **__):
    import torch

    raise torch.OutOfMemoryError("CUDA out of memory.")


@pytest.mark.parametrize(("device", "cause"), [(Reversing, "it moves a score"), (fail, "CUDA out of memory")])
def test_a_device_that_gives_other_vectors_or_is_full_is_not_used(on_two_devices, monkeypatch, capsys, device, cause):
    monkeypatch.setattr(gpus, "TorchEncoder", device)
    assert shortcuts_left(on_two_devices, 1e-5) == []
    assert f"Going on without the GPU ({cause}" in capsys.readouterr().err


@pytest.mark.parametrize(("room", "left"), [(1, 2), (0, 0)])
def test_batches_shrink_to_fit_before_the_cpu_takes_over(on_two_devices, monkeypatch, room, left):
    class Small(TorchEncoder):
        def encode(self, windows, half):
            return super().encode(windows, half=half) if len(windows) <= room else fail()

    monkeypatch.setattr(gpus, "TOKENS_A_BATCH", 1000)
    monkeypatch.setattr(gpus, "TorchEncoder", Small)
    assert len(shortcuts_left(on_two_devices, 1e-3)) == left


def test_the_cpu_embeds_what_overflows_and_takes_over_from_a_device_that_fails(on_two_devices, monkeypatch):
    monkeypatch.setattr(fastest, "_WINDOWS_COMPARED", len(TEXTS))
    assert len(shortcuts_left(on_two_devices, 1e-3)) == 2
    monkeypatch.setattr(gpus.GpuEncoder, "encode", lambda _, windows: np.full((len(windows), 384), np.nan))
    assert len(shortcuts_left(on_two_devices, 1e-5)) == 2
    monkeypatch.setattr(gpus.GpuEncoder, "encode", fail)
    assert shortcuts_left(on_two_devices, 1e-5) == []


@pytest.mark.skipif(find_spec("openvino") is None, reason="the extra bfloat16 is not installed")
def test_openvino_gives_the_models_scores_and_sends_no_telemetry(monkeypatch):
    """On a processor without bfloat16, OpenVINO computes in float32."""
    monkeypatch.setattr(bfloat16, "_CAPABILITY", "FP32")
    monkeypatch.setattr(gpus, "devices", tuple)
    model = Model(MODEL, load_model(MODEL).prepared, "")
    assert vectors(model).shape == (len(TEXTS), 384)
    assert shortcuts_left(model, 0.01) == ["bfloat16"]
    assert sys.modules["openvino_telemetry"] is None


def test_batches_hold_every_window_once_within_their_tokens():
    windows = [[0] * length for length in np.random.default_rng(0).integers(1, 300, 500)] + [[0] * 20_000]
    batches = list(gpus.batches(windows, gpus.TOKENS_A_BATCH))
    assert sorted(place for batch in batches for place in batch) == list(range(len(windows)))
    padded = [len(batch) * max(len(windows[place]) for place in batch) for batch in batches]
    assert padded[0] == 20_000 and max(padded[1:]) <= gpus.TOKENS_A_BATCH < 2 * min(padded[1:-1])


def test_a_distilled_model_loads_here_and_in_sentence_transformers(small, tmp_path, monkeypatch):
    monkeypatch.setenv("NEARDUP_CACHE", str(tmp_path / "cache"))
    assert main(["distil", str(small), str(tmp_path / "distilled")]) == 0
    model = load_model(str(tmp_path / "distilled"))
    assert (model.is_static, model.dimensions, model.token_limit) == (True, 256, 256)
    assert_faithful(model, tmp_path / "distilled")
    man, men, year = vectors(model, ["man", "men", "1990"])
    assert man @ men > man @ year
    with pytest.raises(InputError, match="not an empty folder"):
        distil(str(small), tmp_path / "distilled")


def test_a_static_model_is_truncated_too(static, tmp_path):
    (static / "config_sentence_transformers.json").write_text('{"truncate_dim": 3}')
    assert vectors(exported(static, tmp_path / "prepared")).shape == (len(TEXTS), 3)


def test_other_weights_in_one_folder_are_another_model(static):
    before = load_model(str(static))
    save_file({"embeddings": np.ones((30522, 8), np.float32)}, static / "model.safetensors")
    after = load_model(str(static))
    assert before.fingerprint != after.fingerprint
    assert not np.allclose(vectors(before), vectors(after))
    assert not vectors(after, [""]).any()


@pytest.mark.parametrize("file", ["token_vectors.npy", "manifest.json"])
def test_a_damaged_prepared_model_is_made_again(static, file):
    damaged = prepared.prepare(str(static)).folder / file
    intact = damaged.read_bytes()
    damaged.write_bytes(intact[:-8] + b"\xff" * 8)
    assert (prepared.prepare(str(static)).folder / file).read_bytes() == intact


def test_what_is_no_model_is_refused(static, tmp_path):
    with pytest.raises(InputError, match="neither a folder nor a hub name"):
        load_model(str(tmp_path / "missing"))
    with pytest.raises(InputError, match="holds no model weights"):
        load_model(str(tmp_path))
    (static / "model.safetensors").write_text("cut short")
    with pytest.raises(InputError, match="Cannot load the model"):
        load_model(str(static))


def test_without_a_network_the_error_says_how_to_give_a_folder(tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("NEARDUP_CACHE", str(tmp_path))
        with pytest.raises(InputError, match="--model FOLDER") as caught:
            load_model("acme/absent")
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("file", ["config.json", "modules.json"])
def test_a_model_with_code_of_its_own_is_refused(small, tmp_path, file):
    folder = shutil.copytree(small, tmp_path / "model")
    if file == "config.json":
        edit(folder / file, auto_map={"AutoModel": "modeling.OwnModel"})
    else:
        (folder / file).write_text(json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Transformer"}]))
    with pytest.raises(InputError, match="needs code of its own"):
        load_model(str(folder))


def test_a_model_that_lacks_weights_is_refused(small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "model")
    edit(folder / "config.json", num_hidden_layers=2)
    with pytest.raises(ValueError, match="lack some of its weights"):
        exported(folder, tmp_path / "prepared")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "full_name"), [("small", "sentence-transformers/small"), ("bert-base-uncased", "bert-base-uncased")]
)
def test_a_bare_name_is_found_in_sentence_transformers_home(small, tmp_path, monkeypatch, name, full_name):
    revision, repository = "0" * 40, tmp_path / f"home/models--{full_name.replace('/', '--')}"
    snapshot = shutil.copytree(small, repository / "snapshots" / revision)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(revision)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path / "elsewhere"))
    assert source.find(name) is None
    asked = []
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda url, **_: asked.append(url))
    export._check_hub(name)
    assert urlsplit(asked[0]).path.startswith(f"/{full_name}/")

    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path / "home"))
    assert (source.find(name), source.canonical_name(name)) == (snapshot, full_name)
    (tmp_path / "prepared").mkdir()
    export.export(name, tmp_path / "prepared")
    assert prepared.verified_facts(tmp_path / "prepared").runtime == "onnx"
