# Two MPI nodes, the launcher and one worker, add up a number from each rank. Each rank has the job's variables.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: mpi-sum
spec:
  runtimeRef:
    name: deepspeed-distributed
  trainer:
    numNodes: 2
    env:
      - {name: BASE, value: "100"}
    # With `-m mpi4py`, an exception in one rank ends them all.
    command: [mpirun, python3, -m, mpi4py, -c]
    args:
      - |
        import os
        import socket
        from mpi4py import MPI

        world = MPI.COMM_WORLD
        total = world.allreduce(int(os.environ["BASE"]) + world.rank)
        print(f"result rank={world.rank} world={world.size} host={socket.gethostname()} uid={os.getuid()} "
              f"mpi={MPI.get_vendor()[1][0]} total={total}\n", end="")
