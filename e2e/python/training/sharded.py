"""Sums over all processes with JAX for ever."""

import itertools
import os
import time

import jax
import numpy as np
from faults import obey
from jax.sharding import Mesh, NamedSharding, PartitionSpec

rank, world = int(os.environ["JAX_PROCESS_ID"]), int(os.environ["JAX_NUM_PROCESSES"])
jax.distributed.initialize(os.environ["JAX_COORDINATOR_ADDRESS"], world, rank)
by_row = NamedSharding(Mesh(np.array(jax.devices()), ("rows",)), PartitionSpec("rows"))
rows = jax.make_array_from_process_local_data(by_row, np.ones((4, 2), "float32"))
total = jax.jit(lambda rows: rows.sum())

for step in itertools.count():
    obey(rank, step)
    time.sleep(0.1)
    float(total(rows))
