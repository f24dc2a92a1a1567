apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: torchtune-llama3.2-1b
  labels:
    trainer.kubeflow.org/framework: torchtune
spec:
  mlPolicy:
    numNodes: 1
    torch: {}
  template:
    # There is no failurePolicy: one pod can restart alone, and restarting all would run the initializers again.
    # A pod that is preempted or evicted is replaced at no cost to its Job's backoffLimit.
    spec:
      volumeClaimPolicies:
        - templates:
            - metadata:
                name: initializer
              spec:
                accessModes: [ReadWriteOnce]
                resources:
                  requests: {storage: 20Gi}
          # The claim holds the only copy of the tuned model.
          retentionPolicy: {whenDeleted: Retain}
      replicatedJobs:
        - name: dataset-initializer
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: dataset-initializer
            spec:
              podFailurePolicy:
                rules:
                  - action: Ignore
                    onPodConditions:
                      - {type: DisruptionTarget, status: "True"}
              template:
                spec:
                  restartPolicy: Never
                  enableServiceLinks: false
                  containers:
                    - name: dataset-initializer
                      image: ghcr.io/kubeflow/trainer/dataset-initializer:v2.3.0
                      env:
                        - {name: STORAGE_URI, value: "hf://tatsu-lab/alpaca"}
                      volumeMounts:
                        - {name: initializer, mountPath: /workspace}
        - name: model-initializer
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: model-initializer
            spec:
              podFailurePolicy:
                rules:
                  - action: Ignore
                    onPodConditions:
                      - {type: DisruptionTarget, status: "True"}
              template:
                spec:
                  restartPolicy: Never
                  enableServiceLinks: false
                  containers:
                    - name: model-initializer
                      image: ghcr.io/kubeflow/trainer/model-initializer:v2.3.0
                      env:
                        - {name: STORAGE_URI, value: "hf://meta-llama/Llama-3.2-1B-Instruct"}
                      volumeMounts:
                        - {name: initializer, mountPath: /workspace}
        - name: node
          dependsOn:
            - {name: dataset-initializer, status: Complete}
            - {name: model-initializer, status: Complete}
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              podFailurePolicy:
                rules:
                  - action: Ignore
                    onPodConditions:
                      - {type: DisruptionTarget, status: "True"}
              template:
                spec:
                  restartPolicy: Never
                  # Otherwise each Service in the namespace adds variables, until no process can start.
                  enableServiceLinks: false
                  containers:
                    - name: node
                      image: ghcr.io/kubeflow/trainer/torchtune-trainer:v2.3.0
                      command:
                        - tune
                        - run
                        - --rdzv_endpoint=$(PET_MASTER_ADDR):$(PET_MASTER_PORT)
                        - full_finetune_distributed
                        - --config
                        - llama3_2/1B_full
                        - dataset=torchtune.datasets.instruct_dataset
                        - dataset.source=parquet
                        - dataset.data_dir=/workspace/dataset/data
                        - output_dir=/workspace/output
                        - tokenizer.path=/workspace/model/original/tokenizer.model
                        - checkpointer.checkpoint_dir=/workspace/model
                      resources:
                        limits: {nvidia.com/gpu: 2}
                      volumeMounts:
                        - {name: initializer, mountPath: /workspace}
