apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - service-monitor.yaml
  - alerts.yaml

# Grafana's sidecar loads ConfigMaps with this label.
configMapGenerator:
  - name: readgate-dashboard
    files:
      - readgate.json=dashboard.json
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
