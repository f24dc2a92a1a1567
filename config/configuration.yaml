apiVersion: config.trainer.kubeflow.org/v1alpha1
kind: Configuration
webhook:
  port: 9443
trainyard:
  # The size of /dev/shm in a training pod that has no memory limit.
  sharedMemoryLimit: 16Gi
  # Whether the operator may look for the cause of a crash in the container's log.
  readLogs: true
  # For each job whose own and whose runtime's trainyard.dev/ annotations are silent.
  settings:
    shared-memory: auto
    writable-home: auto
