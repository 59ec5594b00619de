apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - scaled-object.yaml

# KEDA owns the number of replicas; applying the manifests again must not reset it.
patches:
  - target:
      kind: Deployment
      name: readgate
    patch: |-
      - op: remove
        path: /spec/replicas
