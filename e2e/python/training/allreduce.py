"""Reduces with mpi4py for ever."""

import itertools
import time

from faults import obey
from mpi4py import MPI

for step in itertools.count():
    obey(MPI.COMM_WORLD.rank, step)
    time.sleep(0.1)
    MPI.COMM_WORLD.allreduce(step)
