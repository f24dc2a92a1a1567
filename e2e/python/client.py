"""Makes one call of the Kubeflow SDK about the TrainJob `j`, and prints the answer as JSON."""

import argparse
import importlib
import json
from collections.abc import Callable
from typing import Any


def greet(greeting: str) -> None:
    import os

    print(greeting, "from rank", os.environ["RANK"], "of", os.environ["WORLD_SIZE"])


def run_script(name: str) -> None:
    import sys

    sys.path.append("/scripts")
    __import__(name)


def calls(kubeconfig: str, namespace: str) -> dict[str, Callable[..., Any]]:
    # The SDK has an environment of its own, which a type checker does not see.
    sdk = importlib.import_module("kubeflow.trainer")
    options = importlib.import_module("kubeflow.trainer.options")
    client = sdk.TrainerClient(sdk.KubernetesBackendConfig(config_file=kubeconfig, namespace=namespace))

    def train(runtime: str, trainer: object, *more: object) -> Any:
        return client.train(runtime=client.get_runtime(runtime), trainer=trainer, options=[options.Name("j"), *more])

    function = sdk.CustomTrainer(
        func=greet, func_args={"greeting": "hello"}, num_nodes=1, resources_per_node={"cpu": 1, "memory": "1Gi"}
    )
    container = sdk.CustomTrainerContainer(image="localhost/ml:1", num_nodes=2, env={"WHO": "container"})
    command = options.TrainerCommand(["sh", "-c", "echo $WHO $PET_NODE_RANK"])
    return {
        "runtimes": lambda: {it.name: it.trainer.framework for it in client.list_runtimes()},
        "function": lambda runtime: train(runtime, function),
        "container": lambda runtime: train(runtime, container, command),
        "script": lambda runtime, name: train(
            runtime, sdk.CustomTrainer(func=run_script, func_args={"name": name}, num_nodes=2)
        ),
        "no-trainer": lambda runtime: train(runtime, None),
        "wait": lambda status: sorted(it.name for it in client.wait_for_job_status("j", {status}, 60, 1).steps),
        "jobs": lambda: {it.name: it.status for it in client.list_jobs()},
        "logs": lambda step: list(client.get_job_logs("j", step=step)),
        "events": lambda: [it.reason for it in client.get_job_events("j") if it.involved_object_kind == "TrainJob"],
        "delete": lambda: client.delete_job("j"),
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in "kubeconfig", "namespace", "call":
        parser.add_argument(name)
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()
    print(json.dumps(calls(options.kubeconfig, options.namespace)[options.call](*options.arguments)))


if __name__ == "__main__":
    main()
