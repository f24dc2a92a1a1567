# Two XGBoost workers learn a chequerboard. Each holds its own rows; all end with the same trees.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: xgboost-chequers
spec:
  runtimeRef:
    name: xgboost-distributed
  trainer:
    numNodes: 2
    command: [python3, -c]
    args:
      - |
        import hashlib
        import os
        import socket
        import time
        import numpy as np
        import xgboost
        from xgboost.tracker import RabitTracker

        def chequers(count, seed):
            points = np.random.default_rng(seed).uniform(0, 3, size=(count, 2))
            return points, np.floor(points).sum(axis=1) % 2

        def digest(data):
            return hashlib.sha256(data).hexdigest()[:12]

        task, world = os.environ["DMLC_TASK_ID"], int(os.environ["DMLC_NUM_WORKER"])
        host, port = os.environ["DMLC_TRACKER_URI"], int(os.environ["DMLC_TRACKER_PORT"])
        if task == "0":
            tracker = RabitTracker(world, socket.gethostbyname(socket.gethostname()), port, sortby="task")
            tracker.start()

        # The tracker's pod may start a while after this one. XGBoost retries the connection, but not the name.
        for _ in range(300):
            try:
                host = socket.gethostbyname(host)
                break
            except socket.gaierror:
                time.sleep(1)
        meeting = {"dmlc_tracker_uri": host, "dmlc_tracker_port": port, "dmlc_task_id": task, "dmlc_retry": 8}
        with xgboost.collective.CommunicatorContext(**meeting):
            rank = xgboost.collective.get_rank()
            points, labels = chequers(2000, seed=rank)
            rows = xgboost.DMatrix(points, labels)
            settings = {"objective": "binary:logistic", "max_depth": 5, "nthread": 1}
            model = xgboost.train(settings, rows, num_boost_round=30, evals=[(rows, "train")], verbose_eval=10)

        unseen, truth = chequers(2000, seed=world)
        accuracy = np.mean((model.inplace_predict(unseen) > 0.5) == truth)
        print(f"result rank={rank} world={world} data={digest(points.tobytes())} weights={digest(model.save_raw())} "
              f"accuracy={accuracy:.3f}")
        if task == "0":
            tracker.wait_for()
