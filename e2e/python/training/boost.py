"""Boosts trees with XGBoost for ever."""

import os
import socket
import time

import numpy as np
import xgboost as xgb
from faults import obey

rank, workers = int(os.environ["DMLC_TASK_ID"]), int(os.environ["DMLC_NUM_WORKER"])
host, port = os.environ["DMLC_TRACKER_URI"], int(os.environ["DMLC_TRACKER_PORT"])


class Obedient(xgb.callback.TrainingCallback):
    def after_iteration(self, model: object, epoch: int, evals_log: object) -> bool:
        obey(rank, epoch)
        time.sleep(0.1)
        return False


def address_of(name: str) -> str:
    """The tracker's pod may start after this one."""
    while True:
        try:
            return socket.gethostbyname(name)
        except socket.gaierror:
            time.sleep(1)


if rank == 0:
    tracker = xgb.tracker.RabitTracker(workers, address_of(socket.gethostname()), port, sortby="task")
    tracker.start()
meeting = {"dmlc_tracker_uri": address_of(host), "dmlc_tracker_port": port, "dmlc_task_id": str(rank), "dmlc_retry": 8}
with xgb.collective.CommunicatorContext(**meeting):
    data = xgb.DMatrix(np.random.rand(50, 4), label=np.random.rand(50))
    xgb.train({"nthread": 1, "max_depth": 1}, data, 10**6, callbacks=[Obedient()])
