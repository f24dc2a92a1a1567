# It has only Workers, a fraction of a CPU, and the pod's own name and labels from the downward API.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: j}
spec:
  elasticPolicy: {rdzvBackend: c10d, minReplicas: 2, maxReplicas: 3, maxRestarts: 10}
  pytorchReplicaSpecs:
    Worker:
      replicas: 3
      restartPolicy: OnFailure
      template:
        spec:
          volumes: [{name: code, configMap: {name: code}}]
          containers:
            - name: pytorch
              image: localhost/ml:1
              command: [bash, -c, "torchrun --local_addr=$POD_NAME /code/peers.py $TYPE-$INDEX $POD_NAME"]
              resources: {requests: {cpu: 0.05}}
              volumeMounts: [{name: code, mountPath: /code}]
              env:
                - name: POD_NAME
                  valueFrom: {fieldRef: {fieldPath: metadata.name}}
                - name: INDEX
                  valueFrom: {fieldRef: {fieldPath: "metadata.labels['training.kubeflow.org/replica-index']"}}
                - name: TYPE
                  valueFrom: {fieldRef: {fieldPath: "metadata.labels['training.kubeflow.org/replica-type']"}}
