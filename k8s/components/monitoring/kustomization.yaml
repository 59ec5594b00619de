apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - service-monitor.yaml
  - alerts.yaml

# kube-prometheus-stack takes only what is labelled with the name of its Helm release.
patches:
  - target:
      group: monitoring.coreos.com
    patch: |-
      - op: add
        path: /metadata/labels
        value:
          release: kube-prometheus-stack

# Grafana's sidecar loads ConfigMaps with this label.
configMapGenerator:
  - name: readgate-dashboard
    files:
      - readgate.json=dashboard.json
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
