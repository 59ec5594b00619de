apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

labels:
  - pairs:
      app.kubernetes.io/name: readgate
    includeSelectors: true

resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml

# Its name holds a hash of its contents, so a changed setting rolls the pods.
configMapGenerator:
  - name: readgate
    envs:
      - settings.env

# Set newName to where you pushed the image.
images:
  - name: readgate
    newTag: 0.1.0
