# Values to put into a shipped runtime or into a TrainJob, by place and path.
pod:
  restartPolicy: {valid: [Never], invalid: [Always, OnFailure]}
  dnsPolicy: {valid: [ClusterFirstWithHostNet], invalid: [clusterFirst, None]}
  serviceAccountName: {valid: [default], invalid: [Default]}
  activeDeadlineSeconds: {valid: [60], invalid: [0]}
  nodeSelector: {valid: [{example.com/zone: eu-1}, {a: ""}], invalid: [{zone: a b}, {a/b/c: d}]}
  schedulingGates: {valid: [[{name: example.com/gate}]], invalid: [[{name: a gate}]]}
  hostAliases: {valid: [[{ip: 10.0.0.1, hostnames: [a.example]}]], invalid: [[{ip: nowhere, hostnames: [a]}]]}
  tolerations:
    valid: [[{operator: Exists}], [{key: a, value: b, effect: NoExecute, tolerationSeconds: 5}]]
    invalid: [[{value: b}], [{key: a, operator: Exists, value: b}], [{key: a, effect: Nope}], [{key: a, tolerationSeconds: 5}]]
  topologySpreadConstraints:
    valid: [[{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]]
    invalid: [[{maxSkew: 0, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]]
  affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
    valid: [[{matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}], [{matchExpressions: [{key: a, operator: In, values: [""]}]}]]
    invalid:
      - []
      - [{matchExpressions: [{key: a, operator: In}]}]
      - [{matchFields: [{key: spec.name, operator: In, values: [a]}]}]
      - [{matchExpressions: [{key: a, operator: in, values: [b]}]}]
      - [{matchExpressions: [{key: a, operator: In, values: [b c]}]}]
  affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution:
    valid: [[{weight: 100, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {a: b}}}}]]
    invalid: [[{weight: 101, podAffinityTerm: {topologyKey: zone}}], [{weight: 1, podAffinityTerm: {topologyKey: ""}}]]
  securityContext:
    valid: [{runAsUser: 1000650000, fsGroup: 0}, {seccompProfile: {type: Localhost, localhostProfile: p}}]
    invalid: [{runAsUser: 2147483648}, {supplementalGroups: [-1]}, {seccompProfile: {type: Localhost}}, {fsGroupChangePolicy: Never}]
  initContainers:
    valid: [[{name: fetch, image: a}], [{name: side, image: a, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 1}}}]]
    invalid: [[{name: node, image: a}], [{name: Fetch, image: a}], [{name: a}], [{name: a, image: a, readinessProbe: {tcpSocket: {port: 1}}}]]
  volumes:
    valid:
      - [{name: data}, {name: trainyard-shm, emptyDir: {medium: Memory, sizeLimit: 1Gi}}]
      - [{name: data, secret: {secretName: s, defaultMode: 0400, items: [{key: k, path: a/b}]}}]
      - [{name: data, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.labels}}]}}]
      - [{name: data, hostPath: {path: /data, type: Directory}}]
      - [{name: data, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]
    invalid:
      - [{name: my_data}]
      - [{name: data, emptyDir: {}, hostPath: {path: /a}}]
      - [{name: data, emptyDir: {sizeLimit: "-1"}}]
      - [{name: data, secret: {secretName: s, defaultMode: 644}}]
      - [{name: data, configMap: {name: c, items: [{key: k, path: /a}]}}]
      - [{name: data, configMap: {}}]
      - [{name: data, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: spec.nodeName}}]}}]
      - [{name: data, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 60}}]}}]
      - [{name: data, persistentVolumeClaim: {claimName: ""}}]
      - [{name: data, hostPath: {path: /a/../b}}]
      - [{name: data, nfs: {server: s, path: relative}}]
      - [{name: data, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [RWO], resources: {requests: {storage: 1Gi}}}}}}]
      - [{name: data, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {}}}}}]
container:
  image: {valid: [example.com/a:1], invalid: ["a "]}
  imagePullPolicy: {valid: [Never], invalid: [always]}
  volumeMounts: {invalid: [[{name: absent, mountPath: /a}]]}
  ports:
    valid: [[{containerPort: 29500, name: torch}, {containerPort: 80, protocol: UDP}]]
    invalid: [[{containerPort: 70000}], [{containerPort: 80, name: a-very-long-port-name}], [{containerPort: 80, protocol: tcp}]]
  envFrom: {valid: [[{secretRef: {name: later}}]], invalid: [[{prefix: A}], [{configMapRef: {name: A_B}}]]}
  livenessProbe:
    valid: [{exec: {command: ["true"]}}, {httpGet: {port: health}}]
    invalid: [{periodSeconds: 1}, {tcpSocket: {port: 0}}, {tcpSocket: {port: 1}, successThreshold: 2}, {tcpSocket: {port: 1}, periodSeconds: -1}]
  securityContext:
    valid: [{readOnlyRootFilesystem: true}, {capabilities: {add: [IPC_LOCK]}}]
    invalid: [{privileged: true, allowPrivilegeEscalation: false}, {capabilities: {add: [CAP_SYS_ADMIN]}, allowPrivilegeEscalation: false}, {runAsGroup: -1}]
  resources:
    valid: [{requests: {cpu: 500m}, limits: {memory: 1Gi, nvidia.com/gpu: 2}}, {limits: {memory: 1Gi, hugepages-2Mi: 4Mi}}]
    invalid:
      - {limits: {gpu: 1}}
      - {limits: {nvidia.com/gpu: 500m}}
      - {requests: {nvidia.com/gpu: 1}}
      - {requests: {cpu: 2}, limits: {cpu: 1}}
      - {limits: {hugepages-2Mi: 4Mi}}
      - {limits: {memory: 1Gi, hugepages-2Mi: 3Mi}}
      - {claims: [{name: absent}]}
  env:
    valid: [[{name: my.var, value: a}], [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]]
    invalid:
      - [{name: A=B}]
      - [{name: A, valueFrom: {}}]
      - [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      - [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]
      - [{name: A, valueFrom: {secretKeyRef: {name: s, key: a/b}}}]
      - [{name: A, valueFrom: {resourceFieldRef: {resource: limits.nvidia.com/gpu}}}]
job:
  backoffLimit: {valid: [6], invalid: [-1]}
  podReplacementPolicy: {valid: [Failed], invalid: [TerminatingOrFailed]}
  maxFailedIndexes: {invalid: [1]}
  completionMode: {valid: [Indexed], invalid: [indexed]}
  template.metadata: {valid: [{annotations: {Example.com/A: any text}}], invalid: [{labels: {a: -b}}, {annotations: {a b: c}}]}
  podFailurePolicy.rules:
    valid: [[{action: Ignore, onExitCodes: {containerName: node, operator: In, values: [42]}}]]
    invalid:
      - [{action: Ignore}]
      - [{action: Ignore, onExitCodes: {containerName: main, operator: In, values: [42]}}]
      - [{action: Ignore, onExitCodes: {operator: In, values: [42, 1]}}]
      - [{action: Ignore, onExitCodes: {operator: In, values: [0]}}]
  template.spec:
    invalid:
      - {restartPolicy: Never, hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet, containers: [{name: node, image: a, ports: [{containerPort: 1, hostPort: 2}]}]}
jobset:
  network: {valid: [{subdomain: ring}], invalid: [{subdomain: 1ring}]}
  managedBy: {valid: [example.com/other], invalid: [other]}
  successPolicy: {valid: [{operator: Any, targetReplicatedJobs: [node]}], invalid: [{operator: Any, targetReplicatedJobs: [a]}]}
  coordinator: {valid: [{replicatedJob: node, podIndex: 1}], invalid: [{replicatedJob: a}, {replicatedJob: node, jobIndex: 1}]}
  replicatedJobs.0.groupName: {valid: [workers], invalid: [Workers]}
  replicatedJobs.0.dependsOn: {invalid: [[{name: node, status: Ready}]]}
  failurePolicy.rules:
    valid: [[{name: "", action: FailJobSet}, {name: a_1, action: FailJobSet, onJobFailureReasons: [DeadlineExceeded]}]]
    invalid:
      - [{name: a-1, action: FailJobSet}]
      - [{name: a, action: FailJobSet}, {name: a, action: FailJobSet}]
      - [{name: a, action: FailJobSet, onJobFailureReasons: [OOMKilled]}]
      - [{name: a, action: FailJobSet, targetReplicatedJobs: [a]}]
  volumeClaimPolicies:
    invalid: [[{templates: [{metadata: {name: unmounted}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}]]
trainjob:
  trainer.numNodes: {valid: [1, 1000], invalid: [0, 100001]}
  trainer.image: {valid: [example.com/a:1], invalid: [" a"]}
  trainer.env: {valid: [[{name: HOME, value: /a}, {name: RANK, value: $(PET_NODE_RANK)}]], invalid: [[{name: RANK, value: "0"}], [{name: A, value: 1}]]}
  trainer.resourcesPerNode:
    valid: [{limits: {cpu: 250m}}, {requests: {memory: 2Gi}}, {requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 1}}]
    invalid: [{limits: {cpu: 0.5}}, {limits: {memory: 1GB}}, {limits: {cpu: "-1"}}]
  patch.metadata.labels: {valid: [{team: a}], invalid: [{team: a/b}]}
  patch.spec.tolerations: {valid: [[{key: gpu, operator: Exists}]], invalid: [[{key: gpu, operator: Any}]]}
  patch.spec.securityContext: {valid: [{runAsNonRoot: true, runAsUser: 70000}], invalid: [{runAsUser: -1}]}
  patch.spec:
    valid:
      - {volumes: [{name: data, emptyDir: {}}], containers: [{name: node, volumeMounts: [{name: data, mountPath: /tmp, subPath: a}]}]}
      - {volumes: [{name: own}], containers: [{name: node, volumeMounts: [{name: own, mountPath: /dev/shm/}]}]}
      - {volumes: [{name: trainyard-home}], containers: [{name: node, securityContext: {readOnlyRootFilesystem: true}}]}
    invalid:
      - {containers: [{name: main}]}
      - {volumes: [{name: a}, {name: b}], containers: [{name: node, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /a}]}]}
      - {volumes: [{name: a}], containers: [{name: node, volumeMounts: [{name: a, mountPath: /a, subPath: /b}]}]}
      - {volumes: [{name: a}], containers: [{name: node, volumeMounts: [{name: a, mountPath: /a, mountPropagation: Bidirectional}]}]}
