# Two JAX processes learn which points lie inside a circle. Each holds its own points; all end with the same weights.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: jax-circle
spec:
  runtimeRef:
    name: jax-distributed
  trainer:
    numNodes: 2
    command: [python3, -c]
    args:
      - |
        import hashlib
        import os
        import jax
        import jax.numpy as jnp
        import numpy as np
        from jax.sharding import Mesh, NamedSharding, PartitionSpec

        def circle(count, seed):
            points = np.random.default_rng(seed).normal(size=(count, 2)).astype("float32")
            return points, ((points**2).sum(axis=1) < 1.4).astype("float32")

        def digest(array):
            return hashlib.sha256(np.asarray(array).tobytes()).hexdigest()[:12]

        def logits(weights, points):
            return jnp.tanh(points @ weights["in"] + weights["bias"]) @ weights["out"]

        def loss(weights, points, labels):
            scores = logits(weights, points)
            return jnp.mean(jnp.logaddexp(0, scores) - labels * scores)

        @jax.jit
        def train(weights, points, labels):
            value, gradients = jax.value_and_grad(loss)(weights, points, labels)
            return jax.tree.map(lambda weight, gradient: weight - 0.5 * gradient, weights, gradients), value

        rank, world = int(os.environ["JAX_PROCESS_ID"]), int(os.environ["JAX_NUM_PROCESSES"])
        jax.distributed.initialize(os.environ["JAX_COORDINATOR_ADDRESS"], world, rank)
        by_row = NamedSharding(Mesh(np.array(jax.devices()), ("rows",)), PartitionSpec("rows"))
        own = circle(512, seed=rank)
        points, labels = (jax.make_array_from_process_local_data(by_row, part) for part in own)
        random = np.random.default_rng(0)
        shapes = {"in": (2, 32), "bias": (32,), "out": (32,)}
        weights = {name: random.normal(size=shape).astype("float32") for name, shape in shapes.items()}
        for step in range(301):
            weights, value = jax.block_until_ready(train(weights, points, labels))
            if step % 50 == 0:
                print(f"rank {rank} step {step:3} loss {float(value):.4f}")

        weights = jax.device_get(weights)
        unseen, truth = circle(2000, seed=world)
        accuracy = np.mean((logits(weights, unseen) > 0) == truth)
        print(f"result rank={rank} world={world} data={digest(own[0])} weights={digest(weights['in'])} "
              f"accuracy={accuracy:.3f}")
        jax.distributed.shutdown()
