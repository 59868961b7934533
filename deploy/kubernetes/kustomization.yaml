# The four roles, for stores that run elsewhere. It needs KEDA, a metrics server and a Secret named
# "sluice". docs/operate.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - gateway.yaml
  - worker.yaml
  - reconciler.yaml
  - admin.yaml
  - jobs.yaml

images:
  - name: sluice
    newTag: 0.1.0

configMapGenerator:
  - name: sluice
    literals:
      - SLUICE_KAFKA_BOOTSTRAP=kafka:9092
      # Long enough for a stopping pod to leave its Service and the load balancer.
      - SLUICE_DRAIN_SECONDS=10

patches:
  - path: pod.patch.yaml
    target: { kind: Deployment|Job }
  - path: probes.patch.yaml
    target: { kind: Deployment }

replacements:
  - source: { kind: ConfigMap, name: sluice, fieldPath: data.SLUICE_KAFKA_BOOTSTRAP }
    targets:
      - select: { kind: ScaledObject }
        fieldPaths: [spec.triggers.0.metadata.bootstrapServers]
