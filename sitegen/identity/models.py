"""Which records are of the same model, and what a model's name and its model cell say about it."""

import re

from sitegen.records import Model

# Architectures in which every token reads every weight. Those that also come as mixtures of experts are left out,
# except llama, where the size label or the parameter count gives a mixture away.
_DENSE = frozenset(
    {"llama", "qwen", "qwen2", "qwen3", "qwen2vl", "qwen3vl", "qwen35", "gemma", "gemma2", "gemma3", "phi2", "phi3"}
    | {"gpt2", "gptneox", "falcon", "mpt", "bloom", "starcoder", "starcoder2", "stablelm", "command-r", "cohere2"}
    | {"olmo", "olmo2", "internlm2", "exaone", "exaone4", "chatglm", "glm4", "smollm3", "seed_oss", "mistral3"}
)
# Builds count tied embeddings differently, so one file can print somewhat different parameter counts.
_SAME_FILE_RATIO = 1.35
_LAST_DIGIT = 0.011
_BEFORE_FILE_TYPE = re.compile(r"^.{1,80}? (?=[A-Z]{0,3}(?:Q\d|F\d|FP\d))")
_CELL = re.compile(r"(\S+) (\d+(?:\.\d+)?)([BM]) ")


def is_same_model(one: Model, other: Model, *, is_exact: bool = False) -> bool:
    """Return whether two records are of one model.

    `is_exact` says that one build printed both on one backend, where one file always has one size.
    """
    if is_nameless(one) or is_nameless(other):
        return has_same_weights(one, other)
    sizes = _sizes_of_both(one, other)
    is_same_size = all(a == b if is_exact else max(a, b) / min(a, b) < _SAME_FILE_RATIO for a, b in sizes)
    is_same_quant = one.quant == other.quant or not (one.quant and other.quant)
    if plain_name(one) == plain_name(other):
        return is_same_size and is_same_quant
    return not (one.is_given or other.is_given) and _is_same_name(one, other) and has_same_weights(one, other)


def _sizes_of_both(one: Model, other: Model) -> list[tuple[float, float]]:
    """Return the pair of parameter counts and the pair of file sizes, each only if both models state it."""
    pairs = (one.params_b, other.params_b), (one.size_gib, other.size_gib)
    return [(first, second) for first, second in pairs if first and second]


def _is_same_name(one: Model, other: Model) -> bool:
    """Return whether two names differ only by case, or by a quant suffix that one of them lacks."""
    first, second = (one.name or "").casefold(), (other.name or "").casefold()
    return first in (second, family(other).casefold()) or second == family(one).casefold()


def has_same_weights(one: Model, other: Model) -> bool:
    """Return whether type, parameters and size agree. A size rounded here may be one digit off a table's."""
    slack = 0 if is_nameless(one) and is_nameless(other) else _LAST_DIGIT
    sizes = _sizes_of_both(one, other)
    is_same_type = one.type == other.type or (len(sizes) == 2 and _is_same_type(one.type or "", other.type or ""))
    return is_same_type and all(abs(a - b) <= slack * min(a, b, 1) for a, b in sizes)


def _is_same_type(one: str, other: str) -> bool:
    """Return whether two model cells name one architecture and quant.

    Builds differ in the size label, and in how fully they spell a quant. Sizes cannot tell Q4_0 from IQ4_NL.
    """
    first, second = (_BEFORE_FILE_TYPE.sub("", cell) for cell in (one, other))
    is_same_quant = f"{first}_".startswith(f"{second}_") or f"{second}_".startswith(f"{first}_")
    return is_same_quant and architecture(one) == architecture(other)


def architecture(cell: str | None) -> str:
    return (cell or "").partition(" ")[0].lower()


def is_nameless(model: Model) -> bool:
    """Return whether the model has no name but its model cell."""
    return model.type is not None and plain_name(model) == model.type


def plain_name(model: Model) -> str:
    """Return the name without what `with_size` added."""
    return (model.name or "").removesuffix(f" ({_size(model)})")


def with_size(model: Model) -> str:
    """Return a name that tells apart two models of one name, such as `heron (Q4_0, 6.74 B, 3.56 GiB)`."""
    return f"{plain_name(model)} ({_size(model)})"


def _size(model: Model) -> str:
    is_cell = model.type and (model.name or "").startswith(model.type)
    parts = [] if is_cell or not model.quant else [model.quant]
    if model.params_b:
        parts.append(f"{model.params_b:.2f} B" if model.params_b >= 1 else f"{model.params_b * 1000:.2f} M")
    if model.size_gib:
        parts.append(f"{model.size_gib:.2f} GiB" if model.size_gib >= 1 else f"{model.size_gib * 1024:.2f} MiB")
    return ", ".join(parts)


def is_known_dense(model: Model) -> bool:
    match = _CELL.match(f"{model.type} ")
    if not match or match[1].lower() not in _DENSE or not model.params_b:
        return False
    is_mixture = re.search(r"(?i)moe|mixtral|\dx\d|[-_.]a\d+(?:\.\d)?b\b", model.name or "")
    labelled_params_b = float(match[2]) if match[3] == "B" else float(match[2]) / 1000
    return not is_mixture and model.params_b < 1.5 * labelled_params_b


def family(model: Model) -> str:
    """Return the name without its quant, which is what quants of one model share."""
    name = model.name or ""
    stem = (model.quant or "").partition("_")[0]
    if not stem:
        return name
    quant = rf"[-_. ](?:UD-|mostly |all )?{re.escape(stem)}(?:_\w+)?(?: - [\w. ]+| MoE)?(?![A-Za-z0-9])"
    return re.sub(quant, "", name, flags=re.IGNORECASE) or name
