apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: heatsink
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow # or an outage of the origin would block every eviction
  selector:
    matchLabels: {app.kubernetes.io/name: heatsink}
