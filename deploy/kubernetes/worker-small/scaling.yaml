apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: cairn-worker
spec:
  scaleTargetRef: {name: cairn-worker-small}
  minReplicaCount: 1
  maxReplicaCount: 5 # all pods together fit a max_connections of 100; see docs/scaling.md
  fallback: {failureThreshold: 3, replicas: 2}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        # Every API reports the whole backlog, so take one of them for each class.
        query: sum(max by (class) (cairn_pending_items{class=~"8|32|96|192"}))
        threshold: "200"
        ignoreNullValues: "false" # a missing scrape is a failure, not an empty queue
