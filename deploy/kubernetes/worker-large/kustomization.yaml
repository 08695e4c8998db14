apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -large
resources: [../worker, scaling.yaml]
labels:
  - pairs: {pool: large}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - {op: replace, path: /spec/template/spec/containers/0/command/1, value: --memory=4GiB}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/memory, value: 4Gi}
      - {op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 4Gi}
