# Written for Kubeflow Trainer v2.1. Each pod has the claim, the selector and two processes.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: own}
spec:
  mlPolicy:
    numNodes: 1
    torch: {numProcPerNode: 2}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}
            spec:
              template:
                spec:
                  terminationGracePeriodSeconds: 2
                  containers: [{name: node, image: localhost/ml:1}]
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: j}
spec:
  runtimeRef: {name: own, kind: TrainingRuntime}
  labels: {team: vision}
  annotations: {example.com/ticket: "7"}
  trainer: {numNodes: 2, command: [torchrun, /data/peers.py, node-$(PET_NODE_RANK), localhost]}
  podTemplateOverrides:
    - targetJobs: [{name: node}]
      spec:
        nodeSelector: {kubernetes.io/os: linux}
        tolerations: [{key: replaced, operator: Exists}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: datasets}}]
        containers:
          - name: node
            volumeMounts: [{name: data, mountPath: /data}]
    - targetJobs: [{name: node}]
      metadata:
        labels: {tier: batch}
      spec:
        tolerations: [{key: spot, operator: Exists}]
