import pytest

import cisoid as cs


@pytest.fixture(params=cs.available_devices(), ids=str)
def device(request, monkeypatch):
    """Each device in turn, which is also made the default."""
    monkeypatch.setenv("CISOID_DEVICE", str(request.param))
    return request.param
