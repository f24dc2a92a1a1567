apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - jax-distributed.yaml
  - torch-distributed.yaml
  - xgboost-distributed.yaml
