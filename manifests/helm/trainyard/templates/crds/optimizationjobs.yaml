# Generated from config/crds/optimizationjobs.yaml by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: optimizationjobs.trainer.kubeflow.org
spec:
  group: trainer.kubeflow.org
  names:
    kind: OptimizationJob
    plural: optimizationjobs
    singular: optimizationjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.finishedTrials
      name: Finished
      type: integer
    - jsonPath: .status.totalTrials
      name: Trials
      type: integer
    - jsonPath: .status.result.trainJobName
      name: Best
      type: string
    - jsonPath: .status.result.objective
      name: Objective
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          A search for hyperparameters. The operator runs a TrainJob for each trial, and
          names the best.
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
            description: What to vary, what to compare, and the job to run for each trial. Immutable.
            properties:
              numTrials:
                default: 1
                description: >-
                  How many trials to run. A grid search also ends when it has tried each
                  combination.
                format: int32
                maximum: 100.0
                minimum: 1.0
                type: integer
              objectives:
                description: The one metric by which trials are compared.
                items:
                  description: A metric, and which way is better.
                  properties:
                    direction:
                      default: Minimize
                      description: Minimize or Maximize.
                      enum:
                      - Minimize
                      - Maximize
                      type: string
                    metric:
                      description: The name under which a trial reports it, or prints it as `name=value`.
                      maxLength: 64
                      minLength: 1
                      type: string
                  required:
                  - metric
                  type: object
                maxItems: 1
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              parallelTrials:
                default: 1
                description: How many trials may be under way at once.
                format: int32
                maximum: 100.0
                minimum: 1.0
                type: integer
              parameters:
                description: >-
                  What varies. A trial has each value in the variable
                  `KUBEFLOW_TRAINER_OPT_<NAME>`.
                items:
                  description: One thing that varies between the trials.
                  properties:
                    name:
                      description: Its name.
                      maxLength: 64
                      minLength: 1
                      type: string
                    searchSpace:
                      description: The values that it can have.
                      properties:
                        categorical:
                          description: A list of values.
                          properties:
                            choices:
                              description: The values, as text.
                              items:
                                maxLength: 64
                                type: string
                              maxItems: 100
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                          required:
                          - choices
                          type: object
                        logUniform:
                          description: Numbers above zero, with each power of ten as likely as any other.
                          properties:
                            max:
                              description: The highest, as text.
                              maxLength: 64
                              minLength: 1
                              type: string
                            min:
                              description: The lowest, as text.
                              maxLength: 64
                              minLength: 1
                              type: string
                            type:
                              default: Float
                              description: Float, or Int for whole numbers.
                              enum:
                              - Float
                              - Int
                              type: string
                          required:
                          - max
                          - min
                          type: object
                        uniform:
                          description: Numbers, each as likely as any other.
                          properties:
                            max:
                              description: The highest, as text.
                              maxLength: 64
                              minLength: 1
                              type: string
                            min:
                              description: The lowest, as text.
                              maxLength: 64
                              minLength: 1
                              type: string
                            type:
                              default: Float
                              description: Float, or Int for whole numbers.
                              enum:
                              - Float
                              - Int
                              type: string
                          required:
                          - max
                          - min
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of uniform, logUniform and categorical
                        rule: "[has(self.uniform), has(self.logUniform), has(self.categorical)].exists_one(it, it)"
                  required:
                  - name
                  - searchSpace
                  type: object
                maxItems: 100
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              searchAlgorithm:
                description: How the trials' values are chosen. The default is a random search.
                properties:
                  grid:
                    description: Each combination of choices is tried once. All parameters must be categorical.
                    type: object
                  random:
                    description: Each value is drawn from its search space.
                    properties:
                      seed:
                        description: >-
                          The same seed gives the same trials. Without one, the status has the seed that
                          was used.
                        format: int64
                        type: integer
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set exactly one of random and grid
                  rule: has(self.random) != has(self.grid)
              trainJobTemplate:
                description: The TrainJob that each trial is made from.
                properties:
                  metadata:
                    default: {}
                    description: The labels and annotations of each trial.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations, such as Trainyard's settings.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels, such as that of a Kueue queue.
                        type: object
                    type: object
                  spec:
                    description: The spec of each trial.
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
                required:
                - spec
                type: object
            required:
            - objectives
            - parameters
            - trainJobTemplate
            type: object
            x-kubernetes-validations:
            - message: field is immutable
              rule: self == oldSelf
            - message: parallelTrials must be at most numTrials
              rule: self.parallelTrials <= self.numTrials
          status:
            description: How far the search has come, and its best trial.
            properties:
              conditions:
                description: Created, once there is a trial; and at the end Complete or Failed.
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
              finishedTrials:
                description: How many trials have completed or failed.
                format: int32
                type: integer
              result:
                description: The best trial so far.
                properties:
                  objective:
                    description: Its objective.
                    type: string
                  parameters:
                    default: []
                    description: Its values.
                    items:
                      description: The value of one parameter in one trial.
                      properties:
                        name:
                          description: The parameter.
                          type: string
                        value:
                          description: Its value.
                          type: string
                      required:
                      - name
                      - value
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  trainJobName:
                    description: Its TrainJob.
                    type: string
                required:
                - trainJobName
                type: object
              seed:
                description: The seed of a random search.
                format: int64
                type: integer
              state:
                description: Pending, Running, Complete or Failed.
                type: string
              totalTrials:
                description: How many trials the whole search has.
                format: int32
                type: integer
              trials:
                description: >-
                  The trials that have begun, in their order. Each is entered here before its
                  TrainJob is made.
                items:
                  description: One trial. The entry outlasts its TrainJob.
                  properties:
                    bug:
                      description: >-
                        The cause and the place of its failure, if that is a bug of the job. Trials
                        with the same bug have the same text.
                      type: string
                    hint:
                      description: What to do about it.
                      type: string
                    message:
                      description: What is wrong.
                      type: string
                    objective:
                      description: The metric's last value, once the job is complete.
                      type: string
                    reason:
                      description: Why it waits, has failed or has no objective that counts.
                      type: string
                    state:
                      description: The state of that job. It is absent until the job exists.
                      type: string
                    trainJobName:
                      description: Its TrainJob.
                      type: string
                  required:
                  - trainJobName
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        title: OptimizationJob
        type: object
    served: true
    storage: true
    subresources:
      status: {}
