"""The measuring functions, against shifts applied here and beside their peers."""

import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io.wavfile
import scipy.ndimage
from hypothesis import given
from hypothesis import strategies as st
from support import INEXACT, assert_matches, noise, views

import cisoid as cs

PAIRS = {
    "karman": ("PIVlab_Karman_01.png", "PIVlab_Karman_02.png"),
    "jet": ("Jet_0001A.tif", "Jet_0001B.tif"),
}


def data_file(name):
    path = Path(os.environ.get("CISOID_DATA", "absent"), name)
    if not path.exists():
        pytest.skip(f"needs {name} under $CISOID_DATA")
    return path


def particle_images(pair):
    image = pytest.importorskip("PIL.Image")
    return [np.asarray(image.open(data_file(f"piv/{name}")).convert("L")) for name in PAIRS[pair]]


def moved(x, shift):
    return np.fft.irfftn(
        scipy.ndimage.fourier_shift(np.fft.rfftn(x), shift, x.shape[-1]), x.shape, range(x.ndim)
    )


@pytest.mark.parametrize("weighting", ["auto", "plain", "phat"])
@pytest.mark.parametrize("name", ["voice", "voice-note", "gc"])
def test_estimate_delay_of_recordings(device, name, weighting):
    x = scipy.io.wavfile.read(data_file(f"audio/{name}.wav"))[1][: 1 << 16].astype(float)
    delays = np.array([0.3, -0.5, 41.77, -1200.25])
    excerpt = slice(24000, 32000)
    later = np.float32([moved(x, delay)[excerpt] for delay in delays])

    delay, confidence = cs.signal.estimate_delay(np.float32(x[excerpt]), later, weighting)

    assert abs(delay - delays).max() < 0.01
    assert confidence.min() > 0.5


@given(
    seed=st.integers(0, 99),
    blur=st.sampled_from([1, 3, 8]),
    shift=st.tuples(st.floats(-30, 30), st.floats(-30, 30)),
    shape=st.sampled_from([(96, 96), (130, 301)]),
)
def test_register_translation_of_smooth_crops(device, seed, blur, shift, shape):
    scene = scipy.ndimage.gaussian_filter(noise((200, 400), seed=seed), blur, mode="wrap")
    crop = tuple(slice(35, 35 + side) for side in shape)

    found = cs.signal.register_translation(scene[crop], 2 * moved(scene, shift)[crop] + 5)

    assert abs(found.shift - shift).max() < 0.02
    assert found.confidence > 0.5 or blur == 8  # A few blobs could match by chance.


@given(data=st.data())
def test_fourier_shift_is_scipys(device, data):
    x = data.draw(views([*INEXACT, "int16"], st.lists(st.integers(1, 7), min_size=1, max_size=3)))
    distance = st.floats(-4, 4)
    shift = data.draw(distance | st.tuples(*[distance] * x.ndim))
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    n = data.draw(st.sampled_from([-1, 2 * x.shape[axis] - 1]))
    assert_matches(
        cs.signal.fourier_shift(x, shift, n, axis),
        scipy.ndimage.fourier_shift(x, shift, n, axis),
        4,
    )


@pytest.mark.parametrize("shapes", [[(40, 33), (7, 6)], [(9, 12, 10), (3, 4, 5)]], ids=str)
@pytest.mark.parametrize("mode", [None, "constant", "edge", "reflect", "symmetric", "wrap"])
def test_match_template_is_scikit_images(device, shapes, mode):
    feature = pytest.importorskip("skimage.feature")
    image, template = noise(shapes[0]), noise(shapes[1], seed=1)
    options = {"pad_input": True, "mode": mode} if mode else {}
    if mode == "constant":
        options["constant_values"] = 2
    assert_matches(
        cs.signal.match_template(image, template, **options),
        feature.match_template(image, template, **options),
        100,
    )


def test_match_template_tries_a_bank_of_templates(device):
    image = cs.asarray(noise((30, 40), "float32"))
    bank = cs.stack([image[2:10, 5:13], image[20:28, 30:38]])
    match = cs.signal.match_template(image, bank, axes=(-2, -1))
    assert np.asarray(match).reshape(2, -1).argmax(1).tolist() == [2 * 33 + 5, 20 * 33 + 30]


def test_match_template_follows_its_inputs_from_call_to_call(device):
    for seed, (row, column) in enumerate([(2, 5), (20, 30), (11, 0)]):
        image = cs.asarray(noise((30, 40), "float32", seed=seed))
        cutting = image[row : row + 8, column : column + 8]
        for template in (cutting, cutting * 2):
            match = cs.signal.match_template(image, template)
            assert np.asarray(match).argmax() == row * 33 + column


@given(
    seed=st.integers(0, 99),
    wild=st.lists(st.sampled_from([1e5, -1e9, 1e20, np.nan, np.inf]), min_size=1, max_size=4),
    sparse=st.booleans(),
)
def test_match_template_keeps_each_pixel_to_its_own_patches(device, seed, wild, sparse):
    image = noise((90, 140), "float32", seed=seed)
    if sparse:
        image *= image > 2
    template = noise((7, 9), "float32", seed=seed + 1)
    places = tuple(np.random.default_rng(seed).integers(0, image.shape, (len(wild), 2)).T)
    spoilt, is_wild = image.copy(), np.zeros(image.shape, bool)
    spoilt[places], is_wild[places] = wild, True
    is_held = np.lib.stride_tricks.sliding_window_view(is_wild, template.shape).any((2, 3))

    change = cs.signal.match_template(spoilt, template) - cs.signal.match_template(image, template)

    assert abs(change[~is_held]).max() < 1e-4


def test_piv_gives_the_karman_pairs_known_vector(device):
    flow = cs.signal.piv(*particle_images("karman"))
    assert flow.y[8] == flow.x[8] == 128 + 15.5
    np.testing.assert_allclose([flow.down[8, 8], flow.right[8, 8]], [0.02, -1.86], atol=0.01)


@pytest.mark.parametrize("pair", PAIRS)
def test_piv_agrees_with_openpiv(device, pair):
    pyprocess = pytest.importorskip("openpiv.pyprocess")
    a, b = particle_images(pair)
    right, down, _ = pyprocess.extended_search_area_piv(
        a, b, 32, 16, sig2noise_method=None, normalized_correlation=True, use_vectorized=True
    )

    flow = cs.signal.piv(a, b, window=32, overlap=16)

    assert flow.valid.mean() > 0.8
    assert np.mean(np.hypot(flow.down - down, flow.right - right)[flow.valid] < 0.1) > 0.95


@pytest.mark.parametrize("threshold", [0.5, 1])
def test_piv_flags_what_the_median_test_does(device, threshold):
    a = scipy.ndimage.gaussian_filter(noise((90, 120)), 0.6)
    b = moved(a, (1.4, 0.6)) + 0.3 * noise(a.shape, seed=1)

    flow = cs.signal.piv(a, b, 16, outlier_threshold=threshold)

    def residual(field):
        padded = np.pad(field, 1, constant_values=np.nan)
        patches = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))
        around = np.delete(patches.reshape(*field.shape, 9), 4, -1)
        median = np.nanmedian(around, -1)
        return (field - median) / (np.nanmedian(abs(around - median[..., None]), -1) + 0.1)

    expected = np.hypot(residual(flow.down), residual(flow.right)) <= threshold
    assert 0 < expected.mean() < 1
    assert flow.peak_ratio.min() > 1.5  # Weaker peaks face further tests.
    np.testing.assert_array_equal(flow.valid, expected, strict=True)


def test_an_unknown_weighting_is_refused():
    with pytest.raises(ValueError, match="weighting.*phat"):
        cs.signal.estimate_delay([1, 2], [2, 1], "scot")
