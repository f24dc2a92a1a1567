apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deepspeed-distributed.yaml
  - jax-distributed.yaml
  - mlx-distributed.yaml
  - torch-distributed.yaml
  - torchtune-llama3.2-1b.yaml
  - torchtune-llama3.2-3b.yaml
  - torchtune-qwen2.5-1.5b.yaml
  - xgboost-distributed.yaml
