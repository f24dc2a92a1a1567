# Generated from config/crds/trainjobs.yaml by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: trainjobs.trainer.kubeflow.org
spec:
  group: trainer.kubeflow.org
  names:
    kind: TrainJob
    plural: trainjobs
    singular: trainjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.diagnosis.reason
      name: Reason
      type: string
    - jsonPath: .status.readyNodes
      name: Ready
      type: integer
    - jsonPath: .status.totalNodes
      name: Nodes
      type: integer
    - jsonPath: .status.restarts
      name: Restarts
      type: integer
    - jsonPath: .status.trainerStatus.progressPercentage
      name: Progress
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          One training run. The operator combines it with a runtime and runs the result
          as a JobSet.
        properties:
          apiVersion:
            description: trainer.kubeflow.org/v1alpha1
            type: string
          kind:
            description: The kind of this object.
            type: string
          metadata:
            type: object
          spec:
            description: What to train, and with which runtime.
            properties:
              activeDeadlineSeconds:
                description: >-
                  Fails the job this long after its creation or its latest resume. Not checked
                  while suspended. Immutable.
                format: int64
                minimum: 1.0
                type: integer
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
              initializer:
                description: >-
                  Where the runtime's initializer jobs fetch the dataset and the model from.
                  Immutable.
                properties:
                  dataset:
                    description: Settings for the runtime's dataset-initializer step.
                    properties:
                      env:
                        description: Variables for the container. They override the runtime's.
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  - name
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - {}
                                      - {}
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  required:
                                  - resource
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  - name
                                  type: object
                              type: object
                          required:
                          - name
                          type: object
                        maxItems: 128
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      secretRef:
                        description: A Secret in the job's namespace. Each of its keys becomes a variable.
                        properties:
                          name:
                            type: string
                        required:
                        - name
                        type: object
                      storageUri:
                        description: >-
                          What to fetch, such as `hf://org/repo` or `s3://bucket/prefix`. The container
                          gets it as `STORAGE_URI`.
                        maxLength: 2048
                        pattern: ^([A-Za-z][A-Za-z0-9+.-]*://.+)?$
                        type: string
                    type: object
                  model:
                    description: Settings for the runtime's model-initializer step.
                    properties:
                      env:
                        description: Variables for the container. They override the runtime's.
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  - name
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - {}
                                      - {}
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  required:
                                  - resource
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  - name
                                  type: object
                              type: object
                          required:
                          - name
                          type: object
                        maxItems: 128
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      secretRef:
                        description: A Secret in the job's namespace. Each of its keys becomes a variable.
                        properties:
                          name:
                            type: string
                        required:
                        - name
                        type: object
                      storageUri:
                        description: >-
                          What to fetch, such as `hf://org/repo` or `s3://bucket/prefix`. The container
                          gets it as `STORAGE_URI`.
                        maxLength: 2048
                        pattern: ^([A-Za-z][A-Za-z0-9+.-]*://.+)?$
                        type: string
                    type: object
                type: object
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
              managedBy:
                default: trainer.kubeflow.org/trainjob-controller
                description: >-
                  The controller that runs this job. With `kueue.x-k8s.io/multikueue` this
                  operator leaves it alone. Immutable.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
                - message: must be trainer.kubeflow.org/trainjob-controller or kueue.x-k8s.io/multikueue
                  rule: >-
                    self in ['trainer.kubeflow.org/trainjob-controller',
                    'kueue.x-k8s.io/multikueue']
              runtimePatches:
                description: Changes to the runtime's template for this job alone, applied in list order.
                items:
                  description: One party's changes to the runtime.
                  properties:
                    manager:
                      description: Who owns this entry, as a domain and a path, such as `example.com/team`.
                      maxLength: 253
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: field is immutable
                        rule: self == oldSelf
                    time:
                      description: When the entry last changed. It plays no part in the order.
                      format: date-time
                      type: string
                    trainingRuntimeSpec:
                      description: The changes, in the shape of a runtime's spec.
                      properties:
                        template:
                          description: Changes to the JobSet.
                          properties:
                            metadata:
                              description: Labels and annotations for the JobSet.
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              description: Changes to the JobSet's spec.
                              properties:
                                replicatedJobs:
                                  description: Changes to the runtime's jobs. A patch cannot add a job.
                                  items:
                                    description: Changes to one of the runtime's jobs.
                                    properties:
                                      name:
                                        description: The job's name in the runtime.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                      template:
                                        description: Changes to its Job template.
                                        properties:
                                          metadata:
                                            description: Labels and annotations for the Job. Immutable.
                                            properties:
                                              annotations:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                              finalizers:
                                                items:
                                                  type: string
                                                type: array
                                              labels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                              name:
                                                type: string
                                              namespace:
                                                type: string
                                            type: object
                                          spec:
                                            description: Changes to the Job's spec.
                                            properties:
                                              template:
                                                description: Changes to its pod template.
                                                properties:
                                                  metadata:
                                                    description: Labels and annotations for the pods. They may change while the job is suspended.
                                                    properties:
                                                      annotations:
                                                        additionalProperties:
                                                          type: string
                                                        type: object
                                                      finalizers:
                                                        items:
                                                          type: string
                                                        type: array
                                                      labels:
                                                        additionalProperties:
                                                          type: string
                                                        type: object
                                                      name:
                                                        type: string
                                                      namespace:
                                                        type: string
                                                    type: object
                                                  spec:
                                                    description: Changes to the pods' spec.
                                                    properties:
                                                      affinity:
                                                        description: Merged into the pod's affinity. A list in it replaces the runtime's. Immutable.
                                                        properties:
                                                          nodeAffinity:
                                                            properties:
                                                              preferredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    preference:
                                                                      properties:
                                                                        matchExpressions:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                        matchFields:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                      type: object
                                                                    weight:
                                                                      format: int32
                                                                      type: integer
                                                                  required:
                                                                  - preference
                                                                  - weight
                                                                  type: object
                                                                type: array
                                                              requiredDuringSchedulingIgnoredDuringExecution:
                                                                properties:
                                                                  nodeSelectorTerms:
                                                                    items:
                                                                      properties:
                                                                        matchExpressions:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                        matchFields:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                      type: object
                                                                    type: array
                                                                required:
                                                                - nodeSelectorTerms
                                                                type: object
                                                            type: object
                                                          podAffinity:
                                                            properties:
                                                              preferredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    podAffinityTerm:
                                                                      properties:
                                                                        labelSelector:
                                                                          properties:
                                                                            matchExpressions:
                                                                              items:
                                                                                properties:
                                                                                  key:
                                                                                    type: string
                                                                                  operator:
                                                                                    type: string
                                                                                  values:
                                                                                    items:
                                                                                      type: string
                                                                                    type: array
                                                                                required:
                                                                                - key
                                                                                - operator
                                                                                type: object
                                                                              type: array
                                                                            matchLabels:
                                                                              additionalProperties:
                                                                                type: string
                                                                              type: object
                                                                          type: object
                                                                        matchLabelKeys:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        mismatchLabelKeys:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        namespaceSelector:
                                                                          properties:
                                                                            matchExpressions:
                                                                              items:
                                                                                properties:
                                                                                  key:
                                                                                    type: string
                                                                                  operator:
                                                                                    type: string
                                                                                  values:
                                                                                    items:
                                                                                      type: string
                                                                                    type: array
                                                                                required:
                                                                                - key
                                                                                - operator
                                                                                type: object
                                                                              type: array
                                                                            matchLabels:
                                                                              additionalProperties:
                                                                                type: string
                                                                              type: object
                                                                          type: object
                                                                        namespaces:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        topologyKey:
                                                                          type: string
                                                                      required:
                                                                      - topologyKey
                                                                      type: object
                                                                    weight:
                                                                      format: int32
                                                                      type: integer
                                                                  required:
                                                                  - podAffinityTerm
                                                                  - weight
                                                                  type: object
                                                                type: array
                                                              requiredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    labelSelector:
                                                                      properties:
                                                                        matchExpressions:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                        matchLabels:
                                                                          additionalProperties:
                                                                            type: string
                                                                          type: object
                                                                      type: object
                                                                    matchLabelKeys:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    mismatchLabelKeys:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    namespaceSelector:
                                                                      properties:
                                                                        matchExpressions:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                        matchLabels:
                                                                          additionalProperties:
                                                                            type: string
                                                                          type: object
                                                                      type: object
                                                                    namespaces:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    topologyKey:
                                                                      type: string
                                                                  required:
                                                                  - topologyKey
                                                                  type: object
                                                                type: array
                                                            type: object
                                                          podAntiAffinity:
                                                            properties:
                                                              preferredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    podAffinityTerm:
                                                                      properties:
                                                                        labelSelector:
                                                                          properties:
                                                                            matchExpressions:
                                                                              items:
                                                                                properties:
                                                                                  key:
                                                                                    type: string
                                                                                  operator:
                                                                                    type: string
                                                                                  values:
                                                                                    items:
                                                                                      type: string
                                                                                    type: array
                                                                                required:
                                                                                - key
                                                                                - operator
                                                                                type: object
                                                                              type: array
                                                                            matchLabels:
                                                                              additionalProperties:
                                                                                type: string
                                                                              type: object
                                                                          type: object
                                                                        matchLabelKeys:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        mismatchLabelKeys:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        namespaceSelector:
                                                                          properties:
                                                                            matchExpressions:
                                                                              items:
                                                                                properties:
                                                                                  key:
                                                                                    type: string
                                                                                  operator:
                                                                                    type: string
                                                                                  values:
                                                                                    items:
                                                                                      type: string
                                                                                    type: array
                                                                                required:
                                                                                - key
                                                                                - operator
                                                                                type: object
                                                                              type: array
                                                                            matchLabels:
                                                                              additionalProperties:
                                                                                type: string
                                                                              type: object
                                                                          type: object
                                                                        namespaces:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        topologyKey:
                                                                          type: string
                                                                      required:
                                                                      - topologyKey
                                                                      type: object
                                                                    weight:
                                                                      format: int32
                                                                      type: integer
                                                                  required:
                                                                  - podAffinityTerm
                                                                  - weight
                                                                  type: object
                                                                type: array
                                                              requiredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    labelSelector:
                                                                      properties:
                                                                        matchExpressions:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                        matchLabels:
                                                                          additionalProperties:
                                                                            type: string
                                                                          type: object
                                                                      type: object
                                                                    matchLabelKeys:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    mismatchLabelKeys:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    namespaceSelector:
                                                                      properties:
                                                                        matchExpressions:
                                                                          items:
                                                                            properties:
                                                                              key:
                                                                                type: string
                                                                              operator:
                                                                                type: string
                                                                              values:
                                                                                items:
                                                                                  type: string
                                                                                type: array
                                                                            required:
                                                                            - key
                                                                            - operator
                                                                            type: object
                                                                          type: array
                                                                        matchLabels:
                                                                          additionalProperties:
                                                                            type: string
                                                                          type: object
                                                                      type: object
                                                                    namespaces:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    topologyKey:
                                                                      type: string
                                                                  required:
                                                                  - topologyKey
                                                                  type: object
                                                                type: array
                                                            type: object
                                                        type: object
                                                      containers:
                                                        description: Changes to the runtime's containers. Immutable.
                                                        items:
                                                          description: Changes to one container.
                                                          properties:
                                                            env:
                                                              description: >-
                                                                Variables to add or override. The trainer and the initializers take theirs from
                                                                their own `env` fields.
                                                              items:
                                                                properties:
                                                                  name:
                                                                    type: string
                                                                  value:
                                                                    type: string
                                                                  valueFrom:
                                                                    properties:
                                                                      configMapKeyRef:
                                                                        properties:
                                                                          key:
                                                                            type: string
                                                                          name:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                        required:
                                                                        - key
                                                                        - name
                                                                        type: object
                                                                      fieldRef:
                                                                        properties:
                                                                          apiVersion:
                                                                            type: string
                                                                          fieldPath:
                                                                            type: string
                                                                        required:
                                                                        - fieldPath
                                                                        type: object
                                                                      fileKeyRef:
                                                                        properties:
                                                                          key:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                          path:
                                                                            type: string
                                                                          volumeName:
                                                                            type: string
                                                                        required:
                                                                        - key
                                                                        - path
                                                                        - volumeName
                                                                        type: object
                                                                      resourceFieldRef:
                                                                        properties:
                                                                          containerName:
                                                                            type: string
                                                                          divisor:
                                                                            anyOf:
                                                                            - {}
                                                                            - {}
                                                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                            x-kubernetes-int-or-string: true
                                                                          resource:
                                                                            type: string
                                                                        required:
                                                                        - resource
                                                                        type: object
                                                                      secretKeyRef:
                                                                        properties:
                                                                          key:
                                                                            type: string
                                                                          name:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                        required:
                                                                        - key
                                                                        - name
                                                                        type: object
                                                                    type: object
                                                                required:
                                                                - name
                                                                type: object
                                                              maxItems: 128
                                                              type: array
                                                              x-kubernetes-list-map-keys:
                                                              - name
                                                              x-kubernetes-list-type: map
                                                            name:
                                                              description: The container's name in the runtime. A patch cannot add a container.
                                                              maxLength: 253
                                                              minLength: 1
                                                              type: string
                                                            resources:
                                                              description: Requests and limits, laid over the runtime's key by key.
                                                              properties:
                                                                claims:
                                                                  items:
                                                                    properties:
                                                                      name:
                                                                        type: string
                                                                      request:
                                                                        type: string
                                                                    required:
                                                                    - name
                                                                    type: object
                                                                  type: array
                                                                  x-kubernetes-list-map-keys:
                                                                  - name
                                                                  x-kubernetes-list-type: map
                                                                limits:
                                                                  additionalProperties:
                                                                    anyOf:
                                                                    - {}
                                                                    - {}
                                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                    x-kubernetes-int-or-string: true
                                                                  type: object
                                                                requests:
                                                                  additionalProperties:
                                                                    anyOf:
                                                                    - {}
                                                                    - {}
                                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                    x-kubernetes-int-or-string: true
                                                                  type: object
                                                              type: object
                                                            securityContext:
                                                              description: Merged into the container's security context.
                                                              properties:
                                                                allowPrivilegeEscalation:
                                                                  type: boolean
                                                                appArmorProfile:
                                                                  properties:
                                                                    localhostProfile:
                                                                      type: string
                                                                    type:
                                                                      type: string
                                                                  required:
                                                                  - type
                                                                  type: object
                                                                capabilities:
                                                                  properties:
                                                                    add:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    drop:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                  type: object
                                                                privileged:
                                                                  type: boolean
                                                                procMount:
                                                                  type: string
                                                                readOnlyRootFilesystem:
                                                                  type: boolean
                                                                runAsGroup:
                                                                  format: int64
                                                                  type: integer
                                                                runAsNonRoot:
                                                                  type: boolean
                                                                runAsUser:
                                                                  format: int64
                                                                  type: integer
                                                                seLinuxOptions:
                                                                  properties:
                                                                    level:
                                                                      type: string
                                                                    role:
                                                                      type: string
                                                                    type:
                                                                      type: string
                                                                    user:
                                                                      type: string
                                                                  type: object
                                                                seccompProfile:
                                                                  properties:
                                                                    localhostProfile:
                                                                      type: string
                                                                    type:
                                                                      type: string
                                                                  required:
                                                                  - type
                                                                  type: object
                                                                windowsOptions:
                                                                  properties:
                                                                    gmsaCredentialSpec:
                                                                      type: string
                                                                    gmsaCredentialSpecName:
                                                                      type: string
                                                                    hostProcess:
                                                                      type: boolean
                                                                    runAsUserName:
                                                                      type: string
                                                                  type: object
                                                              type: object
                                                            volumeMounts:
                                                              description: Mounts to add, or to change by mount path.
                                                              items:
                                                                properties:
                                                                  bindMountOptions:
                                                                    items:
                                                                      type: string
                                                                    type: array
                                                                  mountPath:
                                                                    type: string
                                                                  mountPropagation:
                                                                    type: string
                                                                  name:
                                                                    type: string
                                                                  readOnly:
                                                                    type: boolean
                                                                  recursiveReadOnly:
                                                                    type: string
                                                                  subPath:
                                                                    type: string
                                                                  subPathExpr:
                                                                    type: string
                                                                required:
                                                                - mountPath
                                                                - name
                                                                type: object
                                                              maxItems: 128
                                                              type: array
                                                              x-kubernetes-list-map-keys:
                                                              - name
                                                              x-kubernetes-list-type: map
                                                          required:
                                                          - name
                                                          type: object
                                                        maxItems: 64
                                                        type: array
                                                        x-kubernetes-list-map-keys:
                                                        - name
                                                        x-kubernetes-list-type: map
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      imagePullSecrets:
                                                        description: Image pull Secrets to add. Immutable.
                                                        items:
                                                          properties:
                                                            name:
                                                              type: string
                                                          required:
                                                          - name
                                                          type: object
                                                        maxItems: 64
                                                        type: array
                                                        x-kubernetes-list-map-keys:
                                                        - name
                                                        x-kubernetes-list-type: map
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      initContainers:
                                                        description: Changes to the runtime's init containers. Immutable.
                                                        items:
                                                          description: Changes to one container.
                                                          properties:
                                                            env:
                                                              description: >-
                                                                Variables to add or override. The trainer and the initializers take theirs from
                                                                their own `env` fields.
                                                              items:
                                                                properties:
                                                                  name:
                                                                    type: string
                                                                  value:
                                                                    type: string
                                                                  valueFrom:
                                                                    properties:
                                                                      configMapKeyRef:
                                                                        properties:
                                                                          key:
                                                                            type: string
                                                                          name:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                        required:
                                                                        - key
                                                                        - name
                                                                        type: object
                                                                      fieldRef:
                                                                        properties:
                                                                          apiVersion:
                                                                            type: string
                                                                          fieldPath:
                                                                            type: string
                                                                        required:
                                                                        - fieldPath
                                                                        type: object
                                                                      fileKeyRef:
                                                                        properties:
                                                                          key:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                          path:
                                                                            type: string
                                                                          volumeName:
                                                                            type: string
                                                                        required:
                                                                        - key
                                                                        - path
                                                                        - volumeName
                                                                        type: object
                                                                      resourceFieldRef:
                                                                        properties:
                                                                          containerName:
                                                                            type: string
                                                                          divisor:
                                                                            anyOf:
                                                                            - {}
                                                                            - {}
                                                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                            x-kubernetes-int-or-string: true
                                                                          resource:
                                                                            type: string
                                                                        required:
                                                                        - resource
                                                                        type: object
                                                                      secretKeyRef:
                                                                        properties:
                                                                          key:
                                                                            type: string
                                                                          name:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                        required:
                                                                        - key
                                                                        - name
                                                                        type: object
                                                                    type: object
                                                                required:
                                                                - name
                                                                type: object
                                                              maxItems: 128
                                                              type: array
                                                              x-kubernetes-list-map-keys:
                                                              - name
                                                              x-kubernetes-list-type: map
                                                            name:
                                                              description: The container's name in the runtime. A patch cannot add a container.
                                                              maxLength: 253
                                                              minLength: 1
                                                              type: string
                                                            resources:
                                                              description: Requests and limits, laid over the runtime's key by key.
                                                              properties:
                                                                claims:
                                                                  items:
                                                                    properties:
                                                                      name:
                                                                        type: string
                                                                      request:
                                                                        type: string
                                                                    required:
                                                                    - name
                                                                    type: object
                                                                  type: array
                                                                  x-kubernetes-list-map-keys:
                                                                  - name
                                                                  x-kubernetes-list-type: map
                                                                limits:
                                                                  additionalProperties:
                                                                    anyOf:
                                                                    - {}
                                                                    - {}
                                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                    x-kubernetes-int-or-string: true
                                                                  type: object
                                                                requests:
                                                                  additionalProperties:
                                                                    anyOf:
                                                                    - {}
                                                                    - {}
                                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                    x-kubernetes-int-or-string: true
                                                                  type: object
                                                              type: object
                                                            securityContext:
                                                              description: Merged into the container's security context.
                                                              properties:
                                                                allowPrivilegeEscalation:
                                                                  type: boolean
                                                                appArmorProfile:
                                                                  properties:
                                                                    localhostProfile:
                                                                      type: string
                                                                    type:
                                                                      type: string
                                                                  required:
                                                                  - type
                                                                  type: object
                                                                capabilities:
                                                                  properties:
                                                                    add:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                    drop:
                                                                      items:
                                                                        type: string
                                                                      type: array
                                                                  type: object
                                                                privileged:
                                                                  type: boolean
                                                                procMount:
                                                                  type: string
                                                                readOnlyRootFilesystem:
                                                                  type: boolean
                                                                runAsGroup:
                                                                  format: int64
                                                                  type: integer
                                                                runAsNonRoot:
                                                                  type: boolean
                                                                runAsUser:
                                                                  format: int64
                                                                  type: integer
                                                                seLinuxOptions:
                                                                  properties:
                                                                    level:
                                                                      type: string
                                                                    role:
                                                                      type: string
                                                                    type:
                                                                      type: string
                                                                    user:
                                                                      type: string
                                                                  type: object
                                                                seccompProfile:
                                                                  properties:
                                                                    localhostProfile:
                                                                      type: string
                                                                    type:
                                                                      type: string
                                                                  required:
                                                                  - type
                                                                  type: object
                                                                windowsOptions:
                                                                  properties:
                                                                    gmsaCredentialSpec:
                                                                      type: string
                                                                    gmsaCredentialSpecName:
                                                                      type: string
                                                                    hostProcess:
                                                                      type: boolean
                                                                    runAsUserName:
                                                                      type: string
                                                                  type: object
                                                              type: object
                                                            volumeMounts:
                                                              description: Mounts to add, or to change by mount path.
                                                              items:
                                                                properties:
                                                                  bindMountOptions:
                                                                    items:
                                                                      type: string
                                                                    type: array
                                                                  mountPath:
                                                                    type: string
                                                                  mountPropagation:
                                                                    type: string
                                                                  name:
                                                                    type: string
                                                                  readOnly:
                                                                    type: boolean
                                                                  recursiveReadOnly:
                                                                    type: string
                                                                  subPath:
                                                                    type: string
                                                                  subPathExpr:
                                                                    type: string
                                                                required:
                                                                - mountPath
                                                                - name
                                                                type: object
                                                              maxItems: 128
                                                              type: array
                                                              x-kubernetes-list-map-keys:
                                                              - name
                                                              x-kubernetes-list-type: map
                                                          required:
                                                          - name
                                                          type: object
                                                        maxItems: 64
                                                        type: array
                                                        x-kubernetes-list-map-keys:
                                                        - name
                                                        x-kubernetes-list-type: map
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      nodeSelector:
                                                        additionalProperties:
                                                          type: string
                                                        description: >-
                                                          Node labels to require, merged key by key. They may change while the job is
                                                          suspended.
                                                        type: object
                                                      resourceClaims:
                                                        description: Device claims to add, or to change by name. Immutable.
                                                        items:
                                                          properties:
                                                            name:
                                                              type: string
                                                            resourceClaimName:
                                                              type: string
                                                            resourceClaimTemplateName:
                                                              type: string
                                                          required:
                                                          - name
                                                          type: object
                                                        maxItems: 32
                                                        type: array
                                                        x-kubernetes-list-map-keys:
                                                        - name
                                                        x-kubernetes-list-type: map
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      schedulerName:
                                                        description: The scheduler that places the pods. Immutable.
                                                        maxLength: 253
                                                        minLength: 1
                                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                                        type: string
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      schedulingGates:
                                                        description: Scheduling gates to add. They may change while the job is suspended.
                                                        items:
                                                          properties:
                                                            name:
                                                              type: string
                                                          required:
                                                          - name
                                                          type: object
                                                        maxItems: 16
                                                        type: array
                                                        x-kubernetes-list-map-keys:
                                                        - name
                                                        x-kubernetes-list-type: map
                                                      securityContext:
                                                        description: Merged into the pod's security context. Immutable.
                                                        properties:
                                                          appArmorProfile:
                                                            properties:
                                                              localhostProfile:
                                                                type: string
                                                              type:
                                                                type: string
                                                            required:
                                                            - type
                                                            type: object
                                                          fsGroup:
                                                            format: int64
                                                            type: integer
                                                          fsGroupChangePolicy:
                                                            type: string
                                                          runAsGroup:
                                                            format: int64
                                                            type: integer
                                                          runAsNonRoot:
                                                            type: boolean
                                                          runAsUser:
                                                            format: int64
                                                            type: integer
                                                          seLinuxChangePolicy:
                                                            type: string
                                                          seLinuxOptions:
                                                            properties:
                                                              level:
                                                                type: string
                                                              role:
                                                                type: string
                                                              type:
                                                                type: string
                                                              user:
                                                                type: string
                                                            type: object
                                                          seccompProfile:
                                                            properties:
                                                              localhostProfile:
                                                                type: string
                                                              type:
                                                                type: string
                                                            required:
                                                            - type
                                                            type: object
                                                          supplementalGroups:
                                                            items:
                                                              format: int64
                                                              type: integer
                                                            type: array
                                                          supplementalGroupsPolicy:
                                                            type: string
                                                          sysctls:
                                                            items:
                                                              properties:
                                                                name:
                                                                  type: string
                                                                value:
                                                                  type: string
                                                              required:
                                                              - name
                                                              - value
                                                              type: object
                                                            type: array
                                                          windowsOptions:
                                                            properties:
                                                              gmsaCredentialSpec:
                                                                type: string
                                                              gmsaCredentialSpecName:
                                                                type: string
                                                              hostProcess:
                                                                type: boolean
                                                              runAsUserName:
                                                                type: string
                                                            type: object
                                                        type: object
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      serviceAccountName:
                                                        description: The ServiceAccount that the pods run as. Immutable.
                                                        maxLength: 253
                                                        type: string
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      terminationGracePeriodSeconds:
                                                        description: How long a pod may take to stop. Immutable.
                                                        format: int64
                                                        minimum: 0.0
                                                        type: integer
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      tolerations:
                                                        description: Tolerations to add to the runtime's. They may change while the job is suspended.
                                                        items:
                                                          properties:
                                                            effect:
                                                              type: string
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            tolerationSeconds:
                                                              format: int64
                                                              type: integer
                                                            value:
                                                              type: string
                                                          type: object
                                                        maxItems: 128
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                      volumes:
                                                        description: >-
                                                          Volumes to add, or to change by name. A volume of another type replaces the
                                                          runtime's. Immutable.
                                                        items:
                                                          properties:
                                                            awsElasticBlockStore:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                partition:
                                                                  format: int32
                                                                  type: integer
                                                                readOnly:
                                                                  type: boolean
                                                                volumeID:
                                                                  type: string
                                                              required:
                                                              - volumeID
                                                              type: object
                                                            azureDisk:
                                                              properties:
                                                                cachingMode:
                                                                  type: string
                                                                diskName:
                                                                  type: string
                                                                diskURI:
                                                                  type: string
                                                                fsType:
                                                                  type: string
                                                                kind:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                              required:
                                                              - diskName
                                                              - diskURI
                                                              type: object
                                                            azureFile:
                                                              properties:
                                                                readOnly:
                                                                  type: boolean
                                                                secretName:
                                                                  type: string
                                                                shareName:
                                                                  type: string
                                                              required:
                                                              - secretName
                                                              - shareName
                                                              type: object
                                                            cephfs:
                                                              properties:
                                                                monitors:
                                                                  items:
                                                                    type: string
                                                                  type: array
                                                                path:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                secretFile:
                                                                  type: string
                                                                secretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                                user:
                                                                  type: string
                                                              required:
                                                              - monitors
                                                              type: object
                                                            cinder:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                secretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                                volumeID:
                                                                  type: string
                                                              required:
                                                              - volumeID
                                                              type: object
                                                            configMap:
                                                              properties:
                                                                defaultMode:
                                                                  format: int32
                                                                  type: integer
                                                                defaultUser:
                                                                  format: int64
                                                                  type: integer
                                                                items:
                                                                  items:
                                                                    properties:
                                                                      key:
                                                                        type: string
                                                                      mode:
                                                                        format: int32
                                                                        type: integer
                                                                      path:
                                                                        type: string
                                                                      user:
                                                                        format: int64
                                                                        type: integer
                                                                    required:
                                                                    - key
                                                                    - path
                                                                    type: object
                                                                  type: array
                                                                name:
                                                                  type: string
                                                                optional:
                                                                  type: boolean
                                                              required:
                                                              - name
                                                              type: object
                                                            csi:
                                                              properties:
                                                                driver:
                                                                  type: string
                                                                fsType:
                                                                  type: string
                                                                nodePublishSecretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                                readOnly:
                                                                  type: boolean
                                                                volumeAttributes:
                                                                  additionalProperties:
                                                                    type: string
                                                                  type: object
                                                              required:
                                                              - driver
                                                              type: object
                                                            downwardAPI:
                                                              properties:
                                                                defaultMode:
                                                                  format: int32
                                                                  type: integer
                                                                defaultUser:
                                                                  format: int64
                                                                  type: integer
                                                                items:
                                                                  items:
                                                                    properties:
                                                                      fieldRef:
                                                                        properties:
                                                                          apiVersion:
                                                                            type: string
                                                                          fieldPath:
                                                                            type: string
                                                                        required:
                                                                        - fieldPath
                                                                        type: object
                                                                      mode:
                                                                        format: int32
                                                                        type: integer
                                                                      path:
                                                                        type: string
                                                                      resourceFieldRef:
                                                                        properties:
                                                                          containerName:
                                                                            type: string
                                                                          divisor:
                                                                            anyOf:
                                                                            - {}
                                                                            - {}
                                                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                            x-kubernetes-int-or-string: true
                                                                          resource:
                                                                            type: string
                                                                        required:
                                                                        - resource
                                                                        type: object
                                                                      user:
                                                                        format: int64
                                                                        type: integer
                                                                    required:
                                                                    - path
                                                                    type: object
                                                                  type: array
                                                              type: object
                                                            emptyDir:
                                                              properties:
                                                                medium:
                                                                  type: string
                                                                mode:
                                                                  format: int32
                                                                  type: integer
                                                                sizeLimit:
                                                                  anyOf:
                                                                  - {}
                                                                  - {}
                                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                  x-kubernetes-int-or-string: true
                                                              type: object
                                                            ephemeral:
                                                              properties:
                                                                volumeClaimTemplate:
                                                                  properties:
                                                                    metadata:
                                                                      properties:
                                                                        annotations:
                                                                          additionalProperties:
                                                                            type: string
                                                                          type: object
                                                                        finalizers:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        labels:
                                                                          additionalProperties:
                                                                            type: string
                                                                          type: object
                                                                        name:
                                                                          type: string
                                                                        namespace:
                                                                          type: string
                                                                      type: object
                                                                    spec:
                                                                      properties:
                                                                        accessModes:
                                                                          items:
                                                                            type: string
                                                                          type: array
                                                                        dataSource:
                                                                          properties:
                                                                            apiGroup:
                                                                              type: string
                                                                            kind:
                                                                              type: string
                                                                            name:
                                                                              type: string
                                                                          required:
                                                                          - kind
                                                                          - name
                                                                          type: object
                                                                        dataSourceRef:
                                                                          properties:
                                                                            apiGroup:
                                                                              type: string
                                                                            kind:
                                                                              type: string
                                                                            name:
                                                                              type: string
                                                                            namespace:
                                                                              type: string
                                                                          required:
                                                                          - kind
                                                                          - name
                                                                          type: object
                                                                        resources:
                                                                          properties:
                                                                            limits:
                                                                              additionalProperties:
                                                                                anyOf:
                                                                                - {}
                                                                                - {}
                                                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                                x-kubernetes-int-or-string: true
                                                                              type: object
                                                                            requests:
                                                                              additionalProperties:
                                                                                anyOf:
                                                                                - {}
                                                                                - {}
                                                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                                x-kubernetes-int-or-string: true
                                                                              type: object
                                                                          type: object
                                                                        selector:
                                                                          properties:
                                                                            matchExpressions:
                                                                              items:
                                                                                properties:
                                                                                  key:
                                                                                    type: string
                                                                                  operator:
                                                                                    type: string
                                                                                  values:
                                                                                    items:
                                                                                      type: string
                                                                                    type: array
                                                                                required:
                                                                                - key
                                                                                - operator
                                                                                type: object
                                                                              type: array
                                                                            matchLabels:
                                                                              additionalProperties:
                                                                                type: string
                                                                              type: object
                                                                          type: object
                                                                        storageClassName:
                                                                          type: string
                                                                        volumeAttributesClassName:
                                                                          type: string
                                                                        volumeMode:
                                                                          type: string
                                                                        volumeName:
                                                                          type: string
                                                                      type: object
                                                                  required:
                                                                  - spec
                                                                  type: object
                                                              type: object
                                                            fc:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                lun:
                                                                  format: int32
                                                                  type: integer
                                                                readOnly:
                                                                  type: boolean
                                                                targetWWNs:
                                                                  items:
                                                                    type: string
                                                                  type: array
                                                                wwids:
                                                                  items:
                                                                    type: string
                                                                  type: array
                                                              type: object
                                                            flexVolume:
                                                              properties:
                                                                driver:
                                                                  type: string
                                                                fsType:
                                                                  type: string
                                                                options:
                                                                  additionalProperties:
                                                                    type: string
                                                                  type: object
                                                                readOnly:
                                                                  type: boolean
                                                                secretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                              required:
                                                              - driver
                                                              type: object
                                                            flocker:
                                                              properties:
                                                                datasetName:
                                                                  type: string
                                                                datasetUUID:
                                                                  type: string
                                                              type: object
                                                            gcePersistentDisk:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                partition:
                                                                  format: int32
                                                                  type: integer
                                                                pdName:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                              required:
                                                              - pdName
                                                              type: object
                                                            gitRepo:
                                                              properties:
                                                                directory:
                                                                  type: string
                                                                repository:
                                                                  type: string
                                                                revision:
                                                                  type: string
                                                              required:
                                                              - repository
                                                              type: object
                                                            glusterfs:
                                                              properties:
                                                                endpoints:
                                                                  type: string
                                                                path:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                              required:
                                                              - endpoints
                                                              - path
                                                              type: object
                                                            hostPath:
                                                              properties:
                                                                path:
                                                                  type: string
                                                                type:
                                                                  type: string
                                                              required:
                                                              - path
                                                              type: object
                                                            image:
                                                              properties:
                                                                pullPolicy:
                                                                  type: string
                                                                reference:
                                                                  type: string
                                                              type: object
                                                            iscsi:
                                                              properties:
                                                                chapAuthDiscovery:
                                                                  type: boolean
                                                                chapAuthSession:
                                                                  type: boolean
                                                                fsType:
                                                                  type: string
                                                                initiatorName:
                                                                  type: string
                                                                iqn:
                                                                  type: string
                                                                iscsiInterface:
                                                                  type: string
                                                                lun:
                                                                  format: int32
                                                                  type: integer
                                                                portals:
                                                                  items:
                                                                    type: string
                                                                  type: array
                                                                readOnly:
                                                                  type: boolean
                                                                secretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                                targetPortal:
                                                                  type: string
                                                              required:
                                                              - iqn
                                                              - lun
                                                              - targetPortal
                                                              type: object
                                                            name:
                                                              type: string
                                                            nfs:
                                                              properties:
                                                                path:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                server:
                                                                  type: string
                                                              required:
                                                              - path
                                                              - server
                                                              type: object
                                                            persistentVolumeClaim:
                                                              properties:
                                                                claimName:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                              required:
                                                              - claimName
                                                              type: object
                                                            photonPersistentDisk:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                pdID:
                                                                  type: string
                                                              required:
                                                              - pdID
                                                              type: object
                                                            portworxVolume:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                volumeID:
                                                                  type: string
                                                              required:
                                                              - volumeID
                                                              type: object
                                                            projected:
                                                              properties:
                                                                defaultMode:
                                                                  format: int32
                                                                  type: integer
                                                                defaultUser:
                                                                  format: int64
                                                                  type: integer
                                                                sources:
                                                                  items:
                                                                    properties:
                                                                      clusterTrustBundle:
                                                                        properties:
                                                                          labelSelector:
                                                                            properties:
                                                                              matchExpressions:
                                                                                items:
                                                                                  properties:
                                                                                    key:
                                                                                      type: string
                                                                                    operator:
                                                                                      type: string
                                                                                    values:
                                                                                      items:
                                                                                        type: string
                                                                                      type: array
                                                                                  required:
                                                                                  - key
                                                                                  - operator
                                                                                  type: object
                                                                                type: array
                                                                              matchLabels:
                                                                                additionalProperties:
                                                                                  type: string
                                                                                type: object
                                                                            type: object
                                                                          name:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                          path:
                                                                            type: string
                                                                          signerName:
                                                                            type: string
                                                                          user:
                                                                            format: int64
                                                                            type: integer
                                                                        required:
                                                                        - path
                                                                        type: object
                                                                      configMap:
                                                                        properties:
                                                                          items:
                                                                            items:
                                                                              properties:
                                                                                key:
                                                                                  type: string
                                                                                mode:
                                                                                  format: int32
                                                                                  type: integer
                                                                                path:
                                                                                  type: string
                                                                                user:
                                                                                  format: int64
                                                                                  type: integer
                                                                              required:
                                                                              - key
                                                                              - path
                                                                              type: object
                                                                            type: array
                                                                          name:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                        required:
                                                                        - name
                                                                        type: object
                                                                      downwardAPI:
                                                                        properties:
                                                                          items:
                                                                            items:
                                                                              properties:
                                                                                fieldRef:
                                                                                  properties:
                                                                                    apiVersion:
                                                                                      type: string
                                                                                    fieldPath:
                                                                                      type: string
                                                                                  required:
                                                                                  - fieldPath
                                                                                  type: object
                                                                                mode:
                                                                                  format: int32
                                                                                  type: integer
                                                                                path:
                                                                                  type: string
                                                                                resourceFieldRef:
                                                                                  properties:
                                                                                    containerName:
                                                                                      type: string
                                                                                    divisor:
                                                                                      anyOf:
                                                                                      - {}
                                                                                      - {}
                                                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                                                      x-kubernetes-int-or-string: true
                                                                                    resource:
                                                                                      type: string
                                                                                  required:
                                                                                  - resource
                                                                                  type: object
                                                                                user:
                                                                                  format: int64
                                                                                  type: integer
                                                                              required:
                                                                              - path
                                                                              type: object
                                                                            type: array
                                                                        type: object
                                                                      podCertificate:
                                                                        properties:
                                                                          certificateChainPath:
                                                                            type: string
                                                                          credentialBundlePath:
                                                                            type: string
                                                                          keyPath:
                                                                            type: string
                                                                          keyType:
                                                                            type: string
                                                                          maxExpirationSeconds:
                                                                            format: int32
                                                                            type: integer
                                                                          signerName:
                                                                            type: string
                                                                          user:
                                                                            format: int64
                                                                            type: integer
                                                                          userAnnotations:
                                                                            additionalProperties:
                                                                              type: string
                                                                            type: object
                                                                        required:
                                                                        - keyType
                                                                        - signerName
                                                                        type: object
                                                                      secret:
                                                                        properties:
                                                                          items:
                                                                            items:
                                                                              properties:
                                                                                key:
                                                                                  type: string
                                                                                mode:
                                                                                  format: int32
                                                                                  type: integer
                                                                                path:
                                                                                  type: string
                                                                                user:
                                                                                  format: int64
                                                                                  type: integer
                                                                              required:
                                                                              - key
                                                                              - path
                                                                              type: object
                                                                            type: array
                                                                          name:
                                                                            type: string
                                                                          optional:
                                                                            type: boolean
                                                                        required:
                                                                        - name
                                                                        type: object
                                                                      serviceAccountToken:
                                                                        properties:
                                                                          audience:
                                                                            type: string
                                                                          expirationSeconds:
                                                                            format: int64
                                                                            type: integer
                                                                          path:
                                                                            type: string
                                                                          user:
                                                                            format: int64
                                                                            type: integer
                                                                        required:
                                                                        - path
                                                                        type: object
                                                                    type: object
                                                                  type: array
                                                              type: object
                                                            quobyte:
                                                              properties:
                                                                group:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                registry:
                                                                  type: string
                                                                tenant:
                                                                  type: string
                                                                user:
                                                                  type: string
                                                                volume:
                                                                  type: string
                                                              required:
                                                              - registry
                                                              - volume
                                                              type: object
                                                            rbd:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                image:
                                                                  type: string
                                                                keyring:
                                                                  type: string
                                                                monitors:
                                                                  items:
                                                                    type: string
                                                                  type: array
                                                                pool:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                secretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                                user:
                                                                  type: string
                                                              required:
                                                              - image
                                                              - monitors
                                                              type: object
                                                            scaleIO:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                gateway:
                                                                  type: string
                                                                protectionDomain:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                secretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                                sslEnabled:
                                                                  type: boolean
                                                                storageMode:
                                                                  type: string
                                                                storagePool:
                                                                  type: string
                                                                system:
                                                                  type: string
                                                                volumeName:
                                                                  type: string
                                                              required:
                                                              - gateway
                                                              - secretRef
                                                              - system
                                                              type: object
                                                            secret:
                                                              properties:
                                                                defaultMode:
                                                                  format: int32
                                                                  type: integer
                                                                defaultUser:
                                                                  format: int64
                                                                  type: integer
                                                                items:
                                                                  items:
                                                                    properties:
                                                                      key:
                                                                        type: string
                                                                      mode:
                                                                        format: int32
                                                                        type: integer
                                                                      path:
                                                                        type: string
                                                                      user:
                                                                        format: int64
                                                                        type: integer
                                                                    required:
                                                                    - key
                                                                    - path
                                                                    type: object
                                                                  type: array
                                                                optional:
                                                                  type: boolean
                                                                secretName:
                                                                  type: string
                                                              type: object
                                                            storageos:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                readOnly:
                                                                  type: boolean
                                                                secretRef:
                                                                  properties:
                                                                    name:
                                                                      type: string
                                                                  required:
                                                                  - name
                                                                  type: object
                                                                volumeName:
                                                                  type: string
                                                                volumeNamespace:
                                                                  type: string
                                                              type: object
                                                            vsphereVolume:
                                                              properties:
                                                                fsType:
                                                                  type: string
                                                                storagePolicyID:
                                                                  type: string
                                                                storagePolicyName:
                                                                  type: string
                                                                volumePath:
                                                                  type: string
                                                              required:
                                                              - volumePath
                                                              type: object
                                                          required:
                                                          - name
                                                          type: object
                                                        maxItems: 128
                                                        type: array
                                                        x-kubernetes-list-map-keys:
                                                        - name
                                                        x-kubernetes-list-type: map
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                    type: object
                                                type: object
                                            type: object
                                        type: object
                                    required:
                                    - name
                                    type: object
                                  maxItems: 100
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                              type: object
                          type: object
                      type: object
                  required:
                  - manager
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - manager
                x-kubernetes-list-type: map
              runtimeRef:
                description: The runtime that this job starts from. Immutable.
                properties:
                  apiGroup:
                    default: trainer.kubeflow.org
                    description: The runtime's API group.
                    maxLength: 253
                    type: string
                  kind:
                    default: ClusterTrainingRuntime
                    description: ClusterTrainingRuntime or TrainingRuntime.
                    maxLength: 253
                    type: string
                  name:
                    description: The runtime's name. A TrainingRuntime must be in the job's namespace.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
              suspend:
                default: false
                description: While true, the job has no pods. Setting it on a running job stops them.
                type: boolean
              trainer:
                description: What the training container runs, and on how many nodes. Immutable.
                properties:
                  args:
                    description: Replaces the runtime's args.
                    items:
                      maxLength: 1048576
                      type: string
                    maxItems: 128
                    type: array
                    x-kubernetes-list-type: atomic
                  command:
                    description: >-
                      Replaces the runtime's command. The runtime's args stay unless `args` is set
                      too.
                    items:
                      maxLength: 1048576
                      type: string
                    maxItems: 128
                    type: array
                    x-kubernetes-list-type: atomic
                  env:
                    description: >-
                      Variables for the container. They override the runtime's, and may refer to the
                      framework's, as in `$(PET_NODE_RANK)`. The framework's own cannot be set.
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              required:
                              - fieldPath
                              type: object
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  anyOf:
                                  - {}
                                  - {}
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  x-kubernetes-int-or-string: true
                                resource:
                                  type: string
                              required:
                              - resource
                              type: object
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 128
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  image:
                    description: Replaces the runtime's image.
                    maxLength: 500
                    type: string
                  numNodes:
                    description: The number of training pods. Defaults to the runtime's.
                    format: int32
                    minimum: 1.0
                    type: integer
                  numProcPerNode:
                    description: >-
                      The number of training processes in each pod. Under the Torch policy it
                      defaults to one per accelerator or, with none, one per CPU.
                    format: int32
                    minimum: 1.0
                    type: integer
                  resourceClaimsPerNode:
                    description: Devices that each training pod claims through dynamic resource allocation.
                    items:
                      description: A device claim that is made anew for each training pod.
                      properties:
                        name:
                          description: The claim's name within the pod.
                          maxLength: 63
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        resourceClaimTemplateName:
                          description: The ResourceClaimTemplate to make it from, in the job's namespace.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      - resourceClaimTemplateName
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  resourcesPerNode:
                    description: The container's requests and limits, laid over the runtime's key by key.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - {}
                          - {}
                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          x-kubernetes-int-or-string: true
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - {}
                          - {}
                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          x-kubernetes-int-or-string: true
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: use resourceClaimsPerNode for claims
                      rule: "!has(self.claims) || size(self.claims) == 0"
                type: object
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
            required:
            - runtimeRef
            type: object
            x-kubernetes-validations:
            - message: "trainer is immutable: it cannot be added or removed"
              rule: has(self.trainer) == has(oldSelf.trainer)
            - message: "initializer is immutable: it cannot be added or removed"
              rule: has(self.initializer) == has(oldSelf.initializer)
            - message: "activeDeadlineSeconds is immutable: it cannot be added or removed"
              rule: has(self.activeDeadlineSeconds) == has(oldSelf.activeDeadlineSeconds)
          status:
            description: What the job is doing, and why.
            minProperties: 1
            properties:
              attempts:
                description: The first attempt and the latest nine.
                items:
                  description: One try at training. A suspension does not end it.
                  properties:
                    charged:
                      description: >-
                        Whether its end counted as the job's own fault. This is absent until it has
                        ended.
                      type: boolean
                    endTime:
                      description: When it ended.
                      format: date-time
                      type: string
                    firstStepTime:
                      description: When the probe first saw its ranks step, or did so again after a resume.
                      format: date-time
                      type: string
                    lostSeconds:
                      default: 0
                      description: What its stalls and its end have cost, until the job trained again.
                      format: int64
                      type: integer
                    node:
                      description: That pod's node.
                      type: string
                    number:
                      description: How often the job had restarted before.
                      format: int32
                      type: integer
                    pod:
                      description: The pod that is to blame.
                      type: string
                    reason:
                      description: Why it failed or was stopped.
                      type: string
                    startTime:
                      description: When it began.
                      format: date-time
                      type: string
                    straggler:
                      description: The pod that kept the others waiting in each step.
                      properties:
                        node:
                          description: The node's name.
                          type: string
                        pod:
                          description: The pod's name.
                          type: string
                      required:
                      - node
                      - pod
                      type: object
                    trainingSeconds:
                      default: 0
                      description: Its part of `timeSpent.trainingSeconds`.
                      format: int64
                      type: integer
                    unexplained:
                      description: >-
                        True if that pod crashed or hung, and nothing shows whether the job or the node
                        is at fault.
                      type: boolean
                  required:
                  - number
                  - startTime
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              avoidedNodes:
                description: The nodes that the job's new pods stay off.
                items:
                  description: A node that the job's new pods stay off.
                  properties:
                    attempt:
                      description: The attempt in which that happened.
                      format: int32
                      type: integer
                    faults:
                      description: How many attempts have had a fault on it.
                      format: int32
                      type: integer
                    name:
                      description: Its name.
                      type: string
                    reason:
                      description: The cause of the latest fault on it.
                      type: string
                    retryTime:
                      description: When the job last went back to it, because no other node fitted.
                      format: date-time
                      type: string
                    retrying:
                      description: >-
                        True from then until the next fault on it, or until the job runs without it.
                        Meanwhile the pods only prefer other nodes.
                      type: boolean
                    time:
                      description: When that happened.
                      format: date-time
                      type: string
                  required:
                  - attempt
                  - faults
                  - name
                  - reason
                  - time
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              backOffUntil:
                description: The end of the latest wait before a restart, which follows a transient failure.
                format: date-time
                type: string
              chargedRestarts:
                description: >-
                  How many of those restarts count against the runtime's `maxRestarts`, or
                  against `max-restarts`.
                format: int32
                type: integer
              completionTime:
                description: When the job completed or failed.
                format: date-time
                type: string
              conditions:
                description: >-
                  Suspended, Misconfigured, Stalled, Complete and Failed. A healthy running job
                  has none.
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0.0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              diagnosis:
                description: Why the job waits, cannot run or has failed, and what to do about it.
                properties:
                  hint:
                    description: What to do about it.
                    type: string
                  location:
                    description: The place in the user's code, such as `train.py:212 in main`, if that is known.
                    type: string
                  message:
                    description: What is wrong.
                    type: string
                  pods:
                    description: A few of the pods that it affects, with the culprit first.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  rank:
                    description: The culprit's global rank, if that is known.
                    format: int32
                    type: integer
                  reason:
                    description: The cause, as one word.
                    type: string
                  since:
                    description: When this cause was first seen.
                    format: date-time
                    type: string
                required:
                - hint
                - message
                - reason
                - since
                type: object
              faultOnAnyNode:
                description: A fault that has followed the job from node to node, and so is blamed on none.
                properties:
                  attempt:
                    description: The latest attempt that had it.
                    format: int32
                    type: integer
                  reason:
                    description: Its cause.
                    type: string
                required:
                - attempt
                - reason
                type: object
              jobSetUID:
                description: The UID of the job's JobSet.
                type: string
              jobsStatus:
                description: For each of the runtime's jobs, how many of its Jobs are in each phase.
                items:
                  description: Counts of Jobs, not of pods.
                  properties:
                    active:
                      description: Jobs with a pending or running pod.
                      format: int32
                      minimum: 0.0
                      type: integer
                    failed:
                      description: Jobs that failed.
                      format: int32
                      minimum: 0.0
                      type: integer
                    name:
                      description: The job's name in the runtime.
                      maxLength: 253
                      minLength: 1
                      type: string
                    ready:
                      description: Unfinished Jobs whose pods are all ready or have succeeded.
                      format: int32
                      minimum: 0.0
                      type: integer
                    succeeded:
                      description: Jobs that succeeded.
                      format: int32
                      minimum: 0.0
                      type: integer
                    suspended:
                      description: Jobs that are suspended.
                      format: int32
                      minimum: 0.0
                      type: integer
                  required:
                  - active
                  - failed
                  - name
                  - ready
                  - succeeded
                  - suspended
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              keptLogs:
                description: "Where the ends of the logs of failed and stalled attempts are kept: the first, and the latest few."
                items:
                  description: The ends of the logs of one failure or stall.
                  properties:
                    attempt:
                      description: How often the job had restarted before, for a failure or for a stall.
                      format: int32
                      type: integer
                    error:
                      description: Why the Secret could not be written. The logs are lost then.
                      type: string
                    pods:
                      description: The pods, with the culprit first.
                      items:
                        description: A pod whose log is kept.
                        properties:
                          container:
                            description: The container whose log it is.
                            type: string
                          exitCode:
                            description: The container's exit code, if it had failed by then.
                            format: int32
                            type: integer
                          name:
                            description: Its name.
                            type: string
                          ranks:
                            description: The global ranks that write to that log.
                            properties:
                              first:
                                description: The lowest.
                                format: int32
                                type: integer
                              last:
                                description: The highest.
                                format: int32
                                type: integer
                            required:
                            - first
                            - last
                            type: object
                        required:
                        - container
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    reason:
                      description: The cause of the failure or stall.
                      type: string
                    secret:
                      description: The Secret that has each pod's log under the pod's name.
                      type: string
                    time:
                      description: When the attempt failed or stalled.
                      format: date-time
                      type: string
                  required:
                  - attempt
                  - pods
                  - reason
                  - secret
                  - time
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              lastFailure:
                description: >-
                  The first pod to fail in the latest attempt that failed. It stays when the job
                  restarts and when the pod is gone.
                properties:
                  attempt:
                    description: How often the JobSet had restarted before.
                    format: int32
                    type: integer
                  class:
                    description: "Whose fault it is, if that is known: bug, transient, node or symptom."
                    type: string
                  container:
                    description: The container, unless the pod was stopped as a whole.
                    type: string
                  count:
                    description: How many pods were seen to fail in that attempt.
                    format: int32
                    type: integer
                  culprits:
                    description: >-
                      The other pods that are to blame, if this one only waited for them or reported
                      their failure.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  exception:
                    description: The class of the Python exception that ended it.
                    type: string
                  exitCode:
                    description: The container's exit code.
                    format: int32
                    type: integer
                  hint:
                    description: What to do about it.
                    type: string
                  inARow:
                    description: How many attempts in a row have failed in this container.
                    format: int32
                    type: integer
                  location:
                    description: The place in the user's code.
                    type: string
                  mayBeSymptom:
                    description: True if a rank also fails in this way when its peer dies.
                    type: boolean
                  message:
                    description: What happened.
                    type: string
                  node:
                    description: The node of the pod that is to blame, if there is just one.
                    type: string
                  pod:
                    description: The pod's name.
                    type: string
                  previous:
                    description: >-
                      The failure of the attempt before, if that was a bug of the job or looked like
                      a node's.
                    properties:
                      exception:
                        description: The class of the Python exception.
                        type: string
                      location:
                        description: The place in the user's code.
                        type: string
                      progress:
                        additionalProperties:
                          format: double
                          type: number
                        description: How far the job had come.
                        type: object
                      reason:
                        description: The cause, as one word.
                        type: string
                    required:
                    - reason
                    type: object
                  progress:
                    additionalProperties:
                      format: double
                      type: number
                    description: How far the job had come, by the counters in its logs and its reports.
                    type: object
                  rank:
                    description: The culprit's global rank.
                    format: int32
                    type: integer
                  reason:
                    description: The cause, as one word.
                    type: string
                  shortAttempts:
                    default: 0
                    description: How many attempts in a row have failed within 10 minutes of their start.
                    format: int32
                    type: integer
                  time:
                    description: When it failed.
                    format: date-time
                    type: string
                required:
                - attempt
                - count
                - hint
                - inARow
                - message
                - pod
                - reason
                - time
                type: object
              lastReportTime:
                description: >-
                  When the latest report arrived, by the operator's clock, even if it could not
                  be stored.
                format: date-time
                type: string
              lastResumeTime:
                description: When the job last came out of suspension.
                format: date-time
                type: string
              launch:
                description: >-
                  What the training pods were last ordered to run, in a job that restarts in
                  place or is elastic.
                properties:
                  address:
                    description: The IP address of the first of those pods.
                    type: string
                  attempt:
                    default: 0
                    description: The attempt's number.
                    format: int32
                    type: integer
                  exitTime:
                    description: When it was decided that the attempt's failure needs new pods.
                    format: date-time
                    type: string
                  isGraceful:
                    description: >-
                      True if the ranks of the attempt before get SIGTERM and the grace period, and
                      false if they are killed.
                    type: boolean
                  jobUID:
                    default: ""
                    description: The Job whose pods these are.
                    type: string
                  message:
                    description: Why the attempt before it ended. This is absent for the first in these pods.
                    type: string
                  pods:
                    description: >-
                      The pods that train in an elastic job, in the order of their ranks. It is empty
                      while the job waits.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  startTime:
                    description: When the attempt was ordered. This is absent for one that began with its pods.
                    format: date-time
                    type: string
                type: object
              longestSilenceSeconds:
                description: >-
                  The longest time without a line of log that was diagnosed, and that the job
                  then came out of by itself.
                format: int64
                type: integer
              objectiveError:
                description: Why the logs of a search's trial could not be read for its objective.
                type: string
              readyNodes:
                description: How many training pods are ready.
                format: int32
                type: integer
              recovery:
                description: The latest restart for a stall, or to get to other nodes.
                properties:
                  completionTime:
                    description: When those Jobs were gone. Absent while the restart is under way.
                    format: date-time
                    type: string
                  jobUIDs:
                    description: The Jobs that it replaces. A restart in place has none.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  message:
                    description: What was wrong.
                    type: string
                  number:
                    description: Which of these restarts it is, from 1.
                    format: int32
                    type: integer
                  reason:
                    description: The stall's reason.
                    type: string
                  startTime:
                    description: When it was decided.
                    format: date-time
                    type: string
                  uncharged:
                    description: >-
                      How many of them were for a node's sake, and do not count against
                      `max-stall-restarts`.
                    format: int32
                    type: integer
                required:
                - jobUIDs
                - message
                - number
                - reason
                - startTime
                type: object
              restarts:
                description: >-
                  How often all of the job's ranks were restarted together, in new pods or in
                  place.
                format: int32
                type: integer
              restartsInPlace:
                description: >-
                  How many of those restarts were in place, for a crash or for a change in the
                  number of nodes.
                format: int32
                type: integer
              startTime:
                description: When the job was first allowed to make pods.
                format: date-time
                type: string
              state:
                description: "One word for where the job stands: Pending, Suspended, Initializing, Running, Restarting, Stalled, Misconfigured, Complete or Failed."
                type: string
              timeSpent:
                description: >-
                  Where the job's time went. This is absent while it has only ever waited in a
                  queue.
                properties:
                  accelerators:
                    default: 0
                    description: How many GPUs and other devices the job's pods ask for in all.
                    format: int64
                    type: integer
                  lostSeconds:
                    description: It was stalled, or was restarting.
                    format: int64
                    type: integer
                  phase:
                    description: Queued, Starting, Training or Lost. This is absent once the job has finished.
                    type: string
                  queuedSeconds:
                    description: The job was suspended, or waited for quota or for room.
                    format: int64
                    type: integer
                  since:
                    description: When the seconds were last added up.
                    format: date-time
                    type: string
                  startingSeconds:
                    description: Its pods and its script were starting, for the first time or after a resume.
                    format: int64
                    type: integer
                  trainingSeconds:
                    description: It trained.
                    format: int64
                    type: integer
                required:
                - lostSeconds
                - queuedSeconds
                - since
                - startingSeconds
                - trainingSeconds
                type: object
              totalNodes:
                description: How many training pods the job needs.
                format: int32
                type: integer
              trainerStatus:
                description: The progress that the training code last reported.
                properties:
                  estimatedRemainingSeconds:
                    description: How long the rest should take.
                    format: int32
                    minimum: 0.0
                    type: integer
                  lastUpdatedTime:
                    description: When the report was made.
                    format: date-time
                    type: string
                  metrics:
                    description: The latest measurements, such as the loss.
                    items:
                      description: One measurement.
                      properties:
                        name:
                          description: What was measured.
                          maxLength: 64
                          minLength: 1
                          type: string
                        value:
                          description: Its value, as text.
                          maxLength: 64
                          minLength: 1
                          type: string
                      required:
                      - name
                      - value
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  progressPercentage:
                    description: How much of the work is done.
                    format: int32
                    maximum: 100.0
                    minimum: 0.0
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: lastUpdatedTime is required
                  rule: has(self.lastUpdatedTime)
              trainingNodes:
                description: How many pods an elastic job trains on now.
                format: int32
                type: integer
            type: object
        title: TrainJob
        type: object
        x-kubernetes-validations:
        - message: >-
            metadata.name must start with a letter, end with a letter or digit, and hold
            only a-z, 0-9 and '-'
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
        - message: metadata.name must have at most 63 characters
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
