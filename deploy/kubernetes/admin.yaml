apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice-admin
spec:
  replicas: 2
  selector:
    matchLabels: { app: sluice-admin }
  template:
    metadata:
      labels: { app: sluice-admin }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: sluice-admin }
      containers:
        - name: sluice
          image: sluice
          args: [admin]
          ports:
            - { name: http, containerPort: 8081 }
          env:
            - name: SLUICE_REDIS_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_REDIS_URL }
            - name: SLUICE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_DATABASE_URL }
            - name: SLUICE_ADMIN_KEY
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_ADMIN_KEY }
            - name: SLUICE_VIEWER_KEY
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_VIEWER_KEY, optional: true }
          resources:
            requests: { cpu: "250m", memory: 1Gi }
            limits: { memory: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: sluice-admin
spec:
  selector: { app: sluice-admin }
  ports:
    - { name: http, port: 80, targetPort: http }
