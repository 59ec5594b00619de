apiVersion: apps/v1
kind: Deployment
metadata:
  name: readgate
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    spec:
      automountServiceAccountToken: false
      # Service links would add variables such as READGATE_PORT, among our own.
      enableServiceLinks: false
      # Longer than --grace-seconds.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: readgate
      containers:
        - name: readgate
          image: readgate
          args:
            - run
            - --threads=1
            - --grace-seconds=30
          env:
            - name: READGATE_HTTP_HOST
              value: 0.0.0.0
            - name: READGATE_HTTP_PORT
              value: "6066"
            - name: READGATE_CACHE_DIR
              value: /var/cache/readgate
          envFrom:
            - configMapRef:
                name: readgate
            # For example READGATE_SASL_USERNAME and READGATE_SASL_PASSWORD.
            - secretRef:
                name: readgate-credentials
                optional: true
          ports:
            - name: http
              containerPort: 6066
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
          # No CPU limit: throttling would delay heartbeats. docs/deployment.md explains the figures.
          resources:
            requests:
              cpu: "1"
              memory: 448Mi
            limits:
              memory: 1536Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: cache
              mountPath: /var/cache/readgate
            - name: tls
              mountPath: /etc/readgate/tls
              readOnly: true
      volumes:
        - name: cache
          emptyDir:
            sizeLimit: 2Gi
        - name: tls
          secret:
            secretName: readgate-tls
            optional: true
