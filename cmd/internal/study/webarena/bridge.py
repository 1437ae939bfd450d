"""What a study needs of the package webarena-verified.

    tasks        prints its tasks as JSON
    score SITES  is the study's checker; SITES is a JSON object with the URL of each site
"""

import json
import logging
import sys
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from webarena_verified.api import WebArenaVerified
from webarena_verified.types.config import WebArenaVerifiedConfig


def tasks() -> Iterator[dict[str, Any]]:
    subset = resources.files("webarena_verified") / "assets/dataset/subsets/webarena-verified-hard.json"
    hard = set(json.loads(subset.read_text(encoding="utf-8"))["task_ids"])
    for task in WebArenaVerified().get_tasks():
        yield {
            "id": task.task_id,
            "sites": [site.value for site in task.sites],
            "start_urls": task.start_urls,
            "intent": task.intent,
            "kind": task.expected_action.lower(),
            "hard": task.task_id in hard,
        }


def response_of(answer: str) -> dict[str, Any]:
    """An answer that is not in the benchmark's form counts as an error, which no task expects."""
    try:
        response = json.loads(answer)
    except ValueError:
        response = None
    if isinstance(response, dict):
        return response
    return {"task_type": "RETRIEVE", "status": "UNKNOWN_ERROR", "retrieved_data": None, "error_details": answer or "There is no answer."}


def faults(result: Any) -> Iterator[str]:
    yield result.error_msg or ""
    for part in result.evaluators_results:
        if part.score < 1:
            yield f"{part.evaluator_name}:"
            yield part.error_msg or ""
            for assertion in part.assertions or ():
                yield from assertion.assertion_msgs or (assertion.assertion_name,)


def score(sites: dict[str, str], given: dict[str, Any]) -> str:
    folder, response = Path(given["dir"]), response_of(given["episode"].get("answer", ""))
    (folder / "agent_response.json").write_text(json.dumps(response, indent=2), encoding="utf-8")
    config = WebArenaVerifiedConfig.model_validate({"environments": {f"__{name.upper()}__": {"urls": [url]} for name, url in sites.items()}})
    task_id = int(given["task"]["id"].rpartition("/")[2])
    result = WebArenaVerified(config=config).evaluate_task(task_id=task_id, agent_response=response, network_trace=folder / "network.har")
    (folder / "eval_result.json").write_text(result.model_dump_json(indent=2, exclude_none=True), encoding="utf-8")
    return " ".join([str(result.score), *filter(None, faults(result))])


logging.disable()  # it logs to the standard output
if sys.argv[1] == "tasks":
    print(json.dumps(list(tasks())))
else:
    print(score(json.loads(sys.argv[2]), json.load(sys.stdin)))
