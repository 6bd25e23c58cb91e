"""SciPy's own functions on Arrays. It reads SCIPY_ARRAY_API once, so they get a new process."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import assert_matches, noise

import cisoid as cs

CALLS = """
    special.logsumexp(x); special.logsumexp(x, axis=1, b=abs(x)); stats.zscore(x, axis=1);
    special.softmax(x, axis=0); special.log_softmax(x); special.erf(x); stats.skew(x);
    stats.kurtosis(x); stats.gmean(abs(x)); stats.sem(x); stats.variation(x); stats.moment(x, 3);
    stats.entropy(abs(x)); stats.circmean(x); stats.describe(x).variance;
    stats.ttest_ind(x, x * x).pvalue; stats.pearsonr(x[0], x[1]).statistic; stats.rankdata(x);
    integrate.trapezoid(x); integrate.cumulative_trapezoid(x);
    cluster.vq.whiten(x); fft.rfft(x); fft.dct(x); signal.fftconvolve(x, x); signal.hilbert(x);
    signal.resample(x[0], 5); ndimage.gaussian_filter(x, 1)"""


def check_every_call():
    import scipy.cluster.vq

    modules = "cluster fft integrate ndimage signal special stats".split()
    scope = {name: getattr(scipy, name) for name in modules}
    x = noise((4, 9))
    for call in map(str.strip, CALLS.split(";")):
        print(call, flush=True)
        got = eval(call, scope | {"x": cs.array(x)})
        assert (type(got), got.device) == (cs.Array, cs.default_device())
        assert_matches(got, np.asarray(eval(call, scope | {"x": x})), scale=10)


def test_scipy_takes_an_array_and_gives_one(device):
    pytest.importorskip("scipy", "1.17")
    paths = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    environment = os.environ | {"SCIPY_ARRAY_API": "1", "PYTHONPATH": paths}
    command = [sys.executable, __file__]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, (done.stdout.splitlines()[-1:], done.stderr)


if __name__ == "__main__":
    check_every_call()
