# Needs KEDA, a Prometheus with ../prometheus/kubernetes.yaml, and a Secret named cairn with
# CAIRN_DATABASE_URL and CAIRN_REDIS_URL. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: cairn
resources:
  - migrate.yaml
  - api.yaml
  - scrape.yaml
  - network.yaml
  - worker-small
  - worker-large
images:
  - name: cairn
    newTag: dev
patches:
  - target: {kind: "Deployment|Job"}
    patch: |-
      - {op: add, path: /spec/template/spec/enableServiceLinks, value: false}
      - {op: add, path: /spec/template/spec/automountServiceAccountToken, value: false}
      - {op: add, path: /spec/template/spec/containers/0/envFrom, value: [{secretRef: {name: cairn}}]}
      - op: add
        path: /spec/template/spec/containers/0/securityContext
        value:
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
