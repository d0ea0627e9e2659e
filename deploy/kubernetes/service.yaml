apiVersion: v1
kind: Service
metadata:
  name: framekiln
spec:
  selector: {app: framekiln}
  ports:
    - {name: http, port: 8080, targetPort: http}
