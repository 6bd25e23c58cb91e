import hypothesis
import pytest

import cisoid as cs

# Every run draws the same cases. Fewer are drawn where there is a GPU, which compiles a kernel for
# nearly each.
hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40 if len(cs.available_devices()) == 1 else 5,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(params=cs.available_devices(), ids=str)
def device(request, monkeypatch):
    """Each device in turn, which is also made the default."""
    monkeypatch.setenv("CISOID_DEVICE", str(request.param))
    return request.param


@pytest.fixture
def gpu(monkeypatch):
    """The first GPU, which is also made the default."""
    if len(cs.available_devices()) == 1:
        pytest.skip("there is no GPU")
    monkeypatch.setenv("CISOID_DEVICE", "cuda:0")
    return cs.Device("cuda:0")
