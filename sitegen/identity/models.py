"""What a model's name and its model cell say about it."""

import re

from sitegen.records import Model

# Architectures in which every token reads every weight. Those that also come as mixtures of experts are left out,
# except llama, where the size label or the parameter count gives a mixture away.
_DENSE = frozenset(
    {"llama", "qwen", "qwen2", "qwen3", "qwen2vl", "qwen3vl", "qwen35", "gemma", "gemma2", "gemma3", "phi2", "phi3"}
    | {"gpt2", "gptneox", "falcon", "mpt", "bloom", "starcoder", "starcoder2", "stablelm", "command-r", "cohere2"}
    | {"olmo", "olmo2", "internlm2", "exaone", "exaone4", "chatglm", "glm4", "smollm3", "seed_oss", "mistral3"}
)
_CELL = re.compile(r"(\S+) (\d+(?:\.\d+)?)([BM]) ")


def is_known_dense(model: Model) -> bool:
    match = _CELL.match(f"{model.type} ")
    if not match or match[1].lower() not in _DENSE or not model.params_b:
        return False
    is_mixture = re.search(r"(?i)moe|mixtral|\dx\d|[-_.]a\d+(?:\.\d)?b\b", model.name or "")
    return not is_mixture and model.params_b < 1.5 * float(match[2]) / (1 if match[3] == "B" else 1000)


def family(model: Model) -> str:
    """The name without its quant, which is what quants of one model share."""
    name = model.name or ""
    stem = (model.quant or "").partition("_")[0]
    if not stem:
        return name
    quant = rf"[-_. ](?:UD-|mostly |all )?{re.escape(stem)}(?:_\w+)?(?: - [\w. ]+| MoE)?(?![A-Za-z0-9])"
    return re.sub(quant, "", name, flags=re.IGNORECASE) or name
