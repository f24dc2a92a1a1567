# Generated from config/ by `make generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: kubeflow-system
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clustertrainingruntimes.trainer.kubeflow.org
spec:
  group: trainer.kubeflow.org
  names:
    kind: ClusterTrainingRuntime
    plural: clustertrainingruntimes
    singular: clustertrainingruntime
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A template for TrainJobs in any namespace.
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
            description: How jobs on this runtime are laid out and started.
            minProperties: 1
            properties:
              mlPolicy:
                description: The framework that the training pods are set up for,
                  and their default number.
                properties:
                  flux:
                    description: Starts the ranks with the Flux resource manager.
                    properties:
                      numProcPerNode:
                        default: 1
                        description: Processes on each node, unless the TrainJob gives
                          a number.
                        format: int32
                        minimum: 1
                        type: integer
                    type: object
                  jax:
                    description: Sets the `JAX_` variables for `jax.distributed.initialize`.
                    type: object
                  mpi:
                    description: Starts the ranks from a launcher with mpirun.
                    properties:
                      mpiImplementation:
                        default: OpenMPI
                        description: Which MPI the image holds.
                        enum:
                        - OpenMPI
                        - ""
                        type: string
                      numProcPerNode:
                        default: 1
                        description: Slots on each node, unless the TrainJob gives
                          a number.
                        format: int32
                        minimum: 1
                        type: integer
                      runLauncherAsNode:
                        default: false
                        description: Counts the launcher as one of the nodes, and
                          runs ranks on it.
                        type: boolean
                      sshAuthMountPath:
                        default: /root/.ssh
                        description: Where the SSH keys are mounted.
                        maxLength: 4096
                        type: string
                    type: object
                  numNodes:
                    description: The number of training pods, unless the TrainJob
                      gives one. Read as 1 when absent.
                    format: int32
                    type: integer
                  torch:
                    description: Sets the `PET_` variables that torchrun reads.
                    properties:
                      envInjection:
                        description: Gives the `PET_` variables to more containers
                          than the trainer.
                        properties:
                          targets:
                            description: The containers, by job.
                            items:
                              description: Containers of one job.
                              properties:
                                containerNames:
                                  description: Containers or init containers of that
                                    job. Never `node`, which has the variables already.
                                  items:
                                    maxLength: 63
                                    type: string
                                  maxItems: 8
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                                  x-kubernetes-validations:
                                  - message: the container 'node' has the variables
                                      already
                                    rule: '!(''node'' in self)'
                                jobName:
                                  description: The job's name in the template.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - containerNames
                              - jobName
                              type: object
                            maxItems: 16
                            type: array
                            x-kubernetes-list-map-keys:
                            - jobName
                            x-kubernetes-list-type: map
                        type: object
                    type: object
                  xgboost:
                    description: Sets the `DMLC_` variables for XGBoost's tracker
                      and workers.
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set at most one of torch, mpi, jax, xgboost and flux
                  rule: '[has(self.torch), has(self.mpi), has(self.jax), has(self.xgboost),
                    has(self.flux)].filter(set, set).size() <= 1'
              podGroupPolicy:
                description: Has a gang scheduler start the pods together or not at
                  all.
                properties:
                  coscheduling:
                    description: Uses the coscheduling plugin of scheduler-plugins.
                    properties:
                      scheduleTimeoutSeconds:
                        default: 60
                        description: How long placed pods wait for the rest of their
                          gang.
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                  volcano:
                    description: Uses Volcano.
                    properties:
                      networkTopology:
                        description: Keeps the pods close together in the network.
                        properties:
                          highestTierAllowed:
                            default: 1
                            description: The highest network tier that the job may
                              span.
                            format: int64
                            type: integer
                          mode:
                            default: hard
                            description: Whether the limit is a requirement (hard)
                              or a preference (soft).
                            enum:
                            - hard
                            - soft
                            type: string
                        type: object
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set at most one scheduler
                  rule: '!(has(self.coscheduling) && has(self.volcano))'
              scheduling:
                description: Groups the pods for Kubernetes' workload-aware scheduling.
                properties:
                  disruptionMode:
                    description: Whether the pods are preempted one by one or together.
                    properties:
                      all:
                        description: The pods are preempted together.
                        type: object
                      single:
                        description: A pod may be preempted alone.
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of single and all
                      rule: has(self.single) != has(self.all)
                  replicatedJobs:
                    description: One entry for each group of jobs.
                    items:
                      description: Settings for some of the jobs.
                      properties:
                        disruptionMode:
                          description: Whether the pods are preempted one by one or
                            together.
                          properties:
                            all:
                              description: The pods are preempted together.
                              type: object
                            single:
                              description: A pod may be preempted alone.
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of single and all
                            rule: has(self.single) != has(self.all)
                        job:
                          description: The settings when each Job of the one target
                            is a group of its own.
                          properties:
                            disruptionMode:
                              description: Whether the pods are preempted one by one
                                or together.
                              properties:
                                all:
                                  description: The pods are preempted together.
                                  type: object
                                single:
                                  description: A pod may be preempted alone.
                                  type: object
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of single and all
                                rule: has(self.single) != has(self.all)
                            resourceClaims:
                              description: Device claims that the pods share.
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
                              maxItems: 4
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                              x-kubernetes-validations:
                              - message: each claim sets exactly one of resourceClaimName
                                  and resourceClaimTemplateName
                                rule: self.all(claim, has(claim.resourceClaimName)
                                  != has(claim.resourceClaimTemplateName))
                            schedulingConstraints:
                              description: Where the pods may be placed, relative
                                to each other.
                              properties:
                                topology:
                                  description: Domains that the whole group must share.
                                  items:
                                    description: One kind of domain, such as a rack.
                                    properties:
                                      key:
                                        description: The node label whose value names
                                          the domain.
                                        type: string
                                    required:
                                    - key
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            schedulingPolicy:
                              description: Whether the pods start one by one or as
                                a gang. Read as a gang when absent.
                              properties:
                                basic:
                                  description: Each pod starts when it fits.
                                  type: object
                                gang:
                                  description: The pods start when all of them fit.
                                  properties:
                                    minCount:
                                      description: The fewest pods that may start.
                                      format: int32
                                      minimum: 1
                                      type: integer
                                    minGroupCount:
                                      description: The fewest groups that may start.
                                      format: int32
                                      type: integer
                                  type: object
                                  x-kubernetes-validations:
                                  - message: a gang's size comes from the job; remove
                                      minCount and minGroupCount
                                    rule: '!has(self.minCount) && !has(self.minGroupCount)'
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of basic and gang
                                rule: has(self.basic) != has(self.gang)
                          type: object
                        schedulingConstraints:
                          description: Where the pods may be placed, relative to each
                            other.
                          properties:
                            topology:
                              description: Domains that the whole group must share.
                              items:
                                description: One kind of domain, such as a rack.
                                properties:
                                  key:
                                    description: The node label whose value names
                                      the domain.
                                    type: string
                                required:
                                - key
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        schedulingPolicy:
                          description: Whether the pods start one by one or as a gang.
                            Read as a gang when absent.
                          properties:
                            basic:
                              description: Each pod starts when it fits.
                              type: object
                            gang:
                              description: The pods start when all of them fit.
                              properties:
                                minCount:
                                  description: The fewest pods that may start.
                                  format: int32
                                  minimum: 1
                                  type: integer
                                minGroupCount:
                                  description: The fewest groups that may start.
                                  format: int32
                                  type: integer
                              type: object
                              x-kubernetes-validations:
                              - message: a gang's size comes from the job; remove
                                  minCount and minGroupCount
                                rule: '!has(self.minCount) && !has(self.minGroupCount)'
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of basic and gang
                            rule: has(self.basic) != has(self.gang)
                        targetReplicatedJobs:
                          description: The jobs that this entry covers.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 50
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                      required:
                      - targetReplicatedJobs
                      type: object
                      x-kubernetes-validations:
                      - message: an entry with job has one target and no other setting
                        rule: '!has(self.job) || (size(self.targetReplicatedJobs)
                          == 1 && !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                          || has(self.disruptionMode)))'
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  schedulingConstraints:
                    description: Where the pods may be placed, relative to each other.
                    properties:
                      topology:
                        description: Domains that the whole group must share.
                        items:
                          description: One kind of domain, such as a rack.
                          properties:
                            key:
                              description: The node label whose value names the domain.
                              type: string
                          required:
                          - key
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  schedulingPolicy:
                    description: Whether the pods start one by one or as a gang. Read
                      as a gang when absent.
                    properties:
                      basic:
                        description: Each pod starts when it fits.
                        type: object
                      gang:
                        description: The pods start when all of them fit.
                        properties:
                          minCount:
                            description: The fewest pods that may start.
                            format: int32
                            minimum: 1
                            type: integer
                          minGroupCount:
                            description: The fewest groups that may start.
                            format: int32
                            type: integer
                        type: object
                        x-kubernetes-validations:
                        - message: a gang's size comes from the job; remove minCount
                            and minGroupCount
                          rule: '!has(self.minCount) && !has(self.minGroupCount)'
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of basic and gang
                      rule: has(self.basic) != has(self.gang)
                type: object
                x-kubernetes-validations:
                - message: set either replicatedJobs or the settings for the whole
                    job
                  rule: '!has(self.replicatedJobs) || size(self.replicatedJobs) ==
                    0 || !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                    || has(self.disruptionMode))'
                - message: a job may be the target of one entry only
                  rule: '!has(self.replicatedJobs) || self.replicatedJobs.all(entry,
                    entry.targetReplicatedJobs.all(name, self.replicatedJobs.exists_one(other,
                    name in other.targetReplicatedJobs)))'
              template:
                description: The JobSet that each TrainJob starts from.
                minProperties: 1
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
                    description: 'The JobSet''s spec. Mark the training job with the
                      label `trainer.kubeflow.org/trainjob-ancestor-step: trainer`
                      on its Job template, and name its container `node`.'
                    properties:
                      activeDeadlineSeconds:
                        description: Fails the JobSet when one attempt runs for this
                          long. Needs JobSet 0.13.
                        format: int64
                        minimum: 1
                        type: integer
                      coordinator:
                        description: A pod whose address JobSet puts in a label on
                          every pod. The frameworks' variables do not depend on it.
                        properties:
                          jobIndex:
                            description: Which of that job's Jobs.
                            format: int64
                            type: integer
                          podIndex:
                            description: Which of that Job's pods.
                            format: int64
                            type: integer
                          replicatedJob:
                            description: The job that holds it.
                            type: string
                        required:
                        - replicatedJob
                        type: object
                      failurePolicy:
                        description: What happens when a Job fails. By default, everything
                          fails. Immutable.
                        properties:
                          maxRestarts:
                            description: How many restarts are allowed before the
                              JobSet fails.
                            format: int32
                            type: integer
                          restartStrategy:
                            default: Recreate
                            description: How a restart replaces the pods. `BlockingRecreate`
                              waits until all the old ones are gone.
                            enum:
                            - Recreate
                            - BlockingRecreate
                            - InPlaceRestart
                            type: string
                          rules:
                            description: The first rule that matches decides. With
                              none, the JobSet restarts.
                            items:
                              description: An action for some failures.
                              properties:
                                action:
                                  description: What to do.
                                  enum:
                                  - FailJobSet
                                  - RestartJobSet
                                  - RestartJobSetAndIgnoreMaxRestarts
                                  - RestartJob
                                  - RestartJobAndIgnoreMaxRestarts
                                  type: string
                                name:
                                  description: A unique name for the rule.
                                  type: string
                                onJobFailureMessagePatterns:
                                  description: Regular expressions for the Job's failure
                                    message. Empty means any.
                                  items:
                                    type: string
                                  type: array
                                onJobFailureReasons:
                                  description: The Job failure reasons that match.
                                    Empty means any.
                                  items:
                                    type: string
                                  type: array
                                targetReplicatedJobs:
                                  description: The jobs that the rule covers. Empty
                                    means all.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - action
                              - name
                              type: object
                            type: array
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      managedBy:
                        description: Another controller that runs the JobSet.
                        type: string
                      network:
                        description: How the pods find each other. Immutable.
                        properties:
                          enableDNSHostnames:
                            description: Gives each pod a DNS name. On by default;
                              ranks need it to meet.
                            type: boolean
                          publishNotReadyAddresses:
                            description: Publishes a pod's name before it is ready.
                              On by default.
                            type: boolean
                          subdomain:
                            description: The name of the headless Service, and the
                              last part of each pod's name. Defaults to the TrainJob's
                              name.
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      replicatedJobs:
                        description: The jobs, such as the initializers and the trainer.
                        items:
                          description: One or more Jobs made from one template.
                          properties:
                            dependsOn:
                              description: Earlier jobs that must be ready or complete
                                before this one starts. Immutable.
                              items:
                                description: A job to wait for.
                                properties:
                                  name:
                                    description: The name of a job earlier in the
                                      list.
                                    type: string
                                  status:
                                    description: What it must reach.
                                    enum:
                                    - Ready
                                    - Complete
                                    type: string
                                required:
                                - name
                                - status
                                type: object
                              maxItems: 5
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                              x-kubernetes-validations:
                              - message: field is immutable
                                rule: self == oldSelf
                            groupName:
                              default: default
                              description: A name that JobSet counts related jobs
                                under.
                              type: string
                            name:
                              description: The job's name. It becomes part of every
                                pod's host name.
                              type: string
                            replicas:
                              default: 1
                              description: How many Jobs to make. The number of pods
                                in each comes from the node count or from `parallelism`.
                              format: int32
                              minimum: 0
                              type: integer
                            template:
                              description: A batch/v1 Job template; see `kubectl explain
                                job.spec`.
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
                                    activeDeadlineSeconds:
                                      format: int64
                                      type: integer
                                    backoffLimit:
                                      format: int32
                                      type: integer
                                    backoffLimitPerIndex:
                                      format: int32
                                      type: integer
                                    completionMode:
                                      type: string
                                    completions:
                                      format: int32
                                      type: integer
                                    managedBy:
                                      type: string
                                    manualSelector:
                                      type: boolean
                                    maxFailedIndexes:
                                      format: int32
                                      type: integer
                                    parallelism:
                                      format: int32
                                      type: integer
                                    podFailurePolicy:
                                      properties:
                                        rules:
                                          items:
                                            properties:
                                              action:
                                                type: string
                                              onExitCodes:
                                                properties:
                                                  containerName:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      format: int32
                                                      type: integer
                                                    type: array
                                                required:
                                                - operator
                                                - values
                                                type: object
                                              onPodConditions:
                                                items:
                                                  properties:
                                                    status:
                                                      type: string
                                                    type:
                                                      type: string
                                                  required:
                                                  - type
                                                  type: object
                                                type: array
                                            required:
                                            - action
                                            type: object
                                          type: array
                                      required:
                                      - rules
                                      type: object
                                    podReplacementPolicy:
                                      type: string
                                    scheduling:
                                      properties:
                                        disruptionMode:
                                          properties:
                                            all:
                                              type: object
                                            single:
                                              type: object
                                          type: object
                                        resourceClaims:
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
                                          type: array
                                          x-kubernetes-list-map-keys:
                                          - name
                                          x-kubernetes-list-type: map
                                        schedulingConstraints:
                                          properties:
                                            topology:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                required:
                                                - key
                                                type: object
                                              type: array
                                          type: object
                                        schedulingPolicy:
                                          properties:
                                            basic:
                                              type: object
                                            gang:
                                              properties:
                                                minCount:
                                                  format: int32
                                                  type: integer
                                              type: object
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
                                    successPolicy:
                                      properties:
                                        rules:
                                          items:
                                            properties:
                                              succeededCount:
                                                format: int32
                                                type: integer
                                              succeededIndexes:
                                                type: string
                                            type: object
                                          type: array
                                      required:
                                      - rules
                                      type: object
                                    suspend:
                                      type: boolean
                                    template:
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
                                            activeDeadlineSeconds:
                                              format: int64
                                              type: integer
                                            affinity:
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
                                            automountServiceAccountToken:
                                              type: boolean
                                            containers:
                                              items:
                                                properties:
                                                  args:
                                                    items:
                                                      type: string
                                                    type: array
                                                  command:
                                                    items:
                                                      type: string
                                                    type: array
                                                  env:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - name
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                        prefix:
                                                          type: string
                                                        secretRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                      type: object
                                                    type: array
                                                  image:
                                                    type: string
                                                  imagePullPolicy:
                                                    type: string
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      stopSignal:
                                                        type: string
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  name:
                                                    type: string
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort:
                                                          format: int32
                                                          type: integer
                                                        hostIP:
                                                          type: string
                                                        hostPort:
                                                          format: int32
                                                          type: integer
                                                        name:
                                                          type: string
                                                        protocol:
                                                          default: TCP
                                                          type: string
                                                      required:
                                                      - containerPort
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - containerPort
                                                    - protocol
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName:
                                                          type: string
                                                        restartPolicy:
                                                          type: string
                                                      required:
                                                      - resourceName
                                                      - restartPolicy
                                                      type: object
                                                    type: array
                                                  resources:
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
                                                  restartPolicy:
                                                    type: string
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action:
                                                          type: string
                                                        exitCodes:
                                                          properties:
                                                            operator:
                                                              type: string
                                                            values:
                                                              items:
                                                                format: int32
                                                                type: integer
                                                              type: array
                                                          required:
                                                          - operator
                                                          type: object
                                                      required:
                                                      - action
                                                      type: object
                                                    type: array
                                                  securityContext:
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
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  stdin:
                                                    type: boolean
                                                  stdinOnce:
                                                    type: boolean
                                                  terminationMessagePath:
                                                    type: string
                                                  terminationMessagePolicy:
                                                    type: string
                                                  tty:
                                                    type: boolean
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath:
                                                          type: string
                                                        name:
                                                          type: string
                                                      required:
                                                      - devicePath
                                                      - name
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - devicePath
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - mountPath
                                                    x-kubernetes-list-type: map
                                                  workingDir:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            dnsConfig:
                                              properties:
                                                nameservers:
                                                  items:
                                                    type: string
                                                  type: array
                                                options:
                                                  items:
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                    type: object
                                                  type: array
                                                searches:
                                                  items:
                                                    type: string
                                                  type: array
                                              type: object
                                            dnsPolicy:
                                              type: string
                                            enableServiceLinks:
                                              type: boolean
                                            ephemeralContainers:
                                              items:
                                                properties:
                                                  args:
                                                    items:
                                                      type: string
                                                    type: array
                                                  command:
                                                    items:
                                                      type: string
                                                    type: array
                                                  env:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - name
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                        prefix:
                                                          type: string
                                                        secretRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                      type: object
                                                    type: array
                                                  image:
                                                    type: string
                                                  imagePullPolicy:
                                                    type: string
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      stopSignal:
                                                        type: string
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  name:
                                                    type: string
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort:
                                                          format: int32
                                                          type: integer
                                                        hostIP:
                                                          type: string
                                                        hostPort:
                                                          format: int32
                                                          type: integer
                                                        name:
                                                          type: string
                                                        protocol:
                                                          default: TCP
                                                          type: string
                                                      required:
                                                      - containerPort
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - containerPort
                                                    - protocol
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName:
                                                          type: string
                                                        restartPolicy:
                                                          type: string
                                                      required:
                                                      - resourceName
                                                      - restartPolicy
                                                      type: object
                                                    type: array
                                                  resources:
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
                                                  restartPolicy:
                                                    type: string
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action:
                                                          type: string
                                                        exitCodes:
                                                          properties:
                                                            operator:
                                                              type: string
                                                            values:
                                                              items:
                                                                format: int32
                                                                type: integer
                                                              type: array
                                                          required:
                                                          - operator
                                                          type: object
                                                      required:
                                                      - action
                                                      type: object
                                                    type: array
                                                  securityContext:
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
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  stdin:
                                                    type: boolean
                                                  stdinOnce:
                                                    type: boolean
                                                  targetContainerName:
                                                    type: string
                                                  terminationMessagePath:
                                                    type: string
                                                  terminationMessagePolicy:
                                                    type: string
                                                  tty:
                                                    type: boolean
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath:
                                                          type: string
                                                        name:
                                                          type: string
                                                      required:
                                                      - devicePath
                                                      - name
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - devicePath
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - mountPath
                                                    x-kubernetes-list-type: map
                                                  workingDir:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            evictionResponders:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                  priority:
                                                    format: int32
                                                    type: integer
                                                required:
                                                - name
                                                - priority
                                                type: object
                                              type: array
                                            hostAliases:
                                              items:
                                                properties:
                                                  hostnames:
                                                    items:
                                                      type: string
                                                    type: array
                                                  ip:
                                                    type: string
                                                required:
                                                - ip
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - ip
                                              x-kubernetes-list-type: map
                                            hostIPC:
                                              type: boolean
                                            hostNetwork:
                                              type: boolean
                                            hostPID:
                                              type: boolean
                                            hostUsers:
                                              type: boolean
                                            hostname:
                                              type: string
                                            hostnameOverride:
                                              type: string
                                            imagePullSecrets:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            initContainers:
                                              items:
                                                properties:
                                                  args:
                                                    items:
                                                      type: string
                                                    type: array
                                                  command:
                                                    items:
                                                      type: string
                                                    type: array
                                                  env:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - name
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                        prefix:
                                                          type: string
                                                        secretRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                      type: object
                                                    type: array
                                                  image:
                                                    type: string
                                                  imagePullPolicy:
                                                    type: string
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      stopSignal:
                                                        type: string
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  name:
                                                    type: string
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort:
                                                          format: int32
                                                          type: integer
                                                        hostIP:
                                                          type: string
                                                        hostPort:
                                                          format: int32
                                                          type: integer
                                                        name:
                                                          type: string
                                                        protocol:
                                                          default: TCP
                                                          type: string
                                                      required:
                                                      - containerPort
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - containerPort
                                                    - protocol
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName:
                                                          type: string
                                                        restartPolicy:
                                                          type: string
                                                      required:
                                                      - resourceName
                                                      - restartPolicy
                                                      type: object
                                                    type: array
                                                  resources:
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
                                                  restartPolicy:
                                                    type: string
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action:
                                                          type: string
                                                        exitCodes:
                                                          properties:
                                                            operator:
                                                              type: string
                                                            values:
                                                              items:
                                                                format: int32
                                                                type: integer
                                                              type: array
                                                          required:
                                                          - operator
                                                          type: object
                                                      required:
                                                      - action
                                                      type: object
                                                    type: array
                                                  securityContext:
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
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  stdin:
                                                    type: boolean
                                                  stdinOnce:
                                                    type: boolean
                                                  terminationMessagePath:
                                                    type: string
                                                  terminationMessagePolicy:
                                                    type: string
                                                  tty:
                                                    type: boolean
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath:
                                                          type: string
                                                        name:
                                                          type: string
                                                      required:
                                                      - devicePath
                                                      - name
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - devicePath
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - mountPath
                                                    x-kubernetes-list-type: map
                                                  workingDir:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            nodeName:
                                              type: string
                                            nodeSelector:
                                              additionalProperties:
                                                type: string
                                              type: object
                                            os:
                                              properties:
                                                name:
                                                  type: string
                                              required:
                                              - name
                                              type: object
                                            overhead:
                                              additionalProperties:
                                                anyOf:
                                                - {}
                                                - {}
                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                x-kubernetes-int-or-string: true
                                              type: object
                                            preemptionPolicy:
                                              type: string
                                            priority:
                                              format: int32
                                              type: integer
                                            priorityClassName:
                                              type: string
                                            readinessGates:
                                              items:
                                                properties:
                                                  conditionType:
                                                    type: string
                                                required:
                                                - conditionType
                                                type: object
                                              type: array
                                            resourceClaims:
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
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            resources:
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
                                            restartPolicy:
                                              type: string
                                            runtimeClassName:
                                              type: string
                                            schedulerName:
                                              type: string
                                            schedulingGates:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            schedulingGroup:
                                              properties:
                                                podGroupName:
                                                  type: string
                                              type: object
                                            securityContext:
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
                                            serviceAccount:
                                              type: string
                                            serviceAccountName:
                                              type: string
                                            setHostnameAsFQDN:
                                              type: boolean
                                            shareProcessNamespace:
                                              type: boolean
                                            subdomain:
                                              type: string
                                            terminationGracePeriodSeconds:
                                              format: int64
                                              type: integer
                                            tolerations:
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
                                              type: array
                                            topologySpreadConstraints:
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
                                                  maxSkew:
                                                    format: int32
                                                    type: integer
                                                  minDomains:
                                                    format: int32
                                                    type: integer
                                                  nodeAffinityPolicy:
                                                    type: string
                                                  nodeTaintsPolicy:
                                                    type: string
                                                  topologyKey:
                                                    type: string
                                                  whenUnsatisfiable:
                                                    type: string
                                                required:
                                                - maxSkew
                                                - topologyKey
                                                - whenUnsatisfiable
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - topologyKey
                                              - whenUnsatisfiable
                                              x-kubernetes-list-type: map
                                            volumes:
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
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                          required:
                                          - containers
                                          type: object
                                      type: object
                                    ttlSecondsAfterFinished:
                                      format: int32
                                      type: integer
                                  required:
                                  - template
                                  type: object
                              type: object
                          required:
                          - name
                          - template
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      scheduling:
                        description: JobSet's own workload-aware scheduling. Needs
                          JobSet 0.13.
                        properties:
                          disruptionMode:
                            description: Whether the pods are preempted one by one
                              or together.
                            properties:
                              all:
                                description: The pods are preempted together.
                                type: object
                              single:
                                description: A pod may be preempted alone.
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of single and all
                              rule: has(self.single) != has(self.all)
                          replicatedJobs:
                            description: One entry for each group of jobs.
                            items:
                              description: Settings for some of the jobs.
                              properties:
                                disruptionMode:
                                  description: Whether the pods are preempted one
                                    by one or together.
                                  properties:
                                    all:
                                      description: The pods are preempted together.
                                      type: object
                                    single:
                                      description: A pod may be preempted alone.
                                      type: object
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set exactly one of single and all
                                    rule: has(self.single) != has(self.all)
                                job:
                                  description: The settings when each Job of the one
                                    target is a group of its own.
                                  properties:
                                    disruptionMode:
                                      description: Whether the pods are preempted
                                        one by one or together.
                                      properties:
                                        all:
                                          description: The pods are preempted together.
                                          type: object
                                        single:
                                          description: A pod may be preempted alone.
                                          type: object
                                      type: object
                                      x-kubernetes-validations:
                                      - message: set exactly one of single and all
                                        rule: has(self.single) != has(self.all)
                                    resourceClaims:
                                      description: Device claims that the pods share.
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
                                      maxItems: 4
                                      type: array
                                      x-kubernetes-list-map-keys:
                                      - name
                                      x-kubernetes-list-type: map
                                      x-kubernetes-validations:
                                      - message: each claim sets exactly one of resourceClaimName
                                          and resourceClaimTemplateName
                                        rule: self.all(claim, has(claim.resourceClaimName)
                                          != has(claim.resourceClaimTemplateName))
                                    schedulingConstraints:
                                      description: Where the pods may be placed, relative
                                        to each other.
                                      properties:
                                        topology:
                                          description: Domains that the whole group
                                            must share.
                                          items:
                                            description: One kind of domain, such
                                              as a rack.
                                            properties:
                                              key:
                                                description: The node label whose
                                                  value names the domain.
                                                type: string
                                            required:
                                            - key
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    schedulingPolicy:
                                      description: Whether the pods start one by one
                                        or as a gang. Read as a gang when absent.
                                      properties:
                                        basic:
                                          description: Each pod starts when it fits.
                                          type: object
                                        gang:
                                          description: The pods start when all of
                                            them fit.
                                          properties:
                                            minCount:
                                              description: The fewest pods that may
                                                start.
                                              format: int32
                                              minimum: 1
                                              type: integer
                                            minGroupCount:
                                              description: The fewest groups that
                                                may start.
                                              format: int32
                                              type: integer
                                          type: object
                                      type: object
                                      x-kubernetes-validations:
                                      - message: set exactly one of basic and gang
                                        rule: has(self.basic) != has(self.gang)
                                  type: object
                                schedulingConstraints:
                                  description: Where the pods may be placed, relative
                                    to each other.
                                  properties:
                                    topology:
                                      description: Domains that the whole group must
                                        share.
                                      items:
                                        description: One kind of domain, such as a
                                          rack.
                                        properties:
                                          key:
                                            description: The node label whose value
                                              names the domain.
                                            type: string
                                        required:
                                        - key
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                schedulingPolicy:
                                  description: Whether the pods start one by one or
                                    as a gang. Read as a gang when absent.
                                  properties:
                                    basic:
                                      description: Each pod starts when it fits.
                                      type: object
                                    gang:
                                      description: The pods start when all of them
                                        fit.
                                      properties:
                                        minCount:
                                          description: The fewest pods that may start.
                                          format: int32
                                          minimum: 1
                                          type: integer
                                        minGroupCount:
                                          description: The fewest groups that may
                                            start.
                                          format: int32
                                          type: integer
                                      type: object
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set exactly one of basic and gang
                                    rule: has(self.basic) != has(self.gang)
                                targetReplicatedJobs:
                                  description: The jobs that this entry covers.
                                  items:
                                    maxLength: 253
                                    type: string
                                  maxItems: 50
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                              required:
                              - targetReplicatedJobs
                              type: object
                              x-kubernetes-validations:
                              - message: an entry with job has one target and no other
                                  setting
                                rule: '!has(self.job) || (size(self.targetReplicatedJobs)
                                  == 1 && !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                                  || has(self.disruptionMode)))'
                            maxItems: 50
                            type: array
                            x-kubernetes-list-type: atomic
                          schedulingConstraints:
                            description: Where the pods may be placed, relative to
                              each other.
                            properties:
                              topology:
                                description: Domains that the whole group must share.
                                items:
                                  description: One kind of domain, such as a rack.
                                  properties:
                                    key:
                                      description: The node label whose value names
                                        the domain.
                                      type: string
                                  required:
                                  - key
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          schedulingPolicy:
                            description: Whether the pods start one by one or as a
                              gang. Read as a gang when absent.
                            properties:
                              basic:
                                description: Each pod starts when it fits.
                                type: object
                              gang:
                                description: The pods start when all of them fit.
                                properties:
                                  minCount:
                                    description: The fewest pods that may start.
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  minGroupCount:
                                    description: The fewest groups that may start.
                                    format: int32
                                    type: integer
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of basic and gang
                              rule: has(self.basic) != has(self.gang)
                        type: object
                        x-kubernetes-validations:
                        - message: set either replicatedJobs or the settings for the
                            whole job
                          rule: '!has(self.replicatedJobs) || size(self.replicatedJobs)
                            == 0 || !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                            || has(self.disruptionMode))'
                      startupPolicy:
                        description: Whether the jobs start together or in list order.
                          Immutable.
                        properties:
                          startupPolicyOrder:
                            description: With `InOrder`, each job waits until the
                              one before it is ready.
                            enum:
                            - AnyOrder
                            - InOrder
                            type: string
                        required:
                        - startupPolicyOrder
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      successPolicy:
                        description: Which Jobs must succeed. By default, all. Immutable.
                        properties:
                          operator:
                            description: Whether all of the targets' Jobs must succeed,
                              or any one.
                            enum:
                            - All
                            - Any
                            type: string
                          targetReplicatedJobs:
                            description: The jobs that count. Empty means all.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - operator
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      suspend:
                        description: 'Has no effect in a runtime: the TrainJob''s
                          `suspend` decides.'
                        type: boolean
                      ttlSecondsAfterFinished:
                        description: Deletes the JobSet and its pods this long after
                          it finishes, but never before the TrainJob has its result.
                        format: int32
                        minimum: 0
                        type: integer
                      volumeClaimPolicies:
                        description: Claims that are made for each JobSet, and that
                          its containers mount by name. Immutable.
                        items:
                          description: Claims and what becomes of them.
                          properties:
                            retentionPolicy:
                              description: What becomes of the claims.
                              properties:
                                whenDeleted:
                                  default: Delete
                                  description: Whether they are deleted with the JobSet.
                                  enum:
                                  - Delete
                                  - Retain
                                  type: string
                              type: object
                            templates:
                              description: PersistentVolumeClaims to make, each named
                                after its template and the TrainJob.
                              items:
                                properties:
                                  apiVersion:
                                    type: string
                                  kind:
                                    type: string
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
                                  status:
                                    properties:
                                      accessModes:
                                        items:
                                          type: string
                                        type: array
                                      allocatedResourceStatuses:
                                        additionalProperties:
                                          type: string
                                        type: object
                                      allocatedResources:
                                        additionalProperties:
                                          anyOf:
                                          - {}
                                          - {}
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          x-kubernetes-int-or-string: true
                                        type: object
                                      capacity:
                                        additionalProperties:
                                          anyOf:
                                          - {}
                                          - {}
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          x-kubernetes-int-or-string: true
                                        type: object
                                      conditions:
                                        items:
                                          properties:
                                            lastProbeTime:
                                              format: date-time
                                              type: string
                                            lastTransitionTime:
                                              format: date-time
                                              type: string
                                            message:
                                              type: string
                                            reason:
                                              type: string
                                            status:
                                              type: string
                                            type:
                                              type: string
                                          required:
                                          - status
                                          - type
                                          type: object
                                        type: array
                                      currentVolumeAttributesClassName:
                                        type: string
                                      healthStatus:
                                        properties:
                                          healthConditions:
                                            items:
                                              properties:
                                                message:
                                                  type: string
                                                reason:
                                                  type: string
                                                status:
                                                  type: string
                                              required:
                                              - reason
                                              - status
                                              type: object
                                            type: array
                                          lastTransitionTime:
                                            format: date-time
                                            type: string
                                        type: object
                                      modifyVolumeStatus:
                                        properties:
                                          status:
                                            type: string
                                          targetVolumeAttributesClassName:
                                            type: string
                                        required:
                                        - status
                                        type: object
                                      phase:
                                        type: string
                                    type: object
                                required:
                                - metadata
                                type: object
                              maxItems: 50
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                          x-kubernetes-validations:
                          - message: a claim template has no namespace
                            rule: '!has(self.templates) || self.templates.all(claim,
                              !has(claim.metadata) || !has(claim.metadata.__namespace__)
                              || size(claim.metadata.__namespace__) == 0)'
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: atomic
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                    type: object
                    x-kubernetes-validations:
                    - message: use either dependsOn or an InOrder startupPolicy
                      rule: '!has(self.startupPolicy) || self.startupPolicy.startupPolicyOrder
                        != ''InOrder'' || !has(self.replicatedJobs) || self.replicatedJobs.all(job,
                        !has(job.dependsOn))'
                    - message: jobs that start one after another cannot be scheduled
                        as one group; use scheduling.replicatedJobs
                      rule: '!has(self.scheduling) || (has(self.scheduling.replicatedJobs)
                        && size(self.scheduling.replicatedJobs) > 0) || (!(has(self.startupPolicy)
                        && self.startupPolicy.startupPolicyOrder == ''InOrder'') &&
                        (!has(self.replicatedJobs) || self.replicatedJobs.all(job,
                        !has(job.dependsOn) || size(job.dependsOn) == 0)))'
                type: object
                x-kubernetes-validations:
                - message: a replicated job's name must have at most 20 characters
                  rule: '!has(self.spec) || !has(self.spec.replicatedJobs) || self.spec.replicatedJobs.all(job,
                    size(job.name) <= 20)'
            type: object
            x-kubernetes-validations:
            - message: set either scheduling or podGroupPolicy
              rule: '!(has(self.scheduling) && has(self.podGroupPolicy))'
            - message: with scheduling, the template sets no scheduling or schedulingGroup
                of its own
              rule: '!has(self.scheduling) || !has(self.template) || !has(self.template.spec)
                || (!has(self.template.spec.scheduling) && (!has(self.template.spec.replicatedJobs)
                || self.template.spec.replicatedJobs.all(job, !has(job.template.spec)
                || (!has(job.template.spec.scheduling) && !(has(job.template.spec.template.spec)
                && has(job.template.spec.template.spec.schedulingGroup))))))'
            - message: jobs that start one after another cannot be one gang; use scheduling.replicatedJobs
              rule: '!has(self.scheduling) || !has(self.template) || !has(self.template.spec)
                || (has(self.scheduling.replicatedJobs) && size(self.scheduling.replicatedJobs)
                > 0) || (has(self.scheduling.schedulingPolicy) && has(self.scheduling.schedulingPolicy.basic))
                || (!(has(self.template.spec.startupPolicy) && self.template.spec.startupPolicy.startupPolicyOrder
                == ''InOrder'') && (!has(self.template.spec.replicatedJobs) || self.template.spec.replicatedJobs.all(job,
                !has(job.dependsOn) || size(job.dependsOn) == 0)))'
        title: ClusterTrainingRuntime
        type: object
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: trainingruntimes.trainer.kubeflow.org
spec:
  group: trainer.kubeflow.org
  names:
    kind: TrainingRuntime
    plural: trainingruntimes
    singular: trainingruntime
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A template for the TrainJobs of one namespace.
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
            description: How jobs on this runtime are laid out and started.
            minProperties: 1
            properties:
              mlPolicy:
                description: The framework that the training pods are set up for,
                  and their default number.
                properties:
                  flux:
                    description: Starts the ranks with the Flux resource manager.
                    properties:
                      numProcPerNode:
                        default: 1
                        description: Processes on each node, unless the TrainJob gives
                          a number.
                        format: int32
                        minimum: 1
                        type: integer
                    type: object
                  jax:
                    description: Sets the `JAX_` variables for `jax.distributed.initialize`.
                    type: object
                  mpi:
                    description: Starts the ranks from a launcher with mpirun.
                    properties:
                      mpiImplementation:
                        default: OpenMPI
                        description: Which MPI the image holds.
                        enum:
                        - OpenMPI
                        - ""
                        type: string
                      numProcPerNode:
                        default: 1
                        description: Slots on each node, unless the TrainJob gives
                          a number.
                        format: int32
                        minimum: 1
                        type: integer
                      runLauncherAsNode:
                        default: false
                        description: Counts the launcher as one of the nodes, and
                          runs ranks on it.
                        type: boolean
                      sshAuthMountPath:
                        default: /root/.ssh
                        description: Where the SSH keys are mounted.
                        maxLength: 4096
                        type: string
                    type: object
                  numNodes:
                    description: The number of training pods, unless the TrainJob
                      gives one. Read as 1 when absent.
                    format: int32
                    type: integer
                  torch:
                    description: Sets the `PET_` variables that torchrun reads.
                    properties:
                      envInjection:
                        description: Gives the `PET_` variables to more containers
                          than the trainer.
                        properties:
                          targets:
                            description: The containers, by job.
                            items:
                              description: Containers of one job.
                              properties:
                                containerNames:
                                  description: Containers or init containers of that
                                    job. Never `node`, which has the variables already.
                                  items:
                                    maxLength: 63
                                    type: string
                                  maxItems: 8
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                                  x-kubernetes-validations:
                                  - message: the container 'node' has the variables
                                      already
                                    rule: '!(''node'' in self)'
                                jobName:
                                  description: The job's name in the template.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - containerNames
                              - jobName
                              type: object
                            maxItems: 16
                            type: array
                            x-kubernetes-list-map-keys:
                            - jobName
                            x-kubernetes-list-type: map
                        type: object
                    type: object
                  xgboost:
                    description: Sets the `DMLC_` variables for XGBoost's tracker
                      and workers.
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set at most one of torch, mpi, jax, xgboost and flux
                  rule: '[has(self.torch), has(self.mpi), has(self.jax), has(self.xgboost),
                    has(self.flux)].filter(set, set).size() <= 1'
              podGroupPolicy:
                description: Has a gang scheduler start the pods together or not at
                  all.
                properties:
                  coscheduling:
                    description: Uses the coscheduling plugin of scheduler-plugins.
                    properties:
                      scheduleTimeoutSeconds:
                        default: 60
                        description: How long placed pods wait for the rest of their
                          gang.
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                  volcano:
                    description: Uses Volcano.
                    properties:
                      networkTopology:
                        description: Keeps the pods close together in the network.
                        properties:
                          highestTierAllowed:
                            default: 1
                            description: The highest network tier that the job may
                              span.
                            format: int64
                            type: integer
                          mode:
                            default: hard
                            description: Whether the limit is a requirement (hard)
                              or a preference (soft).
                            enum:
                            - hard
                            - soft
                            type: string
                        type: object
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set at most one scheduler
                  rule: '!(has(self.coscheduling) && has(self.volcano))'
              scheduling:
                description: Groups the pods for Kubernetes' workload-aware scheduling.
                properties:
                  disruptionMode:
                    description: Whether the pods are preempted one by one or together.
                    properties:
                      all:
                        description: The pods are preempted together.
                        type: object
                      single:
                        description: A pod may be preempted alone.
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of single and all
                      rule: has(self.single) != has(self.all)
                  replicatedJobs:
                    description: One entry for each group of jobs.
                    items:
                      description: Settings for some of the jobs.
                      properties:
                        disruptionMode:
                          description: Whether the pods are preempted one by one or
                            together.
                          properties:
                            all:
                              description: The pods are preempted together.
                              type: object
                            single:
                              description: A pod may be preempted alone.
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of single and all
                            rule: has(self.single) != has(self.all)
                        job:
                          description: The settings when each Job of the one target
                            is a group of its own.
                          properties:
                            disruptionMode:
                              description: Whether the pods are preempted one by one
                                or together.
                              properties:
                                all:
                                  description: The pods are preempted together.
                                  type: object
                                single:
                                  description: A pod may be preempted alone.
                                  type: object
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of single and all
                                rule: has(self.single) != has(self.all)
                            resourceClaims:
                              description: Device claims that the pods share.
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
                              maxItems: 4
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                              x-kubernetes-validations:
                              - message: each claim sets exactly one of resourceClaimName
                                  and resourceClaimTemplateName
                                rule: self.all(claim, has(claim.resourceClaimName)
                                  != has(claim.resourceClaimTemplateName))
                            schedulingConstraints:
                              description: Where the pods may be placed, relative
                                to each other.
                              properties:
                                topology:
                                  description: Domains that the whole group must share.
                                  items:
                                    description: One kind of domain, such as a rack.
                                    properties:
                                      key:
                                        description: The node label whose value names
                                          the domain.
                                        type: string
                                    required:
                                    - key
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            schedulingPolicy:
                              description: Whether the pods start one by one or as
                                a gang. Read as a gang when absent.
                              properties:
                                basic:
                                  description: Each pod starts when it fits.
                                  type: object
                                gang:
                                  description: The pods start when all of them fit.
                                  properties:
                                    minCount:
                                      description: The fewest pods that may start.
                                      format: int32
                                      minimum: 1
                                      type: integer
                                    minGroupCount:
                                      description: The fewest groups that may start.
                                      format: int32
                                      type: integer
                                  type: object
                                  x-kubernetes-validations:
                                  - message: a gang's size comes from the job; remove
                                      minCount and minGroupCount
                                    rule: '!has(self.minCount) && !has(self.minGroupCount)'
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of basic and gang
                                rule: has(self.basic) != has(self.gang)
                          type: object
                        schedulingConstraints:
                          description: Where the pods may be placed, relative to each
                            other.
                          properties:
                            topology:
                              description: Domains that the whole group must share.
                              items:
                                description: One kind of domain, such as a rack.
                                properties:
                                  key:
                                    description: The node label whose value names
                                      the domain.
                                    type: string
                                required:
                                - key
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        schedulingPolicy:
                          description: Whether the pods start one by one or as a gang.
                            Read as a gang when absent.
                          properties:
                            basic:
                              description: Each pod starts when it fits.
                              type: object
                            gang:
                              description: The pods start when all of them fit.
                              properties:
                                minCount:
                                  description: The fewest pods that may start.
                                  format: int32
                                  minimum: 1
                                  type: integer
                                minGroupCount:
                                  description: The fewest groups that may start.
                                  format: int32
                                  type: integer
                              type: object
                              x-kubernetes-validations:
                              - message: a gang's size comes from the job; remove
                                  minCount and minGroupCount
                                rule: '!has(self.minCount) && !has(self.minGroupCount)'
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of basic and gang
                            rule: has(self.basic) != has(self.gang)
                        targetReplicatedJobs:
                          description: The jobs that this entry covers.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 50
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                      required:
                      - targetReplicatedJobs
                      type: object
                      x-kubernetes-validations:
                      - message: an entry with job has one target and no other setting
                        rule: '!has(self.job) || (size(self.targetReplicatedJobs)
                          == 1 && !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                          || has(self.disruptionMode)))'
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  schedulingConstraints:
                    description: Where the pods may be placed, relative to each other.
                    properties:
                      topology:
                        description: Domains that the whole group must share.
                        items:
                          description: One kind of domain, such as a rack.
                          properties:
                            key:
                              description: The node label whose value names the domain.
                              type: string
                          required:
                          - key
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  schedulingPolicy:
                    description: Whether the pods start one by one or as a gang. Read
                      as a gang when absent.
                    properties:
                      basic:
                        description: Each pod starts when it fits.
                        type: object
                      gang:
                        description: The pods start when all of them fit.
                        properties:
                          minCount:
                            description: The fewest pods that may start.
                            format: int32
                            minimum: 1
                            type: integer
                          minGroupCount:
                            description: The fewest groups that may start.
                            format: int32
                            type: integer
                        type: object
                        x-kubernetes-validations:
                        - message: a gang's size comes from the job; remove minCount
                            and minGroupCount
                          rule: '!has(self.minCount) && !has(self.minGroupCount)'
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of basic and gang
                      rule: has(self.basic) != has(self.gang)
                type: object
                x-kubernetes-validations:
                - message: set either replicatedJobs or the settings for the whole
                    job
                  rule: '!has(self.replicatedJobs) || size(self.replicatedJobs) ==
                    0 || !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                    || has(self.disruptionMode))'
                - message: a job may be the target of one entry only
                  rule: '!has(self.replicatedJobs) || self.replicatedJobs.all(entry,
                    entry.targetReplicatedJobs.all(name, self.replicatedJobs.exists_one(other,
                    name in other.targetReplicatedJobs)))'
              template:
                description: The JobSet that each TrainJob starts from.
                minProperties: 1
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
                    description: 'The JobSet''s spec. Mark the training job with the
                      label `trainer.kubeflow.org/trainjob-ancestor-step: trainer`
                      on its Job template, and name its container `node`.'
                    properties:
                      activeDeadlineSeconds:
                        description: Fails the JobSet when one attempt runs for this
                          long. Needs JobSet 0.13.
                        format: int64
                        minimum: 1
                        type: integer
                      coordinator:
                        description: A pod whose address JobSet puts in a label on
                          every pod. The frameworks' variables do not depend on it.
                        properties:
                          jobIndex:
                            description: Which of that job's Jobs.
                            format: int64
                            type: integer
                          podIndex:
                            description: Which of that Job's pods.
                            format: int64
                            type: integer
                          replicatedJob:
                            description: The job that holds it.
                            type: string
                        required:
                        - replicatedJob
                        type: object
                      failurePolicy:
                        description: What happens when a Job fails. By default, everything
                          fails. Immutable.
                        properties:
                          maxRestarts:
                            description: How many restarts are allowed before the
                              JobSet fails.
                            format: int32
                            type: integer
                          restartStrategy:
                            default: Recreate
                            description: How a restart replaces the pods. `BlockingRecreate`
                              waits until all the old ones are gone.
                            enum:
                            - Recreate
                            - BlockingRecreate
                            - InPlaceRestart
                            type: string
                          rules:
                            description: The first rule that matches decides. With
                              none, the JobSet restarts.
                            items:
                              description: An action for some failures.
                              properties:
                                action:
                                  description: What to do.
                                  enum:
                                  - FailJobSet
                                  - RestartJobSet
                                  - RestartJobSetAndIgnoreMaxRestarts
                                  - RestartJob
                                  - RestartJobAndIgnoreMaxRestarts
                                  type: string
                                name:
                                  description: A unique name for the rule.
                                  type: string
                                onJobFailureMessagePatterns:
                                  description: Regular expressions for the Job's failure
                                    message. Empty means any.
                                  items:
                                    type: string
                                  type: array
                                onJobFailureReasons:
                                  description: The Job failure reasons that match.
                                    Empty means any.
                                  items:
                                    type: string
                                  type: array
                                targetReplicatedJobs:
                                  description: The jobs that the rule covers. Empty
                                    means all.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - action
                              - name
                              type: object
                            type: array
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      managedBy:
                        description: Another controller that runs the JobSet.
                        type: string
                      network:
                        description: How the pods find each other. Immutable.
                        properties:
                          enableDNSHostnames:
                            description: Gives each pod a DNS name. On by default;
                              ranks need it to meet.
                            type: boolean
                          publishNotReadyAddresses:
                            description: Publishes a pod's name before it is ready.
                              On by default.
                            type: boolean
                          subdomain:
                            description: The name of the headless Service, and the
                              last part of each pod's name. Defaults to the TrainJob's
                              name.
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      replicatedJobs:
                        description: The jobs, such as the initializers and the trainer.
                        items:
                          description: One or more Jobs made from one template.
                          properties:
                            dependsOn:
                              description: Earlier jobs that must be ready or complete
                                before this one starts. Immutable.
                              items:
                                description: A job to wait for.
                                properties:
                                  name:
                                    description: The name of a job earlier in the
                                      list.
                                    type: string
                                  status:
                                    description: What it must reach.
                                    enum:
                                    - Ready
                                    - Complete
                                    type: string
                                required:
                                - name
                                - status
                                type: object
                              maxItems: 5
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                              x-kubernetes-validations:
                              - message: field is immutable
                                rule: self == oldSelf
                            groupName:
                              default: default
                              description: A name that JobSet counts related jobs
                                under.
                              type: string
                            name:
                              description: The job's name. It becomes part of every
                                pod's host name.
                              type: string
                            replicas:
                              default: 1
                              description: How many Jobs to make. The number of pods
                                in each comes from the node count or from `parallelism`.
                              format: int32
                              minimum: 0
                              type: integer
                            template:
                              description: A batch/v1 Job template; see `kubectl explain
                                job.spec`.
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
                                    activeDeadlineSeconds:
                                      format: int64
                                      type: integer
                                    backoffLimit:
                                      format: int32
                                      type: integer
                                    backoffLimitPerIndex:
                                      format: int32
                                      type: integer
                                    completionMode:
                                      type: string
                                    completions:
                                      format: int32
                                      type: integer
                                    managedBy:
                                      type: string
                                    manualSelector:
                                      type: boolean
                                    maxFailedIndexes:
                                      format: int32
                                      type: integer
                                    parallelism:
                                      format: int32
                                      type: integer
                                    podFailurePolicy:
                                      properties:
                                        rules:
                                          items:
                                            properties:
                                              action:
                                                type: string
                                              onExitCodes:
                                                properties:
                                                  containerName:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      format: int32
                                                      type: integer
                                                    type: array
                                                required:
                                                - operator
                                                - values
                                                type: object
                                              onPodConditions:
                                                items:
                                                  properties:
                                                    status:
                                                      type: string
                                                    type:
                                                      type: string
                                                  required:
                                                  - type
                                                  type: object
                                                type: array
                                            required:
                                            - action
                                            type: object
                                          type: array
                                      required:
                                      - rules
                                      type: object
                                    podReplacementPolicy:
                                      type: string
                                    scheduling:
                                      properties:
                                        disruptionMode:
                                          properties:
                                            all:
                                              type: object
                                            single:
                                              type: object
                                          type: object
                                        resourceClaims:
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
                                          type: array
                                          x-kubernetes-list-map-keys:
                                          - name
                                          x-kubernetes-list-type: map
                                        schedulingConstraints:
                                          properties:
                                            topology:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                required:
                                                - key
                                                type: object
                                              type: array
                                          type: object
                                        schedulingPolicy:
                                          properties:
                                            basic:
                                              type: object
                                            gang:
                                              properties:
                                                minCount:
                                                  format: int32
                                                  type: integer
                                              type: object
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
                                    successPolicy:
                                      properties:
                                        rules:
                                          items:
                                            properties:
                                              succeededCount:
                                                format: int32
                                                type: integer
                                              succeededIndexes:
                                                type: string
                                            type: object
                                          type: array
                                      required:
                                      - rules
                                      type: object
                                    suspend:
                                      type: boolean
                                    template:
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
                                            activeDeadlineSeconds:
                                              format: int64
                                              type: integer
                                            affinity:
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
                                            automountServiceAccountToken:
                                              type: boolean
                                            containers:
                                              items:
                                                properties:
                                                  args:
                                                    items:
                                                      type: string
                                                    type: array
                                                  command:
                                                    items:
                                                      type: string
                                                    type: array
                                                  env:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - name
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                        prefix:
                                                          type: string
                                                        secretRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                      type: object
                                                    type: array
                                                  image:
                                                    type: string
                                                  imagePullPolicy:
                                                    type: string
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      stopSignal:
                                                        type: string
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  name:
                                                    type: string
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort:
                                                          format: int32
                                                          type: integer
                                                        hostIP:
                                                          type: string
                                                        hostPort:
                                                          format: int32
                                                          type: integer
                                                        name:
                                                          type: string
                                                        protocol:
                                                          default: TCP
                                                          type: string
                                                      required:
                                                      - containerPort
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - containerPort
                                                    - protocol
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName:
                                                          type: string
                                                        restartPolicy:
                                                          type: string
                                                      required:
                                                      - resourceName
                                                      - restartPolicy
                                                      type: object
                                                    type: array
                                                  resources:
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
                                                  restartPolicy:
                                                    type: string
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action:
                                                          type: string
                                                        exitCodes:
                                                          properties:
                                                            operator:
                                                              type: string
                                                            values:
                                                              items:
                                                                format: int32
                                                                type: integer
                                                              type: array
                                                          required:
                                                          - operator
                                                          type: object
                                                      required:
                                                      - action
                                                      type: object
                                                    type: array
                                                  securityContext:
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
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  stdin:
                                                    type: boolean
                                                  stdinOnce:
                                                    type: boolean
                                                  terminationMessagePath:
                                                    type: string
                                                  terminationMessagePolicy:
                                                    type: string
                                                  tty:
                                                    type: boolean
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath:
                                                          type: string
                                                        name:
                                                          type: string
                                                      required:
                                                      - devicePath
                                                      - name
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - devicePath
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - mountPath
                                                    x-kubernetes-list-type: map
                                                  workingDir:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            dnsConfig:
                                              properties:
                                                nameservers:
                                                  items:
                                                    type: string
                                                  type: array
                                                options:
                                                  items:
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                    type: object
                                                  type: array
                                                searches:
                                                  items:
                                                    type: string
                                                  type: array
                                              type: object
                                            dnsPolicy:
                                              type: string
                                            enableServiceLinks:
                                              type: boolean
                                            ephemeralContainers:
                                              items:
                                                properties:
                                                  args:
                                                    items:
                                                      type: string
                                                    type: array
                                                  command:
                                                    items:
                                                      type: string
                                                    type: array
                                                  env:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - name
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                        prefix:
                                                          type: string
                                                        secretRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                      type: object
                                                    type: array
                                                  image:
                                                    type: string
                                                  imagePullPolicy:
                                                    type: string
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      stopSignal:
                                                        type: string
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  name:
                                                    type: string
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort:
                                                          format: int32
                                                          type: integer
                                                        hostIP:
                                                          type: string
                                                        hostPort:
                                                          format: int32
                                                          type: integer
                                                        name:
                                                          type: string
                                                        protocol:
                                                          default: TCP
                                                          type: string
                                                      required:
                                                      - containerPort
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - containerPort
                                                    - protocol
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName:
                                                          type: string
                                                        restartPolicy:
                                                          type: string
                                                      required:
                                                      - resourceName
                                                      - restartPolicy
                                                      type: object
                                                    type: array
                                                  resources:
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
                                                  restartPolicy:
                                                    type: string
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action:
                                                          type: string
                                                        exitCodes:
                                                          properties:
                                                            operator:
                                                              type: string
                                                            values:
                                                              items:
                                                                format: int32
                                                                type: integer
                                                              type: array
                                                          required:
                                                          - operator
                                                          type: object
                                                      required:
                                                      - action
                                                      type: object
                                                    type: array
                                                  securityContext:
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
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  stdin:
                                                    type: boolean
                                                  stdinOnce:
                                                    type: boolean
                                                  targetContainerName:
                                                    type: string
                                                  terminationMessagePath:
                                                    type: string
                                                  terminationMessagePolicy:
                                                    type: string
                                                  tty:
                                                    type: boolean
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath:
                                                          type: string
                                                        name:
                                                          type: string
                                                      required:
                                                      - devicePath
                                                      - name
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - devicePath
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - mountPath
                                                    x-kubernetes-list-type: map
                                                  workingDir:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            evictionResponders:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                  priority:
                                                    format: int32
                                                    type: integer
                                                required:
                                                - name
                                                - priority
                                                type: object
                                              type: array
                                            hostAliases:
                                              items:
                                                properties:
                                                  hostnames:
                                                    items:
                                                      type: string
                                                    type: array
                                                  ip:
                                                    type: string
                                                required:
                                                - ip
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - ip
                                              x-kubernetes-list-type: map
                                            hostIPC:
                                              type: boolean
                                            hostNetwork:
                                              type: boolean
                                            hostPID:
                                              type: boolean
                                            hostUsers:
                                              type: boolean
                                            hostname:
                                              type: string
                                            hostnameOverride:
                                              type: string
                                            imagePullSecrets:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            initContainers:
                                              items:
                                                properties:
                                                  args:
                                                    items:
                                                      type: string
                                                    type: array
                                                  command:
                                                    items:
                                                      type: string
                                                    type: array
                                                  env:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - name
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                        prefix:
                                                          type: string
                                                        secretRef:
                                                          properties:
                                                            name:
                                                              type: string
                                                            optional:
                                                              type: boolean
                                                          required:
                                                          - name
                                                          type: object
                                                      type: object
                                                    type: array
                                                  image:
                                                    type: string
                                                  imagePullPolicy:
                                                    type: string
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items:
                                                                  type: string
                                                                type: array
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host:
                                                                type: string
                                                              httpHeaders:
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
                                                              path:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                              protocol:
                                                                default: TCP
                                                                type: string
                                                              scheme:
                                                                type: string
                                                            required:
                                                            - port
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds:
                                                                format: int64
                                                                type: integer
                                                            required:
                                                            - seconds
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host:
                                                                type: string
                                                              port:
                                                                anyOf:
                                                                - {}
                                                                - {}
                                                                x-kubernetes-int-or-string: true
                                                            required:
                                                            - port
                                                            type: object
                                                        type: object
                                                      stopSignal:
                                                        type: string
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  name:
                                                    type: string
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort:
                                                          format: int32
                                                          type: integer
                                                        hostIP:
                                                          type: string
                                                        hostPort:
                                                          format: int32
                                                          type: integer
                                                        name:
                                                          type: string
                                                        protocol:
                                                          default: TCP
                                                          type: string
                                                      required:
                                                      - containerPort
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - containerPort
                                                    - protocol
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName:
                                                          type: string
                                                        restartPolicy:
                                                          type: string
                                                      required:
                                                      - resourceName
                                                      - restartPolicy
                                                      type: object
                                                    type: array
                                                  resources:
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
                                                  restartPolicy:
                                                    type: string
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action:
                                                          type: string
                                                        exitCodes:
                                                          properties:
                                                            operator:
                                                              type: string
                                                            values:
                                                              items:
                                                                format: int32
                                                                type: integer
                                                              type: array
                                                          required:
                                                          - operator
                                                          type: object
                                                      required:
                                                      - action
                                                      type: object
                                                    type: array
                                                  securityContext:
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
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items:
                                                              type: string
                                                            type: array
                                                        type: object
                                                      failureThreshold:
                                                        format: int32
                                                        type: integer
                                                      grpc:
                                                        properties:
                                                          mode:
                                                            type: string
                                                          port:
                                                            format: int32
                                                            type: integer
                                                          service:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host:
                                                            type: string
                                                          httpHeaders:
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
                                                          path:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                          protocol:
                                                            default: TCP
                                                            type: string
                                                          scheme:
                                                            type: string
                                                        required:
                                                        - port
                                                        type: object
                                                      initialDelaySeconds:
                                                        format: int32
                                                        type: integer
                                                      periodSeconds:
                                                        format: int32
                                                        type: integer
                                                      successThreshold:
                                                        format: int32
                                                        type: integer
                                                      tcpSocket:
                                                        properties:
                                                          host:
                                                            type: string
                                                          port:
                                                            anyOf:
                                                            - {}
                                                            - {}
                                                            x-kubernetes-int-or-string: true
                                                        required:
                                                        - port
                                                        type: object
                                                      terminationGracePeriodSeconds:
                                                        format: int64
                                                        type: integer
                                                      timeoutSeconds:
                                                        format: int32
                                                        type: integer
                                                    type: object
                                                  stdin:
                                                    type: boolean
                                                  stdinOnce:
                                                    type: boolean
                                                  terminationMessagePath:
                                                    type: string
                                                  terminationMessagePolicy:
                                                    type: string
                                                  tty:
                                                    type: boolean
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath:
                                                          type: string
                                                        name:
                                                          type: string
                                                      required:
                                                      - devicePath
                                                      - name
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - devicePath
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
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
                                                    type: array
                                                    x-kubernetes-list-map-keys:
                                                    - mountPath
                                                    x-kubernetes-list-type: map
                                                  workingDir:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            nodeName:
                                              type: string
                                            nodeSelector:
                                              additionalProperties:
                                                type: string
                                              type: object
                                            os:
                                              properties:
                                                name:
                                                  type: string
                                              required:
                                              - name
                                              type: object
                                            overhead:
                                              additionalProperties:
                                                anyOf:
                                                - {}
                                                - {}
                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                x-kubernetes-int-or-string: true
                                              type: object
                                            preemptionPolicy:
                                              type: string
                                            priority:
                                              format: int32
                                              type: integer
                                            priorityClassName:
                                              type: string
                                            readinessGates:
                                              items:
                                                properties:
                                                  conditionType:
                                                    type: string
                                                required:
                                                - conditionType
                                                type: object
                                              type: array
                                            resourceClaims:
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
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            resources:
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
                                            restartPolicy:
                                              type: string
                                            runtimeClassName:
                                              type: string
                                            schedulerName:
                                              type: string
                                            schedulingGates:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                required:
                                                - name
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                            schedulingGroup:
                                              properties:
                                                podGroupName:
                                                  type: string
                                              type: object
                                            securityContext:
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
                                            serviceAccount:
                                              type: string
                                            serviceAccountName:
                                              type: string
                                            setHostnameAsFQDN:
                                              type: boolean
                                            shareProcessNamespace:
                                              type: boolean
                                            subdomain:
                                              type: string
                                            terminationGracePeriodSeconds:
                                              format: int64
                                              type: integer
                                            tolerations:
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
                                              type: array
                                            topologySpreadConstraints:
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
                                                  maxSkew:
                                                    format: int32
                                                    type: integer
                                                  minDomains:
                                                    format: int32
                                                    type: integer
                                                  nodeAffinityPolicy:
                                                    type: string
                                                  nodeTaintsPolicy:
                                                    type: string
                                                  topologyKey:
                                                    type: string
                                                  whenUnsatisfiable:
                                                    type: string
                                                required:
                                                - maxSkew
                                                - topologyKey
                                                - whenUnsatisfiable
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - topologyKey
                                              - whenUnsatisfiable
                                              x-kubernetes-list-type: map
                                            volumes:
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
                                              type: array
                                              x-kubernetes-list-map-keys:
                                              - name
                                              x-kubernetes-list-type: map
                                          required:
                                          - containers
                                          type: object
                                      type: object
                                    ttlSecondsAfterFinished:
                                      format: int32
                                      type: integer
                                  required:
                                  - template
                                  type: object
                              type: object
                          required:
                          - name
                          - template
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      scheduling:
                        description: JobSet's own workload-aware scheduling. Needs
                          JobSet 0.13.
                        properties:
                          disruptionMode:
                            description: Whether the pods are preempted one by one
                              or together.
                            properties:
                              all:
                                description: The pods are preempted together.
                                type: object
                              single:
                                description: A pod may be preempted alone.
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of single and all
                              rule: has(self.single) != has(self.all)
                          replicatedJobs:
                            description: One entry for each group of jobs.
                            items:
                              description: Settings for some of the jobs.
                              properties:
                                disruptionMode:
                                  description: Whether the pods are preempted one
                                    by one or together.
                                  properties:
                                    all:
                                      description: The pods are preempted together.
                                      type: object
                                    single:
                                      description: A pod may be preempted alone.
                                      type: object
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set exactly one of single and all
                                    rule: has(self.single) != has(self.all)
                                job:
                                  description: The settings when each Job of the one
                                    target is a group of its own.
                                  properties:
                                    disruptionMode:
                                      description: Whether the pods are preempted
                                        one by one or together.
                                      properties:
                                        all:
                                          description: The pods are preempted together.
                                          type: object
                                        single:
                                          description: A pod may be preempted alone.
                                          type: object
                                      type: object
                                      x-kubernetes-validations:
                                      - message: set exactly one of single and all
                                        rule: has(self.single) != has(self.all)
                                    resourceClaims:
                                      description: Device claims that the pods share.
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
                                      maxItems: 4
                                      type: array
                                      x-kubernetes-list-map-keys:
                                      - name
                                      x-kubernetes-list-type: map
                                      x-kubernetes-validations:
                                      - message: each claim sets exactly one of resourceClaimName
                                          and resourceClaimTemplateName
                                        rule: self.all(claim, has(claim.resourceClaimName)
                                          != has(claim.resourceClaimTemplateName))
                                    schedulingConstraints:
                                      description: Where the pods may be placed, relative
                                        to each other.
                                      properties:
                                        topology:
                                          description: Domains that the whole group
                                            must share.
                                          items:
                                            description: One kind of domain, such
                                              as a rack.
                                            properties:
                                              key:
                                                description: The node label whose
                                                  value names the domain.
                                                type: string
                                            required:
                                            - key
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    schedulingPolicy:
                                      description: Whether the pods start one by one
                                        or as a gang. Read as a gang when absent.
                                      properties:
                                        basic:
                                          description: Each pod starts when it fits.
                                          type: object
                                        gang:
                                          description: The pods start when all of
                                            them fit.
                                          properties:
                                            minCount:
                                              description: The fewest pods that may
                                                start.
                                              format: int32
                                              minimum: 1
                                              type: integer
                                            minGroupCount:
                                              description: The fewest groups that
                                                may start.
                                              format: int32
                                              type: integer
                                          type: object
                                      type: object
                                      x-kubernetes-validations:
                                      - message: set exactly one of basic and gang
                                        rule: has(self.basic) != has(self.gang)
                                  type: object
                                schedulingConstraints:
                                  description: Where the pods may be placed, relative
                                    to each other.
                                  properties:
                                    topology:
                                      description: Domains that the whole group must
                                        share.
                                      items:
                                        description: One kind of domain, such as a
                                          rack.
                                        properties:
                                          key:
                                            description: The node label whose value
                                              names the domain.
                                            type: string
                                        required:
                                        - key
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                schedulingPolicy:
                                  description: Whether the pods start one by one or
                                    as a gang. Read as a gang when absent.
                                  properties:
                                    basic:
                                      description: Each pod starts when it fits.
                                      type: object
                                    gang:
                                      description: The pods start when all of them
                                        fit.
                                      properties:
                                        minCount:
                                          description: The fewest pods that may start.
                                          format: int32
                                          minimum: 1
                                          type: integer
                                        minGroupCount:
                                          description: The fewest groups that may
                                            start.
                                          format: int32
                                          type: integer
                                      type: object
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set exactly one of basic and gang
                                    rule: has(self.basic) != has(self.gang)
                                targetReplicatedJobs:
                                  description: The jobs that this entry covers.
                                  items:
                                    maxLength: 253
                                    type: string
                                  maxItems: 50
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                              required:
                              - targetReplicatedJobs
                              type: object
                              x-kubernetes-validations:
                              - message: an entry with job has one target and no other
                                  setting
                                rule: '!has(self.job) || (size(self.targetReplicatedJobs)
                                  == 1 && !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                                  || has(self.disruptionMode)))'
                            maxItems: 50
                            type: array
                            x-kubernetes-list-type: atomic
                          schedulingConstraints:
                            description: Where the pods may be placed, relative to
                              each other.
                            properties:
                              topology:
                                description: Domains that the whole group must share.
                                items:
                                  description: One kind of domain, such as a rack.
                                  properties:
                                    key:
                                      description: The node label whose value names
                                        the domain.
                                      type: string
                                  required:
                                  - key
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          schedulingPolicy:
                            description: Whether the pods start one by one or as a
                              gang. Read as a gang when absent.
                            properties:
                              basic:
                                description: Each pod starts when it fits.
                                type: object
                              gang:
                                description: The pods start when all of them fit.
                                properties:
                                  minCount:
                                    description: The fewest pods that may start.
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  minGroupCount:
                                    description: The fewest groups that may start.
                                    format: int32
                                    type: integer
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of basic and gang
                              rule: has(self.basic) != has(self.gang)
                        type: object
                        x-kubernetes-validations:
                        - message: set either replicatedJobs or the settings for the
                            whole job
                          rule: '!has(self.replicatedJobs) || size(self.replicatedJobs)
                            == 0 || !(has(self.schedulingPolicy) || has(self.schedulingConstraints)
                            || has(self.disruptionMode))'
                      startupPolicy:
                        description: Whether the jobs start together or in list order.
                          Immutable.
                        properties:
                          startupPolicyOrder:
                            description: With `InOrder`, each job waits until the
                              one before it is ready.
                            enum:
                            - AnyOrder
                            - InOrder
                            type: string
                        required:
                        - startupPolicyOrder
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      successPolicy:
                        description: Which Jobs must succeed. By default, all. Immutable.
                        properties:
                          operator:
                            description: Whether all of the targets' Jobs must succeed,
                              or any one.
                            enum:
                            - All
                            - Any
                            type: string
                          targetReplicatedJobs:
                            description: The jobs that count. Empty means all.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - operator
                        type: object
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                      suspend:
                        description: 'Has no effect in a runtime: the TrainJob''s
                          `suspend` decides.'
                        type: boolean
                      ttlSecondsAfterFinished:
                        description: Deletes the JobSet and its pods this long after
                          it finishes, but never before the TrainJob has its result.
                        format: int32
                        minimum: 0
                        type: integer
                      volumeClaimPolicies:
                        description: Claims that are made for each JobSet, and that
                          its containers mount by name. Immutable.
                        items:
                          description: Claims and what becomes of them.
                          properties:
                            retentionPolicy:
                              description: What becomes of the claims.
                              properties:
                                whenDeleted:
                                  default: Delete
                                  description: Whether they are deleted with the JobSet.
                                  enum:
                                  - Delete
                                  - Retain
                                  type: string
                              type: object
                            templates:
                              description: PersistentVolumeClaims to make, each named
                                after its template and the TrainJob.
                              items:
                                properties:
                                  apiVersion:
                                    type: string
                                  kind:
                                    type: string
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
                                  status:
                                    properties:
                                      accessModes:
                                        items:
                                          type: string
                                        type: array
                                      allocatedResourceStatuses:
                                        additionalProperties:
                                          type: string
                                        type: object
                                      allocatedResources:
                                        additionalProperties:
                                          anyOf:
                                          - {}
                                          - {}
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          x-kubernetes-int-or-string: true
                                        type: object
                                      capacity:
                                        additionalProperties:
                                          anyOf:
                                          - {}
                                          - {}
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          x-kubernetes-int-or-string: true
                                        type: object
                                      conditions:
                                        items:
                                          properties:
                                            lastProbeTime:
                                              format: date-time
                                              type: string
                                            lastTransitionTime:
                                              format: date-time
                                              type: string
                                            message:
                                              type: string
                                            reason:
                                              type: string
                                            status:
                                              type: string
                                            type:
                                              type: string
                                          required:
                                          - status
                                          - type
                                          type: object
                                        type: array
                                      currentVolumeAttributesClassName:
                                        type: string
                                      healthStatus:
                                        properties:
                                          healthConditions:
                                            items:
                                              properties:
                                                message:
                                                  type: string
                                                reason:
                                                  type: string
                                                status:
                                                  type: string
                                              required:
                                              - reason
                                              - status
                                              type: object
                                            type: array
                                          lastTransitionTime:
                                            format: date-time
                                            type: string
                                        type: object
                                      modifyVolumeStatus:
                                        properties:
                                          status:
                                            type: string
                                          targetVolumeAttributesClassName:
                                            type: string
                                        required:
                                        - status
                                        type: object
                                      phase:
                                        type: string
                                    type: object
                                required:
                                - metadata
                                type: object
                              maxItems: 50
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                          x-kubernetes-validations:
                          - message: a claim template has no namespace
                            rule: '!has(self.templates) || self.templates.all(claim,
                              !has(claim.metadata) || !has(claim.metadata.__namespace__)
                              || size(claim.metadata.__namespace__) == 0)'
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: atomic
                        x-kubernetes-validations:
                        - message: field is immutable
                          rule: self == oldSelf
                    type: object
                    x-kubernetes-validations:
                    - message: use either dependsOn or an InOrder startupPolicy
                      rule: '!has(self.startupPolicy) || self.startupPolicy.startupPolicyOrder
                        != ''InOrder'' || !has(self.replicatedJobs) || self.replicatedJobs.all(job,
                        !has(job.dependsOn))'
                    - message: jobs that start one after another cannot be scheduled
                        as one group; use scheduling.replicatedJobs
                      rule: '!has(self.scheduling) || (has(self.scheduling.replicatedJobs)
                        && size(self.scheduling.replicatedJobs) > 0) || (!(has(self.startupPolicy)
                        && self.startupPolicy.startupPolicyOrder == ''InOrder'') &&
                        (!has(self.replicatedJobs) || self.replicatedJobs.all(job,
                        !has(job.dependsOn) || size(job.dependsOn) == 0)))'
                type: object
                x-kubernetes-validations:
                - message: a replicated job's name must have at most 20 characters
                  rule: '!has(self.spec) || !has(self.spec.replicatedJobs) || self.spec.replicatedJobs.all(job,
                    size(job.name) <= 20)'
            type: object
            x-kubernetes-validations:
            - message: set either scheduling or podGroupPolicy
              rule: '!(has(self.scheduling) && has(self.podGroupPolicy))'
            - message: with scheduling, the template sets no scheduling or schedulingGroup
                of its own
              rule: '!has(self.scheduling) || !has(self.template) || !has(self.template.spec)
                || (!has(self.template.spec.scheduling) && (!has(self.template.spec.replicatedJobs)
                || self.template.spec.replicatedJobs.all(job, !has(job.template.spec)
                || (!has(job.template.spec.scheduling) && !(has(job.template.spec.template.spec)
                && has(job.template.spec.template.spec.schedulingGroup))))))'
            - message: jobs that start one after another cannot be one gang; use scheduling.replicatedJobs
              rule: '!has(self.scheduling) || !has(self.template) || !has(self.template.spec)
                || (has(self.scheduling.replicatedJobs) && size(self.scheduling.replicatedJobs)
                > 0) || (has(self.scheduling.schedulingPolicy) && has(self.scheduling.schedulingPolicy.basic))
                || (!(has(self.template.spec.startupPolicy) && self.template.spec.startupPolicy.startupPolicyOrder
                == ''InOrder'') && (!has(self.template.spec.replicatedJobs) || self.template.spec.replicatedJobs.all(job,
                !has(job.dependsOn) || size(job.dependsOn) == 0)))'
        title: TrainingRuntime
        type: object
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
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
        description: One training run. The operator combines it with a runtime and
          runs the result as a JobSet.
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
                description: Fails the job this long after its creation or its latest
                  resume. Not checked while suspended. Immutable.
                format: int64
                minimum: 1
                type: integer
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
              initializer:
                description: Where the runtime's initializer jobs fetch the dataset
                  and the model from. Immutable.
                properties:
                  dataset:
                    description: Settings for the runtime's dataset-initializer step.
                    properties:
                      env:
                        description: Variables for the container. They override the
                          runtime's.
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
                        description: A Secret in the job's namespace. Each of its
                          keys becomes a variable.
                        properties:
                          name:
                            type: string
                        required:
                        - name
                        type: object
                      storageUri:
                        description: What to fetch, such as `hf://org/repo` or `s3://bucket/prefix`.
                          The container gets it as `STORAGE_URI`.
                        maxLength: 2048
                        pattern: ^([A-Za-z][A-Za-z0-9+.-]*://.+)?$
                        type: string
                    type: object
                  model:
                    description: Settings for the runtime's model-initializer step.
                    properties:
                      env:
                        description: Variables for the container. They override the
                          runtime's.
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
                        description: A Secret in the job's namespace. Each of its
                          keys becomes a variable.
                        properties:
                          name:
                            type: string
                        required:
                        - name
                        type: object
                      storageUri:
                        description: What to fetch, such as `hf://org/repo` or `s3://bucket/prefix`.
                          The container gets it as `STORAGE_URI`.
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
                description: The controller that runs this job. With `kueue.x-k8s.io/multikueue`
                  this operator leaves it alone. Immutable.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
                - message: must be trainer.kubeflow.org/trainjob-controller or kueue.x-k8s.io/multikueue
                  rule: self in ['trainer.kubeflow.org/trainjob-controller', 'kueue.x-k8s.io/multikueue']
              runtimePatches:
                description: Changes to the runtime's template for this job alone,
                  applied in list order.
                items:
                  description: One party's changes to the runtime.
                  properties:
                    manager:
                      description: Who owns this entry, as a domain and a path, such
                        as `example.com/team`.
                      maxLength: 253
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: field is immutable
                        rule: self == oldSelf
                    time:
                      description: When the entry last changed. It plays no part in
                        the order.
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
                                  description: Changes to the runtime's jobs. A patch
                                    cannot add a job.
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
                                            description: Labels and annotations for
                                              the Job. Immutable.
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
                                                    description: Labels and annotations
                                                      for the pods. They may change
                                                      while the job is suspended.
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
                                                    description: Changes to the pods'
                                                      spec.
                                                    properties:
                                                      affinity:
                                                        description: Merged into the
                                                          pod's affinity. A list in
                                                          it replaces the runtime's.
                                                          Immutable.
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
                                                        description: Changes to the
                                                          runtime's containers. Immutable.
                                                        items:
                                                          description: Changes to
                                                            one container.
                                                          properties:
                                                            env:
                                                              description: Variables
                                                                to add or override.
                                                                The trainer and the
                                                                initializers take
                                                                theirs from their
                                                                own `env` fields.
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
                                                              description: The container's
                                                                name in the runtime.
                                                                A patch cannot add
                                                                a container.
                                                              maxLength: 253
                                                              minLength: 1
                                                              type: string
                                                            resources:
                                                              description: Requests
                                                                and limits, laid over
                                                                the runtime's key
                                                                by key.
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
                                                              description: Merged
                                                                into the container's
                                                                security context.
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
                                                              description: Mounts
                                                                to add, or to change
                                                                by mount path.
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
                                                        description: Image pull Secrets
                                                          to add. Immutable.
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
                                                        description: Changes to the
                                                          runtime's init containers.
                                                          Immutable.
                                                        items:
                                                          description: Changes to
                                                            one container.
                                                          properties:
                                                            env:
                                                              description: Variables
                                                                to add or override.
                                                                The trainer and the
                                                                initializers take
                                                                theirs from their
                                                                own `env` fields.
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
                                                              description: The container's
                                                                name in the runtime.
                                                                A patch cannot add
                                                                a container.
                                                              maxLength: 253
                                                              minLength: 1
                                                              type: string
                                                            resources:
                                                              description: Requests
                                                                and limits, laid over
                                                                the runtime's key
                                                                by key.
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
                                                              description: Merged
                                                                into the container's
                                                                security context.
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
                                                              description: Mounts
                                                                to add, or to change
                                                                by mount path.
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
                                                        description: Node labels to
                                                          require, merged key by key.
                                                          They may change while the
                                                          job is suspended.
                                                        type: object
                                                      resourceClaims:
                                                        description: Device claims
                                                          to add, or to change by
                                                          name. Immutable.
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
                                                        description: The scheduler
                                                          that places the pods. Immutable.
                                                        maxLength: 253
                                                        minLength: 1
                                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                                        type: string
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      schedulingGates:
                                                        description: Scheduling gates
                                                          to add. They may change
                                                          while the job is suspended.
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
                                                        description: Merged into the
                                                          pod's security context.
                                                          Immutable.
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
                                                        description: The ServiceAccount
                                                          that the pods run as. Immutable.
                                                        maxLength: 253
                                                        type: string
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      terminationGracePeriodSeconds:
                                                        description: How long a pod
                                                          may take to stop. Immutable.
                                                        format: int64
                                                        minimum: 0
                                                        type: integer
                                                        x-kubernetes-validations:
                                                        - message: field is immutable
                                                          rule: self == oldSelf
                                                      tolerations:
                                                        description: Tolerations to
                                                          add to the runtime's. They
                                                          may change while the job
                                                          is suspended.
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
                                                        description: Volumes to add,
                                                          or to change by name. A
                                                          volume of another type replaces
                                                          the runtime's. Immutable.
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
                    description: The runtime's name. A TrainingRuntime must be in
                      the job's namespace.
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
                description: While true, the job has no pods. Setting it on a running
                  job stops them.
                type: boolean
              trainer:
                description: What the training container runs, and on how many nodes.
                  Immutable.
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
                    description: Replaces the runtime's command. The runtime's args
                      stay unless `args` is set too.
                    items:
                      maxLength: 1048576
                      type: string
                    maxItems: 128
                    type: array
                    x-kubernetes-list-type: atomic
                  env:
                    description: Variables for the container. They override the runtime's,
                      and may refer to the framework's, as in `$(PET_NODE_RANK)`.
                      The framework's own cannot be set.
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
                    minimum: 1
                    type: integer
                  numProcPerNode:
                    description: The number of training processes in each pod. Under
                      the Torch policy it defaults to one per accelerator or, with
                      none, one per CPU.
                    format: int32
                    minimum: 1
                    type: integer
                  resourceClaimsPerNode:
                    description: Devices that each training pod claims through dynamic
                      resource allocation.
                    items:
                      description: A device claim that is made anew for each training
                        pod.
                      properties:
                        name:
                          description: The claim's name within the pod.
                          maxLength: 63
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        resourceClaimTemplateName:
                          description: The ResourceClaimTemplate to make it from,
                            in the job's namespace.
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
                    description: The container's requests and limits, laid over the
                      runtime's key by key.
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
                      rule: '!has(self.claims) || size(self.claims) == 0'
                type: object
                x-kubernetes-validations:
                - message: field is immutable
                  rule: self == oldSelf
            required:
            - runtimeRef
            type: object
            x-kubernetes-validations:
            - message: 'trainer is immutable: it cannot be added or removed'
              rule: has(self.trainer) == has(oldSelf.trainer)
            - message: 'initializer is immutable: it cannot be added or removed'
              rule: has(self.initializer) == has(oldSelf.initializer)
            - message: 'activeDeadlineSeconds is immutable: it cannot be added or
                removed'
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
                      description: Whether its end counted as the job's own fault.
                        This is absent until it has ended.
                      type: boolean
                    endTime:
                      description: When it ended.
                      format: date-time
                      type: string
                    firstStepTime:
                      description: When the probe first saw its ranks step, or did
                        so again after a resume.
                      format: date-time
                      type: string
                    lostSeconds:
                      default: 0
                      description: What its stalls and its end have cost, until the
                        job trained again.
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
                      description: True if that pod crashed or hung, and nothing shows
                        whether the job or the node is at fault.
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
                      description: When the job last went back to it, because no other
                        node fitted.
                      format: date-time
                      type: string
                    retrying:
                      description: True from then until the next fault on it, or until
                        the job runs without it. Meanwhile the pods only prefer other
                        nodes.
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
                description: The end of the latest wait before a restart, which follows
                  a transient failure.
                format: date-time
                type: string
              chargedRestarts:
                description: How many of those restarts count against the runtime's
                  `maxRestarts`, or against `max-restarts`.
                format: int32
                type: integer
              completionTime:
                description: When the job completed or failed.
                format: date-time
                type: string
              conditions:
                description: Suspended, Misconfigured, Stalled, Complete and Failed.
                  A healthy running job has none.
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
                      minimum: 0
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
                description: Why the job waits, cannot run or has failed, and what
                  to do about it.
                properties:
                  hint:
                    description: What to do about it.
                    type: string
                  location:
                    description: The place in the user's code, such as `train.py:212
                      in main`, if that is known.
                    type: string
                  message:
                    description: What is wrong.
                    type: string
                  pods:
                    description: A few of the pods that it affects, with the culprit
                      first.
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
                description: A fault that has followed the job from node to node,
                  and so is blamed on none.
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
                description: For each of the runtime's jobs, how many of its Jobs
                  are in each phase.
                items:
                  description: Counts of Jobs, not of pods.
                  properties:
                    active:
                      description: Jobs with a pending or running pod.
                      format: int32
                      minimum: 0
                      type: integer
                    failed:
                      description: Jobs that failed.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: The job's name in the runtime.
                      maxLength: 253
                      minLength: 1
                      type: string
                    ready:
                      description: Unfinished Jobs whose pods are all ready or have
                        succeeded.
                      format: int32
                      minimum: 0
                      type: integer
                    succeeded:
                      description: Jobs that succeeded.
                      format: int32
                      minimum: 0
                      type: integer
                    suspended:
                      description: Jobs that are suspended.
                      format: int32
                      minimum: 0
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
                description: 'Where the ends of the logs of failed and stalled attempts
                  are kept: the first, and the latest few.'
                items:
                  description: The ends of the logs of one failure or stall.
                  properties:
                    attempt:
                      description: How often the job had restarted before, for a failure
                        or for a stall.
                      format: int32
                      type: integer
                    error:
                      description: Why the Secret could not be written. The logs are
                        lost then.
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
                            description: The container's exit code, if it had failed
                              by then.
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
                      description: The Secret that has each pod's log under the pod's
                        name.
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
                description: The first pod to fail in the latest attempt that failed.
                  It stays when the job restarts and when the pod is gone.
                properties:
                  attempt:
                    description: How often the JobSet had restarted before.
                    format: int32
                    type: integer
                  class:
                    description: 'Whose fault it is, if that is known: bug, transient,
                      node or symptom.'
                    type: string
                  container:
                    description: The container, unless the pod was stopped as a whole.
                    type: string
                  count:
                    description: How many pods were seen to fail in that attempt.
                    format: int32
                    type: integer
                  culprits:
                    description: The other pods that are to blame, if this one only
                      waited for them or reported their failure.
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
                    description: True if a rank also fails in this way when its peer
                      dies.
                    type: boolean
                  message:
                    description: What happened.
                    type: string
                  node:
                    description: The node of the pod that is to blame, if there is
                      just one.
                    type: string
                  pod:
                    description: The pod's name.
                    type: string
                  previous:
                    description: The failure of the attempt before, if that was a
                      bug of the job or looked like a node's.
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
                    description: How far the job had come, by the counters in its
                      logs and its reports.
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
                    description: How many attempts in a row have failed within 10
                      minutes of their start.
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
                description: When the latest report arrived, by the operator's clock,
                  even if it could not be stored.
                format: date-time
                type: string
              lastResumeTime:
                description: When the job last came out of suspension.
                format: date-time
                type: string
              launch:
                description: What the training pods were last ordered to run, in a
                  job that restarts in place or is elastic.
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
                    description: When it was decided that the attempt's failure needs
                      new pods.
                    format: date-time
                    type: string
                  isGraceful:
                    description: True if the ranks of the attempt before get SIGTERM
                      and the grace period, and false if they are killed.
                    type: boolean
                  jobUID:
                    default: ""
                    description: The Job whose pods these are.
                    type: string
                  message:
                    description: Why the attempt before it ended. This is absent for
                      the first in these pods.
                    type: string
                  pods:
                    description: The pods that train in an elastic job, in the order
                      of their ranks. It is empty while the job waits.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  startTime:
                    description: When the attempt was ordered. This is absent for
                      one that began with its pods.
                    format: date-time
                    type: string
                type: object
              longestSilenceSeconds:
                description: The longest time without a line of log that was diagnosed,
                  and that the job then came out of by itself.
                format: int64
                type: integer
              readyNodes:
                description: How many training pods are ready.
                format: int32
                type: integer
              recovery:
                description: The latest restart for a stall, or to get to other nodes.
                properties:
                  completionTime:
                    description: When those Jobs were gone. Absent while the restart
                      is under way.
                    format: date-time
                    type: string
                  jobUIDs:
                    description: The Jobs that it replaces. A restart in place has
                      none.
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
                    description: How many of them were for a node's sake, and do not
                      count against `max-stall-restarts`.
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
                description: How often all of the job's ranks were restarted together,
                  in new pods or in place.
                format: int32
                type: integer
              restartsInPlace:
                description: How many of those restarts were in place, for a crash
                  or for a change in the number of nodes.
                format: int32
                type: integer
              startTime:
                description: When the job was first allowed to make pods.
                format: date-time
                type: string
              state:
                description: 'One word for where the job stands: Pending, Suspended,
                  Initializing, Running, Restarting, Stalled, Misconfigured, Complete
                  or Failed.'
                type: string
              timeSpent:
                description: Where the job's time went. This is absent while it has
                  only ever waited in a queue.
                properties:
                  accelerators:
                    default: 0
                    description: How many GPUs and other devices the job's pods ask
                      for in all.
                    format: int64
                    type: integer
                  lostSeconds:
                    description: It was stalled, or was restarting.
                    format: int64
                    type: integer
                  phase:
                    description: Queued, Starting, Training or Lost. This is absent
                      once the job has finished.
                    type: string
                  queuedSeconds:
                    description: The job was suspended, or waited for quota or for
                      room.
                    format: int64
                    type: integer
                  since:
                    description: When the seconds were last added up.
                    format: date-time
                    type: string
                  startingSeconds:
                    description: Its pods and its script were starting, for the first
                      time or after a resume.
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
                    minimum: 0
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
                    maximum: 100
                    minimum: 0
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
        - message: metadata.name must start with a letter, end with a letter or digit,
            and hold only a-z, 0-9 and '-'
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
        - message: metadata.name must have at most 63 characters
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - kubeflow-trainer-webhook-cert
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - trainer.kubeflow.org
  resources:
  - leases
  verbs:
  - get
  - update
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeflow-trainer-public
  namespace: kubeflow-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - kubeflow-trainer-public
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - https:kubeflow-trainer-controller-manager:status-server
  resources:
  - services/proxy
  verbs:
  - get
---
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      rbac.authorization.kubeflow.org/aggregate-to-kubeflow-trainer-admin: "true"
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-admin: "true"
  name: kubeflow-trainer-admin
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-controller-manager
rules:
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainingruntimes
  - clustertrainingruntimes
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainjobs
  verbs:
  - get
  - list
  - watch
  - delete
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainjobs/status
  verbs:
  - patch
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainjobs/finalizers
  verbs:
  - update
- apiGroups:
  - jobset.x-k8s.io
  resources:
  - jobsets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - jobset.x-k8s.io
  resources:
  - jobsets/status
  verbs:
  - patch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - list
  - watch
  - create
  - delete
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - scheduling.x-k8s.io
  - scheduling.volcano.sh
  resources:
  - podgroups
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - scheduling.volcano.sh
  resources:
  - podgroups
  verbs:
  - delete
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - podgroups.scheduling.x-k8s.io
  - podgroups.scheduling.volcano.sh
  resources:
  - customresourcedefinitions
  verbs:
  - list
  - watch
- apiGroups:
  - scheduling.k8s.io
  resources:
  - priorityclasses
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - nodes
  - pods
  - services
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - list
  - watch
  - create
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - defaulter.trainer.kubeflow.org
  resources:
  - mutatingwebhookconfigurations
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - validator.trainer.kubeflow.org
  resources:
  - validatingwebhookconfigurations
  verbs:
  - get
  - list
  - watch
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-edit: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-trainer-admin: "true"
  name: kubeflow-trainer-edit
rules:
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainjobs
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainingruntimes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  - pods/log
  - events
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - jobset.x-k8s.io
  resources:
  - jobsets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-trainer-admin: "true"
  name: kubeflow-trainer-edit-runtimes
rules:
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainingruntimes
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-log-reader
rules:
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-mpi-keys
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-trainer-view: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-view: "true"
  name: kubeflow-trainer-view
rules:
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - trainjobs
  - trainingruntimes
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-view-cluster-runtimes
rules:
- apiGroups:
  - trainer.kubeflow.org
  resources:
  - clustertrainingruntimes
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubeflow-trainer-controller-manager
subjects:
- kind: ServiceAccount
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeflow-trainer-public
  namespace: kubeflow-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubeflow-trainer-public
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:authenticated
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-controller-manager
subjects:
- kind: ServiceAccount
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-log-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-log-reader
subjects:
- kind: ServiceAccount
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-mpi-keys
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-mpi-keys
subjects:
- kind: ServiceAccount
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-view-cluster-runtimes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-view-cluster-runtimes
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:authenticated
---
apiVersion: v1
data:
  controller_manager_config.yaml: |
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
    trainyard:
      # The size of /dev/shm in a training pod that has no memory limit.
      sharedMemoryLimit: 16Gi
      # Whether the operator may look into logs, for the cause of a crash and for when a job last logged, and keep their ends.
      readLogs: true
      # For each job whose own and whose runtime's trainyard.dev/ annotations are silent.
      settings:
        shared-memory: auto
        writable-home: auto
kind: ConfigMap
metadata:
  name: kubeflow-trainer-config
  namespace: kubeflow-system
---
apiVersion: v1
data:
  kubeflow_trainer_version: v2.4.0
kind: ConfigMap
metadata:
  name: kubeflow-trainer-public
  namespace: kubeflow-system
---
apiVersion: v1
kind: Secret
metadata:
  name: kubeflow-trainer-webhook-cert
  namespace: kubeflow-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: manager
    app.kubernetes.io/name: trainer
    app.kubernetes.io/part-of: kubeflow
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
spec:
  ports:
  - name: monitoring-port
    port: 8443
    targetPort: metrics
  - name: webhook-server
    port: 443
    targetPort: webhook
  - name: status-server
    port: 10443
    targetPort: status-server
  selector:
    app.kubernetes.io/component: manager
    app.kubernetes.io/name: trainer
    app.kubernetes.io/part-of: kubeflow
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: manager
    app.kubernetes.io/name: trainer
    app.kubernetes.io/part-of: kubeflow
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
spec:
  minReadySeconds: 5
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/name: trainer
      app.kubernetes.io/part-of: kubeflow
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        traffic.sidecar.istio.io/excludeInboundPorts: 9443,10443
      labels:
        app.kubernetes.io/component: manager
        app.kubernetes.io/name: trainer
        app.kubernetes.io/part-of: kubeflow
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: manager
                  app.kubernetes.io/name: trainer
              topologyKey: topology.kubernetes.io/zone
            weight: 50
      containers:
      - args:
        - run
        - --config=/etc/trainyard/controller_manager_config.yaml
        - --shutdown-delay=10s
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        image: localhost/trainyard:dev
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: health
          timeoutSeconds: 5
        name: manager
        ports:
        - containerPort: 8081
          name: health
        - containerPort: 8443
          name: metrics
        - containerPort: 9443
          name: webhook
        - containerPort: 10443
          name: status-server
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/trainyard
          name: config
          readOnly: true
        - mountPath: /controller_manager_config.yaml
          name: config
          readOnly: true
          subPath: controller_manager_config.yaml
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kubeflow-trainer-controller-manager
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: manager
            app.kubernetes.io/name: trainer
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - configMap:
          name: kubeflow-trainer-config
        name: config
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/name: trainer
      app.kubernetes.io/part-of: kubeflow
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kubeflow-trainer-lost-pods
  namespace: kubeflow-system
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:kubeflow-trainer-controller-manager$')
    name: is-from-the-operator
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - UPDATE
      resources:
      - pods/status
  validations:
  - expression: object.spec.containers.exists(it, it.?env.orValue([]).exists(v, v.name
      == 'TRAINYARD_MIN_NODES')) && object.status.?phase.orValue('') == 'Failed' &&
      object.metadata.?labels == oldObject.metadata.?labels
    message: the operator may change no pod's status, but to fail one of an elastic
      TrainJob
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kubeflow-trainer-mpi-keys
  namespace: kubeflow-system
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:kubeflow-trainer-controller-manager$')
    name: is-from-the-operator
  - expression: request.operation == 'CREATE' || !authorizer.group('').resource('secrets').namespace(request.namespace).name(request.name).check('patch').allowed()
    name: is-not-for-its-certificate
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - secrets
  validations:
  - expression: variables.suffix != '' && object.metadata.?ownerReferences.orValue([]).exists(owner,
      owner.kind == 'TrainJob' && object.metadata.name.startsWith(owner.name + variables.suffix))
    message: the operator may write no Secret but the SSH keys and the kept logs of
      a TrainJob
    reason: Forbidden
  variables:
  - expression: 'object.?type.orValue('''') == ''trainyard.dev/logs'' ? ''-logs-''
      : object.?type.orValue('''') == ''kubernetes.io/ssh-auth'' && request.operation
      == ''CREATE'' ? ''-mpi-ssh-auth'' : '''''
    name: suffix
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kubeflow-trainer-lost-pods
  namespace: kubeflow-system
spec:
  policyName: kubeflow-trainer-lost-pods
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kubeflow-trainer-mpi-keys
  namespace: kubeflow-system
spec:
  policyName: kubeflow-trainer-mpi-keys
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: defaulter.trainer.kubeflow.org
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /mutate-trainer-kubeflow-org-v1alpha1-trainjob
  failurePolicy: Fail
  matchConditions:
  - expression: 'oldObject == null ? object.?spec.?runtimePatches.hasValue() : (object.?spec.?runtimePatches.hasValue()
      && object.?spec.?runtimePatches != oldObject.?spec.?runtimePatches || object.?spec.?trainer
      != oldObject.?spec.?trainer || object.?spec.?initializer != oldObject.?spec.?initializer)'
    name: has-new-patches-or-is-respelled
  name: defaulter.trainjob.trainer.kubeflow.org
  rules:
  - apiGroups:
    - trainer.kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - trainjobs
  sideEffects: None
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /mutate--v1-pod
  failurePolicy: Ignore
  matchConditions:
  - expression: object.spec.containers.exists(it, it.name in ['dataset-initializer',
      'model-initializer'] || it.?env.orValue([]).exists(v, v.name == 'TRAINYARD_ATTEMPT'))
    name: is-of-a-trainjob
  name: attempts.pod.trainyard.dev
  objectSelector:
    matchExpressions:
    - key: jobset.sigs.k8s.io/jobset-name
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
  sideEffects: None
  timeoutSeconds: 2
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /mutate--v1-pod-status
  failurePolicy: Fail
  matchConditions:
  - expression: object.status.?phase.orValue('') == 'Succeeded' && oldObject.status.?phase.orValue('')
      != 'Succeeded' && 'batch.kubernetes.io/job-tracking' in object.metadata.?finalizers.orValue([])
    name: succeeds-and-is-still-to-be-counted
  - expression: object.spec.containers.exists(it, it.name in ['node', 'dataset-initializer',
      'model-initializer'])
    name: is-of-a-trainjob
  - expression: has(object.metadata.deletionTimestamp) || object.status.?conditions.orValue([]).exists(it,
      it.type == 'DisruptionTarget' && it.status == 'True') || object.spec.containers.exists(it,
      it.?env.orValue([]).exists(v, v.name == 'OMPI_MCA_orte_default_hostfile'))
    name: was-told-to-stop-or-ran-mpirun
  name: successes.pod.trainyard.dev
  objectSelector:
    matchExpressions:
    - key: jobset.sigs.k8s.io/jobset-name
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - pods/status
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /mutate--v1-pod-status
  failurePolicy: Ignore
  matchConditions:
  - expression: 'oldObject.status.?phase.orValue('''') == ''Failed'' ? object.status.?phase.orValue('''')
      == ''Succeeded'' : (object.status.?phase.orValue('''') == ''Failed'' || object.status.?phase.orValue('''')
      == ''Succeeded'' && object.spec.containers.exists(it, it.?env.orValue([]).exists(v,
      v.name == ''TRAINYARD_MIN_NODES''))) && ''batch.kubernetes.io/job-tracking''
      in object.metadata.?finalizers.orValue([])'
    name: fails-is-turned-back-into-a-success-or-is-elastic
  name: failures.pod.trainyard.dev
  objectSelector:
    matchExpressions:
    - key: jobset.sigs.k8s.io/jobset-name
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - pods/status
  sideEffects: None
  timeoutSeconds: 3
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validator.trainer.kubeflow.org
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations
    name: is-new-or-edited
  - expression: '!(object.metadata.?name.orValue('''') in [''deepspeed-distributed'',
      ''jax-distributed'', ''mlx-distributed'', ''torch-distributed'', ''torchtune-llama3.2-1b'',
      ''torchtune-llama3.2-3b'', ''torchtune-qwen2.5-1.5b'', ''xgboost-distributed''])'
    name: is-not-shipped
  name: validator.clustertrainingruntime.trainer.kubeflow.org
  objectSelector:
    matchExpressions:
    - key: trainer.kubeflow.org/webhook-validation
      operator: NotIn
      values:
      - disabled
  rules:
  - apiGroups:
    - trainer.kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clustertrainingruntimes
  sideEffects: None
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /validate-trainer-kubeflow-org-v1alpha1-trainingruntime
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations
    name: is-new-or-edited
  name: validator.trainingruntime.trainer.kubeflow.org
  objectSelector:
    matchExpressions:
    - key: trainer.kubeflow.org/webhook-validation
      operator: NotIn
      values:
      - disabled
  rules:
  - apiGroups:
    - trainer.kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - trainingruntimes
  sideEffects: None
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /validate-trainer-kubeflow-org-v1alpha1-trainjob
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || has(object.spec) != has(oldObject.spec) || object.?spec.?runtimePatches
      != oldObject.?spec.?runtimePatches || [object, oldObject].exists(job, job.metadata.?annotations.orValue({}).exists(key,
      key.startsWith('trainyard.dev/') && object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]))
    name: is-new-or-has-new-patches-or-settings
  name: validator.trainjob.trainer.kubeflow.org
  rules:
  - apiGroups:
    - trainer.kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - trainjobs
  sideEffects: None
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: kubeflow-trainer-controller-manager
      namespace: kubeflow-system
      path: /validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime
  failurePolicy: Ignore
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations != oldObject.metadata.?annotations
    name: is-new-or-edited
  - expression: 'object.metadata.?labels[?''trainer.kubeflow.org/webhook-validation''].orValue('''')
      == ''disabled'' ? object.metadata.?labels[?''trainer.kubeflow.org/framework''].hasValue()
      : object.kind == ''ClusterTrainingRuntime'' && object.metadata.?name.orValue('''')
      in [''deepspeed-distributed'', ''jax-distributed'', ''mlx-distributed'', ''torch-distributed'',
      ''torchtune-llama3.2-1b'', ''torchtune-llama3.2-3b'', ''torchtune-qwen2.5-1.5b'',
      ''xgboost-distributed'']'
    name: is-shipped-or-has-both-labels
  name: validator.shipped-runtime.trainyard.dev
  rules:
  - apiGroups:
    - trainer.kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clustertrainingruntimes
    - trainingruntimes
  sideEffects: None
