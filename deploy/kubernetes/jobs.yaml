# Roles wait until this has run. It is removed soon after, so that the next version can be applied.
apiVersion: batch/v1
kind: Job
metadata:
  name: sluice-migrate
spec:
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sluice
          image: sluice
          args: [migrate]
          env:
            - name: SLUICE_REDIS_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_REDIS_URL }
            - name: SLUICE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: sluice, key: SLUICE_DATABASE_URL }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 512Mi }
---
# The reconciler audits every hour too. This one fails where a cluster's job alerts can see it.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: sluice-audit
spec:
  schedule: "30 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 3600
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: sluice
              image: sluice
              args: [reconcile, --json, --fail-on-repair]
              envFrom:
                - configMapRef: { name: sluice }
              env:
                - name: SLUICE_REDIS_URL
                  valueFrom:
                    secretKeyRef: { name: sluice, key: SLUICE_REDIS_URL }
                - name: SLUICE_DATABASE_URL
                  valueFrom:
                    secretKeyRef: { name: sluice, key: SLUICE_DATABASE_URL }
              resources:
                requests: { cpu: 500m, memory: 1Gi }
                limits: { memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: tmp, mountPath: /tmp }
          volumes:
            - { name: tmp, emptyDir: {} }
