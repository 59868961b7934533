# One reconciler leads, and the other takes over when it goes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice-reconciler
spec:
  replicas: 2
  selector:
    matchLabels: { app: sluice-reconciler }
  template:
    metadata:
      labels: { app: sluice-reconciler }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: sluice-reconciler }
      containers:
        - name: sluice
          image: sluice
          args: [reconciler]
          env:
            - name: SLUICE_REDIS_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_REDIS_URL }
            - name: SLUICE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_DATABASE_URL }
          resources:
            requests: { cpu: "500m", memory: 1Gi }
            limits: { memory: 1Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sluice-reconciler
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: sluice-reconciler }
