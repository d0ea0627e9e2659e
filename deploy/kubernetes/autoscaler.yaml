apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: framekiln
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: framekiln}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
