"""cisoid.dask with a worker process on a card."""

import numpy as np
import pytest
import scipy.signal
from support import assert_matches, noise

import cisoid as cs

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")
csd = pytest.importorskip("cisoid.dask")


def test_a_worker_computes_on_the_card_that_its_environment_names():
    cards = [str(device) for device in cs.available_devices() if device.type == "cuda"]
    if not cards:
        pytest.skip("needs a GPU")
    x, taps = noise((2, 300_000)), noise(101, seed=1)
    sos = scipy.signal.butter(4, 0.2, output="sos")
    chunks = da.from_array(x, (2, 100_000))
    lazy = csd.resample_poly(csd.sosfilt(sos, csd.convolve(chunks, taps[None])), 2, 3, axis=1)
    filtered = scipy.signal.sosfilt(sos, scipy.signal.convolve(x, taps[None]))

    options = {"nthreads": 1, "env": {"CISOID_DEVICE": cards[0]}, "host": "127.0.0.1"}
    cluster = distributed.SpecCluster(
        {"card": {"cls": distributed.Nanny, "options": options}},
        {
            "cls": distributed.Scheduler,
            "options": {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"},
        },
    )
    with cluster, distributed.Client(cluster) as client:
        result = lazy.compute()
        [used] = client.run(lambda card: cs.device_info(card).peak_bytes, cards[0]).values()

    assert isinstance(result, np.ndarray)
    assert_matches(result, scipy.signal.resample_poly(filtered, 2, 3, axis=1), 10)
    assert used >= x.nbytes // 3
