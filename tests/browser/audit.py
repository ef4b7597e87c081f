"""Works out a page's comparing sentences again with pandas, from `sitegen.load`. It shares no code with the site."""

import math
import re
from collections import defaultdict
from urllib.parse import parse_qsl

import pandas as pd

RATIO, SPEED = r"([\d.,]+)×", r"([\d.,]+)"
USUAL = {"pp": "pp512", "tg": "tg128"}
# What a Markdown table means by leaving a column out, in the builds of the inputs.
DEFAULTS = {"n_batch": 2048, "n_ubatch": 512, "type_k": "f16", "type_v": "f16", "flash_attn": 0, "use_mmap": 1}
DEFAULTS |= {"split_mode": "layer", "tensor_split": "0.00", "main_gpu": 0, "devices": "auto", "use_direct_io": 0}
SENTENCES = """(all) => all.map((p) => ({
    text: p.querySelector(".sentence").textContent, kind: p.dataset.kind, href: p.querySelector("a").hash,
    names: [...p.querySelectorAll("strong")].map((strong) => strong.textContent),
}))"""


def count_gpus(row):
    tag = re.search(r"__(single|dual)\b", row.file)
    if tag or row.backend == "CPU":
        return 2 if tag and tag[1] == "dual" else 1
    settings = row.settings
    if settings.get("split_mode") == "none" or settings.get("n_gpu_layers") == 0:
        return 1
    if shares := [share for share in str(settings.get("tensor_split", "0")).split("/") if float(share)]:
        return len(shares)
    if settings.get("devices", "auto") != "auto":
        return settings["devices"].count("/") + 1
    return max(1, sum(not re.search("Ryzen|Processor", name) for name in row.devices or ()))


def full_settings(row):
    settings = (DEFAULTS if row.format == "markdown" else {}) | row.settings
    return {key: -1 if key == "n_gpu_layers" and value in (99, 999) else value for key, value in settings.items()}


def prepare(results):
    """Return the sound results of the first tool, with what pairs are made by."""
    tool = "llama-bench" if (results.tool == "llama-bench").any() else results.tool.mode()[0]
    frame = results[(results.tool == tool) & (results.tps > 0) & ~results.warnings.map(bool)]
    frame = frame[frame.concurrency == frame.concurrency.min()].copy()
    for label in ("machine", "experiment", "campaign", "variant", "backend", "build_commit"):
        frame[label] = frame[label].fillna("")
    frame["gpus"] = frame.apply(count_gpus, axis=1)
    frame["printed"], frame["settings"] = frame.settings, frame.apply(full_settings, axis=1)
    frame["kind"] = frame.test.str.replace(r"\d", "", regex=True)
    frame["build"] = frame.build_commit.str[:7]
    frame["stated_variant"] = frame.variant.where(frame.inferred.map(lambda names: "variant" not in names), "")
    return frame


def chosen_runs(frame, link):
    """A stated campaign replaces those before it, except where campaigns or builds are compared."""
    for label in ("machine", "experiment", "campaign", "model"):
        if label in link and (frame[label] == link[label]).any():
            frame = frame[frame[label] == link[label]]
    if link["by"] not in ("campaign", "build"):
        is_stated = (frame.campaign != "") & frame.inferred.map(lambda names: "campaign" not in names)
        newest = frame[is_stated].groupby("machine").campaign.last()
        frame = frame[~is_stated | (frame.campaign == frame.machine.map(newest))]
    return frame


def with_sides(frame, by):
    """Return the runs with their side, what else a pair shares, and the settings that may differ in one."""
    frame, place = frame.copy(), ["machine", "experiment"]
    if by in ("machine", "backend"):
        return frame.assign(side=frame[by]), ["machine"] * (by == "backend"), None
    if by == "variant":
        return frame.assign(side=frame.variant.replace("", "-")), [*place, "backend"], []
    if by in ("campaign", "build"):
        return frame.assign(side=frame[by]), [*place, "backend", "variant"], []
    if frame.tags.map(lambda tags: by in tags).any():
        side = frame.tags.map(lambda tags: by if by in tags else "-")
        return frame.assign(side=side, base=frame.backend.str.replace(f"-{by}", "")), [*place, "base", "variant"], []
    keys = ["type_k", "type_v"] if by == "cache" else [by]
    side = frame.settings.map(lambda known: "/".join(dict.fromkeys(str(known.get(key)) or "not set" for key in keys)))
    return frame.assign(side=side), [*place, "backend", "variant", "build"], keys


def is_repeat(run, best):
    has_settings = all(best.settings.get(key, value) == value for key, value in run.settings.items())
    return has_settings and (run.backend, run.stated_variant, run.build) == (
        best.backend,
        best.stated_variant,
        best.build,
    )


def entrants(frame, shared, own):
    """Return each side's best run in each contest, with the speed of its slowest repeat where that is far off."""
    rows = []
    frame = frame[frame.groupby(["model", "gpus", "test", "depth", *shared]).side.transform("nunique") > 1]
    for key, runs in frame.groupby(["model", "gpus", "test", "depth", *shared]):
        runs = list(runs.itertuples())
        printed = sorted({name for run in runs for name in run.printed}.difference(own or ()))
        differing = [name for name in printed if len({run.settings.get(name) for run in runs} - {None}) > 1]
        sides = defaultdict(list)
        for run in runs:
            sides[str([run.settings.get(name) for name in differing if own is not None]), run.side].append(run)
        for (values, side), of_side in sides.items():
            best = max(of_side, key=lambda run: run.tps)
            slowest = min(run.tps for run in of_side if is_repeat(run, best))
            low = slowest if best.tps > 1.1 * slowest else math.nan
            spread = 0 if pd.isna(best.stddev) else best.stddev
            rows.append((str((key, values)), side, best.model, best.test, best.depth, best.tps, spread, low))
    return pd.DataFrame(rows, columns=["contest", "side", "model", "test", "depth", "tps", "sd", "low"])


def pairs_of(table, a, b):
    pairs = table[table.side == a].merge(table[table.side == b][["contest", "tps", "sd", "low"]], on="contest")
    overlap = (pairs.low_x.fillna(pairs.tps_x) <= pairs.tps_y) & (pairs.low_y.fillna(pairs.tps_y) <= pairs.tps_x)
    unsettled = overlap & (pairs.low_x.notna() | pairs.low_y.notna())
    negligible = (0.05 * pairs[["tps_x", "tps_y"]].max(axis=1)).clip(upper=0.25)
    margin = pd.concat([negligible, (pairs.sd_x**2 + pairs.sd_y**2) ** 0.5], axis=1).max(axis=1)
    level = unsettled | ((pairs.tps_x - pairs.tps_y).abs() <= margin + 1e-9)
    return pairs.assign(ratio=pairs.tps_x / pairs.tps_y, unsettled=unsettled, level=level)


def lead(pairs):
    return round(pairs.ratio.mask(pairs.level, 1).map(math.log).median(), 9)


def is_shown_as(value, text):
    """Allow for the digits that are shown. A ratio under ten has two decimals, of which a last zero is left out."""
    shown = float(text.replace(",", ""))
    return abs(value - shown) <= max(0.0051, 0.0051 * value)


def field(frame, sentence, link):
    """Return the entrants of the tests that a sentence is about."""
    runs, shared, own = with_sides(chosen_runs(frame, link), link["by"])
    runs = runs[runs.kind == sentence["kind"]]
    if link["by"] == "machine":
        runs = runs[~runs.machine.str.startswith("Hardware not recorded")]
    if own is None:
        named = re.search(r"[(,] ?((?:pp|tg)\d+)(?: at depth ([\d,]+))?[).]", sentence["text"])
        test, depth = named.groups("0") if named else (USUAL[sentence["kind"]], "0")
        runs = runs[(runs.test == test) & (runs.depth == int(depth.replace(",", "")))]
    table = entrants(runs, shared, own)
    table = table[table.groupby("contest").side.transform("size") > 1]
    is_large = table.test.str[2:].astype(int) >= 32
    return table[is_large] if is_large.any() else table


def faults(frame, sentence, labels):
    """Yield each claim of a sentence that the results do not bear out."""
    text, link = sentence["text"], dict(parse_qsl(sentence["href"][1:]))
    table = field(frame, sentence, link)
    a, b = (re.sub(r"^\d+ \((\w+)\)$", r"\1", link[key]) if link["by"] == "build" else link[key] for key in "ab")
    pairs = pairs_of(table, a, b)
    if pairs.empty:
        yield "there is no such pair"
        return
    if link["by"] in ("machine", "backend", "variant") and labels.get(a, a) != sentence["names"][0] and a != "-":
        yield "its first name is not A"
    text, *deeper = text.split(" At depth ")
    checks = dict(claims(text, table, pairs, a))
    if link["by"] in ("machine", "backend") and ("hardly matters" in text or deeper):
        checks |= depth_claims(frame, sentence, link, labels)
    if not checks:
        yield "the audit does not know this kind of sentence"
    yield from (claim for claim, holds in checks.items() if not holds)


def depth_claims(frame, sentence, link, labels):
    """A lead that shows only at depth is given, and a tie hardly matters only if it lasts."""
    runs, shared, _ = with_sides(chosen_runs(frame, link), link["by"])
    table = entrants(runs[(runs.kind == sentence["kind"]) & (runs.depth > 0)], shared, None)
    found = re.search(
        rf" At depth ([\d,]+), (.*) is {RATIO} as fast(?: as (.*?))? \((?:on |median of)", sentence["text"]
    )
    if not found:
        pairs = pairs_of(table, link["a"], link["b"])
        tests = pairs[pairs.depth == pairs.depth.max()].groupby("test")
        lasts = [(test.level | test.ratio.between(1 / 1.05, 1.05)).all() for _, test in tests]
        return {"the tie lasts": not lasts or any(lasts)}
    sides = {labels.get(side, side): side for side in table.side}
    faster = sides[found[2]]
    slower = sides[found[4]] if found[4] else next(link[key] for key in "ab" if link[key] != faster)
    pairs = pairs_of(table[table.depth == int(found[1].replace(",", ""))], faster, slower)
    medians = pairs[~pairs.unsettled].groupby("test").ratio.median()
    return {"the lead at depth": any(is_shown_as(median, found[3]) for median in medians)}


def claims(text, table, pairs, a):
    settled = pairs[~pairs.unsettled].sort_values("ratio")
    ratios, models = settled.ratio, settled.model.nunique()
    rivals = {side: pairs_of(table, a, side) for side in set(table.side) - {a}}
    if found := re.search(rf"{RATIO} as fast as .* \({SPEED} against {SPEED} t/s", text):
        figures = zip((ratios.min(), settled.tps_x.min(), settled.tps_y.min()), found.groups(), strict=True)
        yield "the one pair", len(settled) == 1 and all(is_shown_as(*figure) for figure in figures)
    elif found := re.search(rf"from {RATIO} to {RATIO} as fast as .* \(median {RATIO} of ([\d,]+) pairs", text):
        figures = zip((ratios.min(), ratios.max(), ratios.median(), len(ratios)), found.groups(), strict=True)
        yield "the range", all(is_shown_as(*figure) for figure in figures)
        worst = [f"worst on {model}" for model in settled[ratios == ratios.min()].model]
        yield "the worst model", "No clear winner" in text or any(words in text for words in worst)
    elif found := re.search(rf"up to {RATIO} as fast as .*The median of ([\d,]+) pairs is {RATIO}", text):
        figures = zip((ratios.max(), len(ratios), ratios.median()), found.groups(), strict=True)
        yield "the highest", all(is_shown_as(*figure) for figure in figures)
        top = settled[ratios == ratios.max()]
        yield "where it is highest", any(row.model in text and row.test in text for row in top.itertuples())
        yield "no loss is hidden", not (~settled.level & (ratios < 1 / 1.05)).any()
    elif found := re.search(rf"{RATIO} as fast as .* \((?:{RATIO} to {RATIO} )?on (?:([\d,]+) models?\b)?", text):
        median, low, high, count = found.groups()
        figures = [(ratios.median(), median), (ratios.min(), low or median), (ratios.max(), high or median)]
        yield "the median and range", all(is_shown_as(*figure) for figure in figures)
        yield "the number of models", models == int(count or 1)
    elif found := re.search(r"is level with .* \(within (\d+)%", text):
        yield "the tie", max(pairs.ratio.max(), 1 / pairs.ratio.min()) <= 1 + int(found[1]) / 100 + 1e-9 <= 1.031
    elif re.search(r"No clear winner for .* between", text):
        yield "all pairs are level", pairs.level.all()
    elif found := re.search(r"best all-round .* within (\d+)% of the fastest", text):
        speeds = table.pivot(index="contest", columns="side", values="tps")
        ranked = speeds.loc[:, 2 * speeds.count() >= len(speeds)].dropna()
        scores = 100 * ranked.div(speeds.max(axis=1)[ranked.index], axis=0).map(math.log).mean().map(math.exp)
        yield "the score", scores.idxmax() == a and int(found[1]) == max(1, math.ceil(100 - scores[a]))
        yield "no rival is ahead", all(len(found) and lead(found) >= 0 for found in rivals.values())
    if "as fast as" in text:
        yield "some pair is not level", not pairs.level.all()
        yield "the pairs left out", pairs.unsettled.sum() == int((re.findall(r"In (\d+) more pair", text) or [0])[0])
    if found := re.search(r"It leads the ([\d,]+) ", text):
        yield "the lead", len(rivals) + 1 == int(found[1]) and all(len(p) and lead(p) > 0 for p in rivals.values())


def audit(reader, frame):
    """Return the sentences of the open view, and the faults found in them."""
    machines = reader.page.evaluate("() => JSON.parse(document.getElementById('site-data').textContent).machines")
    labels = {machine["name"]: machine["label"] for machine in machines}
    sentences = reader.page.locator(".finding").evaluate_all(SENTENCES)
    found = [f"{fault}: {sentence['text']}" for sentence in sentences for fault in faults(frame, sentence, labels)]
    return [sentence["text"] for sentence in sentences], found
