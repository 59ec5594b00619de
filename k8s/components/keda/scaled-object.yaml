apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: readgate
spec:
  scaleTargetRef:
    name: readgate
  minReplicaCount: 1
  # The inputs' partitions. Further workers would get none.
  maxReplicaCount: 12
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Every change pauses the group for a rebalance, so shrink slowly.
        scaleDown:
          stabilizationWindowSeconds: 600
          policies:
            - type: Pods
              value: 1
              periodSeconds: 120
  triggers:
    # A trigger watches one topic. With several inputs, give each its own, with `topic`.
    - type: kafka
      metadata:
        # These take their values from the workers' own variables.
        bootstrapServersFromEnv: READGATE_BROKERS
        consumerGroupFromEnv: READGATE_GROUP
        topicFromEnv: READGATE_INPUT_TOPIC
        offsetResetPolicy: earliest
        # One worker for each this many waiting documents.
        lagThreshold: "20000"
