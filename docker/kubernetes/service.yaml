apiVersion: v1
kind: Service
metadata:
  name: heatsink
  labels: {app.kubernetes.io/name: heatsink}
spec:
  selector: {app.kubernetes.io/name: heatsink}
  ports:
    - {name: redis, port: 6380, targetPort: redis}
    - {name: admin, port: 8380, targetPort: admin}
