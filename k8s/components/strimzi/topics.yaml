# For a Strimzi cluster named "kafka" in the same namespace.
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: documents
  labels:
    strimzi.io/cluster: kafka
spec:
  partitions: 12
  replicas: 3
  config:
    min.insync.replicas: 2
    retention.ms: 604800000 # 7 days
    # Common Crawl cuts pages at 5 MiB.
    max.message.bytes: 6291456
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: documents.readable
  labels:
    strimzi.io/cluster: kafka
spec:
  partitions: 12
  replicas: 3
  config:
    min.insync.replicas: 2
    retention.ms: 604800000 # 7 days
    # More than the input takes, to leave room for the verdict.
    max.message.bytes: 7340032
    # Retention counts from arrival, so that an old backlog is not deleted at once.
    message.timestamp.type: LogAppendTime
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: documents.unreadable
  labels:
    strimzi.io/cluster: kafka
spec:
  partitions: 12
  replicas: 3
  config:
    min.insync.replicas: 2
    retention.ms: 259200000 # 3 days
    max.message.bytes: 7340032
    message.timestamp.type: LogAppendTime
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: documents.dead-letter
  labels:
    strimzi.io/cluster: kafka
spec:
  partitions: 3
  replicas: 3
  config:
    min.insync.replicas: 2
    retention.ms: 2592000000 # 30 days
    max.message.bytes: 7340032
    message.timestamp.type: LogAppendTime
