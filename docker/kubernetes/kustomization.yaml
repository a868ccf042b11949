# Create the Secret first, and name your image here. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, disruption-budget.yaml]
images:
  - name: heatsink
    newName: heatsink
    newTag: 0.1.0-SNAPSHOT
configMapGenerator: # its name follows its content, so a change rolls the pods
  - name: heatsink
    files: [heatsink.yaml]
