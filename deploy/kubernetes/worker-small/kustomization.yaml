apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -small
resources: [../worker, scaling.yaml]
labels:
  - pairs: {pool: small}
    includeSelectors: true
