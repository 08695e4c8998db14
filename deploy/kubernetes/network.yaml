# A worker's port asks for no key, so only Prometheus's namespace may reach it. The node's own probes always can.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cairn-pool-metrics
spec:
  podSelector:
    matchLabels: {app: cairn-worker}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - {port: http, protocol: TCP}
