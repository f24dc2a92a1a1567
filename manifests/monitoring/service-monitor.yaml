apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: trainyard
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: trainer
      app.kubernetes.io/component: manager
      app.kubernetes.io/part-of: kubeflow
  endpoints:
    - port: monitoring-port
      path: /metrics
      # The alerts' shortest window, of 5 minutes, needs several samples.
      interval: 30s
      scheme: https
      tlsConfig:
        # Each renewal has a new CA, which the Prometheus Operator may not notice. Prometheus sends no token here.
        insecureSkipVerify: true
      relabelings:
        # The alerts and the dashboard select by this label.
        - {action: replace, targetLabel: job, replacement: trainyard}
