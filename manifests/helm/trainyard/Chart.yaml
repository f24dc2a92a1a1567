apiVersion: v2
name: trainyard
description: A Kubernetes operator that runs TrainJobs as JobSets, with the API of Kubeflow Trainer v2
type: application
version: 0.2.0
appVersion: 0.2.0
# The webhooks' matchConditions need this version.
kubeVersion: ">=1.30.0-0"
