# The shipped runtimes for the local cluster, which pulls from no registry. It has no MLX, DeepSpeed or initializer.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../runtimes
images:
  - {name: pytorch/pytorch, newName: localhost/ml, newTag: "1"}
  - {name: nvcr.io/nvidia/jax, newName: localhost/ml, newTag: "1"}
  - {name: ghcr.io/kubeflow/trainer/xgboost-runtime, newName: localhost/ml, newTag: "1"}
  - {name: ghcr.io/kubeflow/trainer/deepspeed-runtime, newName: localhost/mpi5, newTag: "1"}
