"""Sums up a study's episodes by application."""

import json
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Episode = Mapping[str, Any]


def read_episodes(out: Path) -> list[Episode]:
    return [json.loads(line) for line in (out / "episodes.jsonl").read_text().splitlines()]


def false_done(episode: Episode) -> bool:
    return bool(episode.get("status") == "completed" and episode["outcome"] == "failed")


def table(episodes: Sequence[Episode]) -> str:
    width = 3 + max((len(episode["arm"]) for episode in episodes), default=0)
    lines = [f"{'arm':{width}}{'application':13}{'passed':>10}{'false done':>12}{'long waits':>12}{'steps':>7}{'seconds':>9}{'view tokens':>13}"]
    for arm in dict.fromkeys(episode["arm"] for episode in episodes):
        own = [episode for episode in episodes if episode["arm"] == arm]
        groups = {app: [episode for episode in own if episode["tags"][0] == app] for app in sorted({episode["tags"][0] for episode in own})}
        for app, group in {**groups, "all": own}.items():
            passed = f"{sum(episode['outcome'] == 'passed' for episode in group)}/{len(group)}"
            steps, millis, tokens = (statistics.median(episode[key] for episode in group) for key in ("steps", "millis", "view_tokens"))
            lines.append(f"{arm:{width}}{app:13}{passed:>10}{sum(map(false_done, group)):12}{sum(e.get('unsettled', 0) for e in group):12}"
                         f"{steps:7.0f}{millis / 1000:9.1f}{tokens:13.0f}")
    return "\n".join([*lines, "Steps, seconds and tokens are medians for an episode."])
