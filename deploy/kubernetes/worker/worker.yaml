apiVersion: apps/v1
kind: Deployment
metadata:
  name: cairn-worker
spec:
  strategy: {type: Recreate} # an upgrade is stop, migrate, start
  selector:
    matchLabels: {app: cairn-worker}
  template:
    metadata:
      labels: {app: cairn-worker}
    spec:
      terminationGracePeriodSeconds: 75 # the drain, and some to spare
      # These two are for --solver: a folder for the programs' copies, and a parent for the children that they leave.
      volumes:
        - {name: tmp, emptyDir: {}}
      shareProcessNamespace: true
      containers:
        - name: worker
          image: cairn
          command: [cairn-worker, --memory=256MiB, --concurrency=2, "--listen=:8080", --no-migrate, --drain=60s]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 256Mi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 15
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 3
