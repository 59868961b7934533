apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice-gateway
spec:
  selector:
    matchLabels: { app: sluice-gateway }
  template:
    metadata:
      labels: { app: sluice-gateway }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: sluice-gateway }
      containers:
        - name: sluice
          image: sluice
          args: [gateway]
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - name: SLUICE_REDIS_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_REDIS_URL }
            - name: SLUICE_SERVICE_KEY
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_SERVICE_KEY }
            - name: SLUICE_JWT_SECRET
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_JWT_SECRET, optional: true }
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: sluice-gateway
spec:
  selector: { app: sluice-gateway }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sluice-gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: sluice-gateway }
---
# A sale can be over before a new pod is ready. Raise minReplicas ahead of a large one.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: sluice-gateway
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: sluice-gateway }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 50 }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 900 }
