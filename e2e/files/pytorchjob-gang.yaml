# A gang in a Volcano queue.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: j}
spec:
  runPolicy:
    backoffLimit: 3
    schedulingPolicy: {minAvailable: 2, queue: research, priorityClass: batch-low}
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template: &pod
        spec:
          schedulerName: volcano
          volumes: [{name: code, configMap: {name: code}}]
          containers:
            - name: pytorch
              image: localhost/ml:1
              command: [torchrun, /code/peers.py, rank-$(RANK), j-worker-0]
              volumeMounts: [{name: code, mountPath: /code}]
    Worker:
      replicas: 1
      template: *pod
