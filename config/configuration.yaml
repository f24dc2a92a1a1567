apiVersion: config.trainer.kubeflow.org/v1alpha1
kind: Configuration
webhook:
  port: 9443
metrics:
  bindAddress: ":8443"
  secureServing: true
  auth:
    # Whether a scraper needs a token that may get /metrics.
    enabled: false
leaderElection:
  leaderElect: true
featureGates:
  # Whether jobs can report their progress, as with the Kubeflow SDK's update_trainjob_status.
  TrainJobStatus: false
  # Whether OptimizationJobs are run. Their trials can always report.
  OptimizationJob: true
trainyard:
  # The size of /dev/shm in a training pod that has no memory limit.
  sharedMemoryLimit: 16Gi
  # Whether the operator may look into logs, for the cause of a crash and for when a job last logged, and keep their ends.
  readLogs: true
  # For each job whose own and whose runtime's trainyard.dev/ annotations are silent.
  settings:
    shared-memory: auto
    writable-home: auto
