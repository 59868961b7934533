apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice-worker
spec:
  selector:
    matchLabels: { app: sluice-worker }
  template:
    metadata:
      labels: { app: sluice-worker }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: sluice-worker }
      containers:
        - name: sluice
          image: sluice
          args: [worker]
          env:
            - name: SLUICE_REDIS_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_REDIS_URL }
            - name: SLUICE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_DATABASE_URL }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sluice-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: sluice-worker }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: sluice-worker
spec:
  scaleTargetRef: { name: sluice-worker }
  # Never zero: workers also expire holds and publish events, which shows as no lag.
  minReplicaCount: 2
  maxReplicaCount: 16
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: { stabilizationWindowSeconds: 900 }
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: from-the-config-map
        consumerGroup: sluice.workers
        topic: sluice.commands
        offsetResetPolicy: earliest
        # In records, each of which holds a batch of commands.
        lagThreshold: "1000"
        # A lane is one partition, so more workers than busy lanes would stand idle.
        limitToPartitionsWithLag: "true"
