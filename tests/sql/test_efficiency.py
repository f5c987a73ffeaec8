"""FLOPs, bytes and the roofline. The chip does 20 cores * 1,800 MHz * 8,192 = 294.912 TFLOP/s."""

import pytest

from tests.core_rows import US, core_rows
from tests.scenarios import with_scenario

M, K, N = 64, 128, 32
PRODUCT = 2 * M * K * N
HEADS = 2 * 2 * (4 * 8 * 256 * 64) * 256
"""Two products of 4 sequences of 256 tokens, with 8 heads of 64."""
SOFTMAX = "4,8,256,8"
MASKED = "FLOAT16;FLOAT16;FLOAT16;BOOL;FLOAT"
TILES = "NC1HWC0;FRACTAL_Z;NC1HWC0"
IMAGES = 2 * (2 * 10 * 10) * (32 * 16 * 3 * 3)

KERNELS = {
    "plain": ("MatMulV2", "64,128;128,32", "64,32", {}, PRODUCT),
    "both transposed": ("MatMulV3", "128,64;32,128", "64,32", {}, PRODUCT),
    "with a bias": ("MatMul", "64,128;32,128;32", "64,32", {}, PRODUCT),
    "tiled": ("MatMulV2", "8,4,16,16;2,8,16,16", "2,4,16,16", {"formats": "FRACTAL_NZ"}, PRODUCT),
    "batched": ("BatchMatMulV2", "5,64,128;5,128,32", "5,64,32", {}, 5 * PRODUCT),
    "broadcast": ("BatchMatMulV2", "64,128;5,128,32", "5,64,32", {}, 5 * PRODUCT),
    "quantised": ("QuantBatchMatmulV3", "64,128;128,32;32", "64,32", {"types": "INT8"}, PRODUCT),
    "grouped": ("GroupedMatmul", "64,128;8,128,32", "64,32", {}, PRODUCT),
    "grouped gradient": ("GroupedMatmul", "128,64;64,32", "8,128,32", {}, PRODUCT),
    "gated": ("GroupedMatmulSwigluQuant", "64,128;8,128,32", "64,16", {}, PRODUCT),
    "gathered": ("AllGatherMatmul", "16,128;128,32", "64,32", {}, PRODUCT),
    "scattered": ("MatmulReduceScatter", "64,128;128,32", "16,32", {}, PRODUCT),
    "BNSD": ("FlashAttentionScore", "4,8,256,64;4,2,256,64;4,2,256,64", SOFTMAX, {}, HEADS),
    "BSND": ("FlashAttentionScore", "4,256,8,64;4,256,2,64;4,256,2,64", SOFTMAX, {}, HEADS),
    "BSH": ("FlashAttentionScore", "4,256,512;4,512,512;4,512,512", SOFTMAX, {}, 2 * HEADS),
    "causal SBH": (
        "FlashAttentionScore",
        "256,4,512;256,4,128;256,4,128;2048,2048",
        SOFTMAX,
        {"types": MASKED},
        HEADS / 2,
    ),
    "attention's gradient": (
        "FlashAttentionScoreGrad",
        f"4,256,512;4,256,512;4,256,512;4,256,512;{SOFTMAX}",
        "4,256,512",
        {},
        HEADS * 2.5,
    ),
    "convolution": ("Conv2D", "2,16,12,12;32,16,3,3", "2,32,10,10", {"formats": "NCHW"}, IMAGES),
    "filter's gradient": (
        "Conv2DBackpropFilter",
        "2,2,12,12,8;4;2,4,10,10,8",
        "18,2,16,8",
        {"formats": "NC1HWC0;ND;NC1HWC0;FRACTAL_Z"},
        IMAGES,
    ),
    "permuted": ("TransposeBatchMatMul", "5,64,128;5,128,32", "64,1,160", {}, 5 * PRODUCT),
    "up to 16 channels": (
        "Conv2D",
        "2,1,12,12,16;9,2,16,16",
        "2,2,10,10,16",
        {"formats": TILES},
        None,
    ),
    "depthwise": ("Conv2D", "2,2,12,12,16;18,1,16,16", "2,2,10,10,16", {"formats": TILES}, None),
    "up to 16 rows": (
        "MatMul",
        "8,1,16,16;2,8,16,16",
        "2,1,16,16",
        {"formats": "FRACTAL_NZ"},
        None,
    ),
    "any other mask": (
        "FlashAttentionScore",
        "4,256,512;4,256,512;4,256,512;256,256",
        SOFTMAX,
        {"types": MASKED},
        None,
    ),
    "packed sequences": ("FlashAttentionScore", "900,8,64;900,8,64;900,8,64", "900,8,8", {}, None),
    "paged": ("PagedAttention", "8,8,64;90,128,8,64;90,128,8,64;8,16", "8,8,64", {}, None),
    "unknown length": ("MatMulV2", "-1,128;128,32", "-1,32", {}, None),
    "no output": ("MatMulV2", "64,128;128,32", "", {}, None),
    "someone's own": ("MatmulCustom", "64,128;128,32", "64,32", {}, None),
    "more rows than tokens": ("GroupedMatmul", "65536,8192;8,8192,8192", "65536,8192", {}, None),
}


@core_rows
def one_of_each(capture):
    device = capture.device(chip="910B", rated_mhz=1800)
    for name, (op, inputs, outputs, options, _) in KERNELS.items():
        device.shaped(op, inputs, outputs, op_name=name, **options)


@with_scenario(one_of_each)
def test_flops_follow_from_shapes_or_are_unknown(profile):
    found = dict(profile.rows("SELECT name, flops FROM kernel_efficiency"))

    assert found == {name: flops for name, (*_, flops) in KERNELS.items()}


@core_rows
def a_step(capture):
    """The product would take 100 µs at the peak. It takes 200, and the step 1,000."""
    device = capture.device(chip="910B", rated_mhz=1800)
    device.shaped("MatMul", "3600,4096;4096,1000", "3600,1000", 200)
    device.shaped("GatherV2", "32000,1024;8", "8,1024", 100)
    device.now += 600
    device.shaped("Add", "1000,1000;1000,1000", "1000,1000", 100)


@with_scenario(a_step)
def test_rates_and_shares_of_the_peak(profile):
    rows = profile.rows("""
        SELECT tflop_per_s, peak_compute_ratio, gb_per_s, above_roofline_ns
        FROM kernel_efficiency ORDER BY start_ns
    """)

    assert rows[0][:2] == pytest.approx((147.456, 0.5))
    assert rows[0][3] == 100 * US
    # A lookup reads only a few rows of its table.
    assert rows[1] == (None, None, None, None)
    # 6 MB take 3.0 µs at 1.8 TiB/s.
    assert rows[2] == (None, None, 60, pytest.approx(96_968, abs=1))


@with_scenario(a_step)
def test_mfu_of_an_op_a_module_and_a_step_with_the_share_that_is_covered(profile):
    def of(view):
        return profile.rows(f"SELECT mfu_ratio, covered_ratio FROM {view} WHERE flops > 0")[0]

    assert of("op_efficiency") == pytest.approx((100 / 200, 1))
    assert of("module_efficiency") == pytest.approx((100 / 400, 0.5))
    assert of("step_efficiency") == pytest.approx((100 / 1000, 0.5))


@core_rows
def noted(device):
    device.capture.marker("123456-npu_fusion_attention", 900, 950, domain="mfu_flops", thread_id=0)
    device.kernel("Transpose", 500, "AI_VECTOR_CORE", launched=910)
    device.shaped("MatMul", "64,128;128,32", "64,32", launched=920)
    device.shaped("MatMul", "64,128;128,32", "64,32", launched=960)


@with_scenario(noted)
def test_recorded_flops_come_first_and_count_once(profile):
    assert profile.rows(
        "SELECT flops, flops_source, peak_compute_ratio FROM kernel_efficiency ORDER BY start_ns"
    ) == [(None, None, None), (123456, "recorded", None), (PRODUCT, "shapes", None)]
