apiVersion: apps/v1
kind: Deployment
metadata:
  name: cairn-api
spec:
  replicas: 2
  strategy: {type: Recreate} # an upgrade is stop, migrate, start
  selector:
    matchLabels: {app: cairn-api}
  template:
    metadata:
      labels: {app: cairn-api}
    spec:
      terminationGracePeriodSeconds: 75 # the delay, the drain, and some to spare
      containers:
        - name: api
          image: cairn
          command: [cairn-api, "--listen=:8080", --no-migrate, --shutdown-delay=5s, --drain=60s, --max-uploads=12]
          ports:
            - {name: http, containerPort: 8080}
          volumeMounts:
            - {name: temporary, mountPath: /tmp}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 4Gi} # above the most that docs/memory.md gives for these flags
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 15
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
      volumes:
        - name: temporary # for test sets
          emptyDir: {sizeLimit: 24Gi} # --max-archive for each of --max-uploads
---
apiVersion: v1
kind: Service
metadata:
  name: cairn-api
spec:
  selector: {app: cairn-api}
  ports:
    - {name: http, port: 80, targetPort: http}
