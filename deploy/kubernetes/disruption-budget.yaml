apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: framekiln
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: framekiln}
