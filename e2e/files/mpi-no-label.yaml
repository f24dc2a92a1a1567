# The runtime holds the whole command, so no job has the trainer's label.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: own}
spec:
  mlPolicy:
    numNodes: 2
    mpi: {numProcPerNode: 1, mpiImplementation: OpenMPI, sshAuthMountPath: /root/.ssh}
  template:
    spec:
      successPolicy: {operator: All, targetReplicatedJobs: [launcher]}
      replicatedJobs:
        - name: launcher
          template:
            spec:
              template:
                spec:
                  containers:
                    - name: node
                      image: localhost/mpi5:1
                      command: [mpirun, python, -c, "from mpi4py import MPI; print(f'sum={MPI.COMM_WORLD.allreduce(1)}.')"]
        - name: node
          template:
            spec:
              template:
                spec:
                  containers:
                    - {name: node, image: localhost/mpi5:1, command: [/usr/sbin/sshd, -De]}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: j}
spec:
  runtimeRef: {name: own, kind: TrainingRuntime}
  trainer: {numNodes: 2}
