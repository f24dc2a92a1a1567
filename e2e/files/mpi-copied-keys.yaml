# Init containers mount the volumes that the operator adds, to copy the keys with other modes and to read the hostfile.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: own}
spec:
  mlPolicy:
    mpi: {sshAuthMountPath: /run/mpi-keys}
  template:
    spec:
      replicatedJobs:
        - name: launcher
          template:
            metadata:
              labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}
            spec:
              template:
                spec:
                  volumes: [{name: ssh, emptyDir: {}}]
                  initContainers:
                    - &copy
                      name: keys
                      image: localhost/busybox:1
                      command: [sh, -c, "cp /from/* /to && chmod 600 /to/id_rsa"]
                      volumeMounts: [{name: mpi-ssh-auth, mountPath: /from}, {name: ssh, mountPath: /to}]
                    - name: hosts
                      image: localhost/busybox:1
                      command: [grep, slots, /hosts/hostfile]
                      volumeMounts: [{name: mpi-hostfile, mountPath: /hosts}]
                  containers:
                    - name: node
                      image: localhost/mpi5:1
                      volumeMounts: [{name: ssh, mountPath: /root/.ssh}]
        - name: node
          template:
            spec:
              template:
                spec:
                  volumes: [{name: ssh, emptyDir: {}}]
                  initContainers: [*copy]
                  containers:
                    - name: node
                      image: localhost/mpi5:1
                      command: [/usr/sbin/sshd, -De]
                      volumeMounts: [{name: ssh, mountPath: /root/.ssh}]
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: j}
spec:
  runtimeRef: {name: own, kind: TrainingRuntime}
  trainer:
    numNodes: 2
    command: [mpirun, python, -c, "from mpi4py import MPI; print(f'sum={MPI.COMM_WORLD.allreduce(1)}.')"]
