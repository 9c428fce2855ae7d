"""`mothguard bench`."""

import json
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from models import DEMOS
from referee.errors import InputError
from vision.sources.open_source import Recording
from web.commands.bench import features, growth, live, offline
from web.commands.bench.meters import Figures, apart
from web.commands.bench.offline import Clip
from web.commands.progress import counted
from web.storage.table_file import read_table

RUNS: dict[str, Callable[[Clip], Figures]] = {
    "decoding": offline.decoding,
    "review": offline.ours,
    "ultralytics": offline.ultralytics,
    "live": live.live,
    "still": partial(live.live, still=True),
    "features": features.features,
    "growth": growth.growth,
    "long": live.long_game,
}
USUAL = ["review", "ultralytics", "live", "still"]


def run(options: Namespace) -> int:
    if not 1 <= options.seconds <= 3600:
        raise InputError("--seconds is from 1 to 3600.")
    if options.table and not options.video:
        raise InputError("--table goes with a video. Name that too, or leave both out.")
    for video in (
        [options.video] if options.video else [it.with_suffix(".mp4") for it in sorted(DEMOS.glob("*.toml"))]
    ):
        table = options.table or video.with_suffix(".toml")
        read_table(table)
        seconds = min(options.seconds, Recording(video).seconds or options.seconds)
        results = _measure(Clip(video, table, seconds, options.weights, options.device), options.only)
        print(json.dumps(results) if options.json else "\n".join(_report(results, video, seconds)))
    return 0


def _measure(clip: Clip, only: list[str] | None) -> dict[str, Figures]:
    results: dict[str, Figures] = {}
    for name in counted(["decoding", *(only or USUAL)], "runs"):
        try:
            results[name] = apart(RUNS[name], clip)
        except InputError as error:
            if name != "ultralytics":
                raise
            results[name] = {"skipped": str(error)}
    return results | {"ratios": _ratios(results)}


def _ratios(results: dict[str, Figures]) -> Figures:
    def ratio(a: str, b: str, key: str) -> float | None:
        return results[a][key] / results[b][key] if all(key in results.get(it, {}) for it in (a, b)) else None

    sizes = results.get("long", {}).get("mb_after_each_round")
    ratios = {
        "review is as fast as ultralytics times": ratio("ultralytics", "review", "seconds"),
        "ultralytics takes the CPU of review times": ratio("ultralytics", "review", "cpu"),
        "review takes the CPU of decoding times": ratio("review", "decoding", "cpu"),
        "a live table takes the CPU of decoding times": ratio("live", "decoding", "cpu"),
        "a still table takes the CPU of decoding times": ratio("still", "decoding", "cpu"),
        "ten times the game takes the memory times": sizes and sizes[-1] / sizes[0],
    }
    return {name: value for name, value in ratios.items() if value} | growth.ratios(results.get("growth", {}))


def _report(results: dict[str, Figures], video: Path, seconds: float) -> list[str]:
    lines = [
        f"{seconds:.0f} s of {video.name}, {results['decoding']['frames']} frames",
        f"{'':14}time s   CPU s   cores   peak MB",
    ]
    for name, it in results.items():
        if "seconds" in it:
            wall, cpu = it["seconds"], it["cpu"]
            lines.append(f"{name:12}{wall:8.1f}{cpu:8.1f}{cpu / wall:8.2f}{it['peak_mb']:10.0f}")
        lines += [f"  {stage:18}{spent:6.2f} s" for stage, spent in it.get("stages", {}).items()]
        lines += [f"  {'starting':18}{it['starting']:6.2f} s"] if "starting" in it else []
        lines += [f"{name:12}skipped. {it['skipped']}"] if "skipped" in it else []
        lines += [f"  kept up with {it['looks_kept']:.0%} of the looks"] if "looks_kept" in it else []
        for kind in (kind for kind in ("moves", "alerts") if it.get(kind, {}).get("count")):
            delay = f"{it[kind]['p95_ms']:.0f} ms (95th percentile)"
            lines.append(f"  {it[kind]['count']} {kind}, from the deciding frame to the tablet: {delay}")
        if sizes := it.get("mb_after_each_round"):
            lines.append(f"{name:12}MB after each round: {' '.join(f'{size:.0f}' for size in sizes)}")
    lines += features.report(results.get("features", {}), seconds)
    lines += growth.report(results.get("growth", {}))
    return lines + [f"{name} {value:.2f}" for name, value in results["ratios"].items()]
