"""Submits the TrainJob `j` through the Kubeflow SDK, with a package to install."""

import argparse
import importlib


def train(padding: str) -> None:
    import importlib
    import os
    import tempfile

    tiny, helper = map(importlib.import_module, ["tiny", "helper"])
    cache = os.path.expanduser("~/.cache")
    os.makedirs(cache, exist_ok=True)
    for directory in cache, tempfile.gettempdir(), ".":
        with open(os.path.join(directory, "written"), "w"):
            pass
    with open("data.txt") as data:
        print("result", os.getuid(), tiny.ANSWER, helper.NAME, data.read(), len(padding))


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in "kubeconfig", "namespace", "runtime", "index":
        parser.add_argument(name)
    parser.add_argument("padding", type=int, help="bytes to lengthen the script by")
    options = parser.parse_args()

    # The SDK has an environment of its own, which a type checker does not see.
    sdk = importlib.import_module("kubeflow.trainer")
    named = importlib.import_module("kubeflow.trainer.options").Name("j")
    backend = sdk.KubernetesBackendConfig(config_file=options.kubeconfig, namespace=options.namespace)
    trainer = sdk.CustomTrainer(
        func=train,
        func_args={"padding": "x" * options.padding},
        packages_to_install=["tiny"],
        pip_index_urls=[options.index],
    )
    sdk.TrainerClient(backend).train(runtime=options.runtime, trainer=trainer, options=[named])


if __name__ == "__main__":
    main()
