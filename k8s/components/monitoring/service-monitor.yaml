apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: readgate
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: readgate
  endpoints:
    - port: http
      path: /metrics
      interval: 30s
