apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: jax-distributed
  labels:
    trainer.kubeflow.org/framework: jax
spec:
  mlPolicy:
    numNodes: 1
    jax: {}
  template:
    spec:
      # A rank cannot rejoin its peers alone, so any failure restarts them all.
      failurePolicy:
        maxRestarts: 3
        # No new rank may meet one from the attempt before.
        restartStrategy: BlockingRecreate
        rules:
          # A preemption or eviction is not the job's fault, and uses up no restart.
          - name: Disrupted
            action: RestartJobSetAndIgnoreMaxRestarts
            onJobFailureReasons: [PodFailurePolicy]
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              backoffLimit: 0
              podFailurePolicy:
                rules:
                  - action: FailJob
                    onPodConditions:
                      - type: DisruptionTarget
                        status: "True"
              template:
                spec:
                  restartPolicy: Never
                  # Otherwise each Service in the namespace adds variables, until no process can start.
                  enableServiceLinks: false
                  containers:
                    - name: node
                      image: nvcr.io/nvidia/jax:25.10-py3
