image:
  # No image is published, so push your own.
  repository: localhost/trainyard
  tag: dev
  # A digest such as sha256:... is used in place of the tag.
  digest: ""
  # Leave this empty for Kubernetes' default.
  pullPolicy: ""
# Such as [{name: registry}].
imagePullSecrets: []

replicas: 2
resources:
  requests: {cpu: 50m, memory: 64Mi}
nodeSelector: {}
tolerations: []
# A podAntiAffinity replaces the shipped one, which prefers different zones.
affinity: {}
priorityClassName: ""
podAnnotations: {}

# text or json.
logFormat: text

# Merged over base/configuration.yaml. The other objects follow its ports, its Secret and its Lease.
config: {}

rbac:
  # Whether the operator may create the Secrets that MPI jobs need for their SSH keys. It can never read them.
  mpi: true

certManager:
  # Whether cert-manager, which must be installed, issues the certificate in place of the operator.
  enabled: false

monitoring:
  # A ServiceMonitor, alerts and a Grafana dashboard. Needs the Prometheus Operator's CRDs.
  enabled: false
  # Labels for the ServiceMonitor, the alerts and the dashboard, such as the one that your Prometheus selects by.
  labels: {}
