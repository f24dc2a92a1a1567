# A random search for the learning rate and the number of steps with which gradient descent best finds y = 3x.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: OptimizationJob
metadata:
  name: descent
spec:
  objectives:
    - {metric: loss, direction: Minimize}
  searchAlgorithm:
    random: {seed: 7}
  parameters:
    - name: learning_rate
      searchSpace:
        logUniform: {min: "0.001", max: "0.5"}
    - name: steps
      searchSpace:
        uniform: {min: "5", max: "20", type: Int}
  numTrials: 4
  parallelTrials: 2
  trainJobTemplate:
    spec:
      runtimeRef:
        name: torch-distributed
      trainer:
        command: [python, -c]
        args:
          - |
            import os

            rate = float(os.environ["KUBEFLOW_TRAINER_OPT_LEARNING_RATE"])
            weight = 0.0
            for _ in range(int(os.environ["KUBEFLOW_TRAINER_OPT_STEPS"])):
                weight -= rate * 2 * (weight - 3)
            print(f"loss={(weight - 3) ** 2}")
