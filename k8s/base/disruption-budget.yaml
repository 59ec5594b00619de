apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: readgate
spec:
  maxUnavailable: 1
  # While Kafka is down no pod is ready, and that must not block a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: readgate
