# Only for scraping: documents travel through Kafka.
apiVersion: v1
kind: Service
metadata:
  name: readgate
spec:
  clusterIP: None
  # A worker that cannot join its group is the one whose metrics matter most.
  publishNotReadyAddresses: true
  ports:
    - name: http
      port: 6066
      targetPort: http
