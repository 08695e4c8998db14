# New pods exit until this has run, and the old ones keep serving meanwhile.
apiVersion: batch/v1
kind: Job
metadata:
  name: cairn-migrate
spec:
  ttlSecondsAfterFinished: 60 # so that the next apply can create it again
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: migrate
          image: cairn
          command: [cairn, migrate]
