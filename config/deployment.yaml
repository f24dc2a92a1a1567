apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubeflow-trainer-controller-manager
  labels:
    app.kubernetes.io/name: trainer
    app.kubernetes.io/component: manager
    app.kubernetes.io/part-of: kubeflow
spec:
  # There is no leader election, so two should not run at once.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: trainer
      app.kubernetes.io/component: manager
      app.kubernetes.io/part-of: kubeflow
  template:
    metadata:
      labels:
        app.kubernetes.io/name: trainer
        app.kubernetes.io/component: manager
        app.kubernetes.io/part-of: kubeflow
      annotations:
        # In a namespace with Istio, the API server and the training pods must still get through.
        traffic.sidecar.istio.io/excludeInboundPorts: "9443,10443"
    spec:
      serviceAccountName: kubeflow-trainer-controller-manager
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumes:
        - name: config
          configMap: {name: kubeflow-trainer-config}
      containers:
        - name: manager
          image: localhost/trainyard:dev
          args: [run, --config=/etc/trainyard/controller_manager_config.yaml]
          ports:
            - name: health
              containerPort: 8081
            - name: webhook
              containerPort: 9443
            - name: status-server
              containerPort: 10443
          volumeMounts:
            - {name: config, mountPath: /etc/trainyard, readOnly: true}
            # Where Kubeflow Trainer's arguments look for it.
            - name: config
              mountPath: /controller_manager_config.yaml
              subPath: controller_manager_config.yaml
              readOnly: true
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          # A failed start-up check then shows in `kubectl describe pod`, with its fix.
          terminationMessagePolicy: FallbackToLogsOnError
