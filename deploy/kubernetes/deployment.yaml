apiVersion: apps/v1
kind: Deployment
metadata:
  name: framekiln
spec:
  selector:
    matchLabels: {app: framekiln}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: framekiln}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      # The drain ends at 25 s.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      # The Service's own variables would start with FRAMEKILN_, as the settings do.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: framekiln
          # Build the image, push it to your registry, and name it here.
          image: framekiln:0.3.0
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: FRAMEKILN_MAX_MEMORY, value: 2GiB}
          resources:
            # Room for the program and its sockets, beside the memory of its jobs. Threads follow the CPU limit.
            requests: {cpu: "1", memory: 2304Mi}
            limits: {cpu: "2", memory: 2304Mi}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
