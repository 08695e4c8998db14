# These give Prometheus the address of every pod. One that has lost Postgres is not ready, and must still be scraped.
apiVersion: v1
kind: Service
metadata:
  name: cairn-api-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: cairn-api}
---
apiVersion: v1
kind: Service
metadata:
  name: cairn-pool-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: cairn-worker}
