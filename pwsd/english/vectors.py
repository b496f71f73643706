"""The network's arithmetic for one word, as whole-vector operations: Numba would widen each lane to 64 bits."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from pwsd.english.tags import Tag
from pwsd.kernels.jit import intrinsic

WORDS_BEFORE, WORDS_AFTER = 3, 2
WINDOW = WORDS_BEFORE + 1 + WORDS_AFTER
LANES, TAG_LANES = 64, len(Tag)
OUTPUTS = 4
STARTS_PHRASE, FOLLOWS_ARTICLE, IS_HEAD, GOES_ON = range(OUTPUTS)
LOGIT_SCALE = 8  # Outputs are log-odds in eighths.
OUTPUT_SHIFT = 12

_LONG = ir.IntType(64)


@intrinsic
def read_window(
    typing_context: Any, rows: Any, place: Any, weights: Any, output_weights: Any, biases: Any, logits: Any, word: Any
) -> Any:
    """Sum the weights of the window that starts at `rows[place]`, fill `logits[word]` and return the best tag."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows, weights, output_weights, biases, logits = (
            context.make_array(signature.args[n])(context, builder, arguments[n]).data for n in (0, 2, 3, 4, 5)
        )
        place, word = arguments[1], arguments[6]
        total = _filled(16, LANES, 0)
        for offset in range(WINDOW):
            row = builder.zext(builder.load(builder.gep(rows, [builder.add(place, _LONG(offset))])), _LONG)
            index = builder.add(builder.mul(row, _LONG(WINDOW * LANES)), _LONG(offset * LANES))
            total = builder.add(total, builder.sext(_load(builder, weights, index, LANES), _vector(16, LANES)))
        outputs = _outputs(builder, total, output_weights, biases)
        builder.store(outputs, _address(builder, logits, builder.mul(word, _LONG(OUTPUTS)), OUTPUTS), align=1)
        return _best_tag(builder, total)

    return types.uint16(rows, types.int64, weights, output_weights, biases, logits, types.int64), generate


def _outputs(builder: Any, total: Any, output_weights: Any, biases: Any) -> Any:
    """Products are added in neighbouring pairs, which processors do in one step, and then all outputs together."""
    active, pairs = _clip(builder, total, ">", 0), _vector(32, LANES // 2)
    sums = []
    for output in range(OUTPUTS):
        weights = _load(builder, output_weights, _LONG(output * LANES), LANES)
        products = [
            builder.mul(*(builder.sext(_lanes(builder, v, v, range(odd, LANES, 2)), pairs) for v in (active, weights)))
            for odd in (0, 1)
        ]
        sums.append(_halved(builder, builder.add(*products)))
    while half := len(sums) // 2:
        sums = [_interleaved_sum(builder, sums[n], sums[n + half]) for n in range(half)]
    (outputs,) = sums
    while outputs.type.count > OUTPUTS:
        outputs = _halved(builder, outputs)
    outputs = builder.add(outputs, _load(builder, biases, _LONG(0), OUTPUTS))
    outputs = builder.ashr(outputs, _filled(32, OUTPUTS, OUTPUT_SHIFT))
    return builder.trunc(_clip(builder, _clip(builder, outputs, ">", -127), "<", 127), _vector(8, OUTPUTS))


def _halved(builder: Any, values: Any) -> Any:
    half = values.type.count // 2
    return builder.add(*(_lanes(builder, values, values, range(first, first + half)) for first in (0, half)))


def _interleaved_sum(builder: Any, first: Any, second: Any) -> Any:
    """Halve two vectors into one, whose lanes come from each in turn."""
    count = first.type.count
    return _halved(builder, _lanes(builder, first, second, (n // 2 + n % 2 * count for n in range(2 * count))))


def _best_tag(builder: Any, total: Any) -> Any:
    """With its number in the low bits, the greatest score names its own tag."""
    scores = builder.mul(_lanes(builder, total, total, range(TAG_LANES)), _filled(16, TAG_LANES, TAG_LANES))
    best = _reduce(builder, "smax", builder.add(scores, scores.type(list(range(TAG_LANES)))))
    return builder.and_(best, best.type(TAG_LANES - 1))


def _vector(bits: int, lanes: int) -> Any:
    return ir.VectorType(ir.IntType(bits), lanes)


def _filled(bits: int, lanes: int, value: int) -> Any:
    return _vector(bits, lanes)([value] * lanes)


def _address(builder: Any, data: Any, index: Any, lanes: int) -> Any:
    return builder.bitcast(builder.gep(data, [index]), ir.VectorType(data.type.pointee, lanes).as_pointer())


def _load(builder: Any, data: Any, index: Any, lanes: int) -> Any:
    return builder.load(_address(builder, data, index, lanes), align=1)


def _lanes(builder: Any, first: Any, second: Any, chosen: Iterable[int]) -> Any:
    numbers = list(chosen)
    return builder.shuffle_vector(first, second, _vector(32, len(numbers))(numbers))


def _clip(builder: Any, values: Any, side: str, limit: int) -> Any:
    limits = values.type([limit] * values.type.count)
    return builder.select(builder.icmp_signed(side, values, limits), values, limits)


def _reduce(builder: Any, operation: str, values: Any) -> Any:
    kind = values.type
    name = f"llvm.vector.reduce.{operation}.v{kind.count}i{kind.element.width}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind.element, [kind]), name)
    return builder.call(function, [values])
