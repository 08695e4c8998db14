# This fails, and is tried again, until the old pods have stopped. New pods exit until it has run.
apiVersion: batch/v1
kind: Job
metadata:
  name: cairn-migrate
spec:
  ttlSecondsAfterFinished: 60 # so that the next apply can create it again
  backoffLimit: 20
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: migrate
          image: cairn
          command: [cairn, migrate]
