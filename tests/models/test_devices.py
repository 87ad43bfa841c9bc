"""What can be checked of training on a GPU without having one."""

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from draftbot import DraftbotError
from draftbot.datasets.selection import Filters
from draftbot.models.picks.inputs import History
from draftbot.models.picks.settings import Arch
from draftbot.models.picks.training import loop
from draftbot.models.picks.training.batches import losses, make_batch, predict
from draftbot.models.picks.training.preparation import prepare
from draftbot.models.picks.training.validation import best_temperature
from draftbot.models.training import process_group
from draftbot.models.training.checkpoint import Checkpoint
from draftbot.sets.logs import read_drafts
from tests.invented import draft_rows, write_csv

CPU, META = torch.device("cpu"), torch.device("meta")


@pytest.fixture(scope="module")
def drafts(tmp_path_factory, card_file):
    log = write_csv(tmp_path_factory.mktemp("logs") / "picks.csv", draft_rows(10))
    return read_drafts([log], Filters(), [card_file])


class Watch(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.types, self.mixed = set(), set()

    def __torch_dispatch__(self, operation, _, arguments=(), keywords=None):
        result = operation(*arguments, **keywords or {})
        given = [t for t in tree_leaves((arguments, keywords)) if torch.is_tensor(t) and t.ndim]
        self.types |= {t.dtype for t in (*given, *tree_leaves(result)) if torch.is_tensor(t)}
        if len({tensor.device for tensor in given}) > 1:
            self.mixed.add(str(operation))
        return result


@pytest.mark.parametrize("arch", Arch)
def test_a_step_keeps_every_tensor_on_its_device(drafts, arch):
    prepared = prepare(drafts, arch, None)
    network, (source,) = prepared.network.to(META), prepared.sets
    history = [History.ORDERED] * len(source.training)
    batch = make_batch(source, source.training, history, source.as_saved, META)
    with Watch() as watch:
        losses(predict(network, batch), batch)[0].backward()
    assert watch.mixed == set()
    # Several processes need a gradient for every parameter, too.
    assert all(parameter.grad.device == META for parameter in network.parameters())


@pytest.mark.parametrize("arch", Arch)
def test_a_run_needs_nothing_that_apples_gpu_lacks(drafts, arch, tmp_path, monkeypatch):
    for check in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(torch.nn.utils.clip_grad, check, lambda *_: False)
    monkeypatch.setattr(loop, "_has_fast_bfloat16", lambda _: False)
    prepared = prepare(drafts, arch, None)
    schedule = loop.Schedule(4, 2, 1e-3, 0.1, 0.1, unseen_share=0.8, seed=0)
    trainer = loop.Trainer(
        prepared.network, prepared.sets, schedule, CPU, process_group.ProcessGroup(CPU)
    )
    with Watch() as watch:
        network, _ = trainer.fit(Checkpoint(tmp_path / "model", "key"))
        best_temperature(network, prepared.sets, unseen=True)
    assert torch.float32 in watch.types
    assert torch.float64 not in watch.types


def test_several_processes_on_a_mac_train_on_its_processor(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert loop.choose_device(None) == CPU


def test_a_device_that_cannot_compute_is_refused():
    with pytest.raises(DraftbotError, match='cannot train on "meta"'):
        loop.choose_device("meta")


@pytest.mark.parametrize(
    ("has_nccl", "gpus", "backend"), [(True, 2, "nccl"), (True, 1, "gloo"), (False, 2, "gloo")]
)
def test_two_processes_use_nccl_only_where_it_works(monkeypatch, has_nccl, gpus, backend):
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: has_nccl)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    assert process_group._backend_for(torch.device("cuda")) == backend
