# Its workers have no command, since the MPI Operator gives them an SSH server.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: j}
spec:
  slotsPerWorker: 2
  runPolicy: {cleanPodPolicy: Running, backoffLimit: 0}
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - name: launcher
              image: localhost/mpi5:1
              command: [mpirun, --allow-run-as-root, --bind-to, none]
              args: [python, -c, "from mpi4py import MPI; print(f'sum={MPI.COMM_WORLD.allreduce(1)}.')"]
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: localhost/mpi5:1
              resources: {limits: {memory: 512Mi}}
