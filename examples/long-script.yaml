# Once its variables are filled in, this script has 200 kB, more than Linux takes in one argument. It runs all the
# same, as does a long training function from the Kubeflow SDK.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: long-script
spec:
  runtimeRef:
    name: torch-distributed
  trainer:
    env:
      - {name: A, value: the-quick-brown-fox-jumps-over-the-lazy-dog-again.}
      - {name: B, value: $(A)$(A)$(A)$(A)$(A)$(A)$(A)$(A)$(A)$(A)}
      - {name: C, value: $(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)}
      - {name: D, value: $(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)}
    command:
      - python
      - -c
      - |
        import sys
        corpus = "$(D)$(D)$(D)$(D)"
        print("read", len(corpus), "characters, with the arguments", *sys.argv[1:])
    args: [--epochs, "3"]
