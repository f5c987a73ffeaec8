"""The made-up jobs that `synth` can write: a small transformer, trained or served."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from opprof.etl.writer.work import (
    MICROSECOND,
    AllReduce,
    Copy,
    ExecuteGraph,
    Job,
    Kernel,
    Shape,
    Signal,
    StepPoint,
    Wait,
    Work,
)

_COMPUTE, _COPY, _COMMUNICATION, _CALLER = 2, 5, 8, 1
_CUBE, _VECTOR, _MIX = "AI_CORE", "AI_VECTOR_CORE", "MIX_AIC"
_LAYERS, _HIDDEN, _WIDE, _VOCABULARY = 2, 1024, 2816, 32000
_TRAINED_TOKENS, _SERVED_TOKENS = 4096, 32
_WEIGHTS_PER_LAYER = _HIDDEN * (3 * _HIDDEN + 2 * _WIDE)
_LINK_BYTES_PER_NS = 56
_MODEL_START, _MODEL_END, _FORWARD_START, _BACKWARD_END, _ITERATION_END = range(5)
_REDUCE_START, _REDUCE_END = 10000, 10001


def training(ranks: int) -> Job:
    """Eager and data-parallel."""
    return Job("train_step", [*_token_copy(_TRAINED_TOKENS), *_training_step(ranks)])


def graph(ranks: int) -> Job:
    """The same training step, compiled into a static graph that logs step points."""
    compiled: list[Work] = [_point(_MODEL_START), _point(_FORWARD_START)]
    for index, work in enumerate(_fused(_training_step(ranks))):
        if isinstance(work, AllReduce):
            compiled += [_point(_REDUCE_START, work.stream), work, _point(_REDUCE_END, work.stream)]
        elif isinstance(work, Kernel):
            compiled.append(replace(work, name=f"{work.op_type}_{index}"))
            if work.op_type == "EmbeddingDenseGrad":
                compiled.append(_point(_BACKWARD_END))
        else:
            compiled.append(work)
    compiled += [_point(_ITERATION_END), _point(_MODEL_END)]
    step = [_copy(8 * _TRAINED_TOKENS, _CALLER), ExecuteGraph(stream=_CALLER)]
    return Job("train_step", [*step, *(replace(work, is_replayed=True) for work in compiled)])


def inference(ranks: int) -> Job:
    """Eager and tensor-parallel. A step decodes one token for each request of a batch."""
    x, logits = (_SERVED_TOKENS, _HIDDEN), (_SERVED_TOKENS, _VOCABULARY)
    step: list[Work] = [*_token_copy(_SERVED_TOKENS), _kernel("GatherV2", _VECTOR, 12, x, x)]
    for number in range(_LAYERS):
        for kernel in _layer(number, _SERVED_TOKENS, "IncreFlashAttention"):
            if kernel.op_type == "Add" and ranks > 1:
                step.append(_all_reduce(_SERVED_TOKENS * _HIDDEN, ranks, _COMPUTE))
            step.append(replace(kernel, duration_ns=kernel.duration_ns // 2))
    step += [
        _kernel("MatMulV2", _CUBE, 95, logits, x, (_HIDDEN, _VOCABULARY)),
        _kernel("Multinomial", "AI_CPU", 70, (_SERVED_TOKENS,), logits),
        replace(_copy(8 * _SERVED_TOKENS, _COMPUTE), direction="device to host"),
    ]
    return Job("decode_step", step, mean_pause_ns=300 * MICROSECOND)


JOBS: dict[str, Callable[[int], Job]] = {
    "training": training,
    "graph": graph,
    "inference": inference,
}


def _training_step(ranks: int) -> list[Work]:
    """Each layer's gradients are reduced while the next layer's are computed."""
    x, weights = (_TRAINED_TOKENS, _HIDDEN), (_LAYERS * _WEIGHTS_PER_LAYER,)
    layers = [_layer(number, _TRAINED_TOKENS, "FlashAttentionScore") for number in range(_LAYERS)]
    step: list[Work] = [_kernel("Index", "AI_CPU", 85, x, x, (_TRAINED_TOKENS,)), *chain(*layers)]
    for layer in reversed(layers):
        step += (replace(_gradient(k), place=k.place, is_backward=True) for k in reversed(layer))
        if ranks > 1:
            step += _order(_COMPUTE, _COMMUNICATION)
            step.append(_all_reduce(_WEIGHTS_PER_LAYER, ranks, _COMMUNICATION))
    embedding = _kernel("EmbeddingDenseGrad", _VECTOR, 60, (_VOCABULARY, _HIDDEN), x)
    step.append(replace(embedding, is_backward=True))
    if ranks > 1:
        step += _order(_COMMUNICATION, _COMPUTE)
    return [*step, _kernel("ApplyAdamW", _VECTOR, 180, weights, *[weights] * 4, (), ())]


def _layer(number: int, tokens: int, attention: str) -> list[Kernel]:
    x, y = (tokens, _HIDDEN), (tokens, _WIDE)
    norm, add = (
        _kernel("RmsNorm", _VECTOR, 34, x, x, (_HIDDEN,)),
        _kernel("Add", _VECTOR, 26, x, x, x),
    )
    kernels = [
        norm,
        _kernel("MatMulV2", _CUBE, 120, (tokens, 3 * _HIDDEN), x, (_HIDDEN, 3 * _HIDDEN)),
        _kernel(attention, _MIX, 290, x, x, x, x, (2048, 2048), ()),
        add,
        norm,
        _kernel("MatMulV2", _CUBE, 110, y, x, (_HIDDEN, _WIDE)),
        _kernel("Gelu", _VECTOR, 48, y, y),
        _kernel("MatMulV2", _CUBE, 105, x, y, (_WIDE, _HIDDEN)),
        add,
    ]
    return [replace(kernel, place=(number, n)) for n, kernel in enumerate(kernels)]


def _gradient(forward: Kernel) -> Kernel:
    if forward.op_type == "Add":
        return forward
    first, *others = forward.inputs
    if forward.op_type == "MatMulV2":
        return replace(forward, inputs=(forward.output, others[0][::-1]), output=first)
    microseconds = forward.duration_ns * 3 // 2 // MICROSECOND
    inputs = (forward.output, *forward.inputs)
    return _kernel(f"{forward.op_type}Grad", forward.core, microseconds, first, *inputs)


def _fused(step: list[Work]) -> list[Work]:
    """Fold each activation into the product before it."""
    fused: list[Work] = []
    for work in step:
        if isinstance(work, Kernel) and work.op_type == "Gelu":
            product = fused.pop()
            assert isinstance(product, Kernel)
            originals = (f"{product.op_type}_{len(fused)}_unfused", f"Gelu_{len(fused)}_unfused")
            duration_ns = product.duration_ns + work.duration_ns // 4
            work = replace(product, duration_ns=duration_ns, fused_from=originals)
        fused.append(work)
    return fused


def _kernel(op_type: str, core: str, microseconds: int, output: Shape, *inputs: Shape) -> Kernel:
    return Kernel(
        stream=_COMPUTE,
        duration_ns=microseconds * MICROSECOND,
        name=f"aclnn{op_type}_{op_type}",
        op_type=op_type,
        core=core,
        inputs=inputs,
        output=output,
    )


def _all_reduce(element_count: int, ranks: int, stream: int) -> AllReduce:
    moved_bytes = 2 * (2 * element_count) * (ranks - 1) // ranks
    duration_ns = 15 * MICROSECOND + moved_bytes // _LINK_BYTES_PER_NS
    return AllReduce(stream=stream, duration_ns=duration_ns, element_count=element_count)


def _copy(size_bytes: int, stream: int) -> Copy:
    return Copy(
        stream=stream, duration_ns=5 * MICROSECOND + size_bytes // 20, size_bytes=size_bytes
    )


def _token_copy(tokens: int) -> list[Work]:
    return [_copy(8 * tokens, _COPY), *_order(_COPY, _COMPUTE)]


def _order(first_stream: int, second_stream: int) -> list[Work]:
    return [Signal(stream=first_stream), Wait(stream=second_stream)]


def _point(point_id: int, stream: int = _COMPUTE) -> StepPoint:
    return StepPoint(stream=stream, point_id=point_id)
