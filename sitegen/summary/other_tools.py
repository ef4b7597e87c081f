"""Where another tool generated faster than the site's first, as a server does with speculation."""

from collections import defaultdict
from collections.abc import Sequence

from sitegen.export.wording import reading_speed
from sitegen.identity.models import family
from sitegen.summary.bests import Best, ModelOnMachine

_FASTER_FROM = 1.1


def faster_elsewhere(parts: Sequence[Sequence[Best]]) -> dict[ModelOnMachine, str]:
    """Return words such as `13.5 t/s with llama-benchy (mtp)` for the lines of the first part.

    Only speeds of one user count. A model whose quant the other tool does not name matches the only quant there is.
    """
    first, *others = parts
    elsewhere = [best for bests in others for best in bests if best.kind == "tg" and best.result.test.concurrency == 1]
    if not elsewhere:
        return {}
    own = {best.line: best for best in reversed(first) if best.kind == "tg"}  # each line's shallowest
    families = defaultdict(list)
    for line, best in own.items():
        families[line._replace(model=family(best.result.model).casefold())].append(line)
    words = {}
    for best in sorted(elsewhere, key=lambda best: best.result.tps):
        result = best.result
        kin = [] if result.model.quant else families[best.line._replace(model=best.line.model.casefold())]
        line = kin[0] if len(kin) == 1 else best.line
        if line in own and result.tps > _FASTER_FROM * own[line].result.tps:
            label = result.backend.variant or result.backend.name
            words[line] = f"{reading_speed(result.tps)} t/s with {result.origin.tool}" + (
                f" ({label})" if label else ""
            )
    return words
