apiVersion: apps/v1
kind: Deployment
metadata:
  name: heatsink
spec:
  replicas: 3
  minReadySeconds: 10 # lets the ring settle between two steps of a rollout
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: heatsink}
  template:
    metadata:
      labels: {app.kubernetes.io/name: heatsink}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8380"
    spec:
      terminationGracePeriodSeconds: 35 # the pause below, and a drain of up to 27 s
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: heatsink}
      containers:
        - name: heatsink
          image: heatsink
          env:
            - {name: HEATSINK_CONFIG, value: /etc/heatsink/heatsink.yaml}
            - {name: HEATSINK_ORIGIN_FILE, value: /run/secrets/heatsink/origin}
            - {name: HEATSINK_ADMIN_TOKEN_FILE, value: /run/secrets/heatsink/admin-token}
            - name: HEATSINK_ADVERTISE
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: redis, containerPort: 6380}
            - {name: admin, containerPort: 8380}
          startupProbe:
            httpGet: {path: /health/live, port: admin}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe: # not the origin's health: a restart would not cure that
            httpGet: {path: /health/live, port: admin}
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /health/ready, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            preStop: # an idle node drains at once, before the Service has stopped sending it clients
              exec:
                command: [sleep, "5"]
          resources: # no CPU limit, since throttling stalls an event loop
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: settings, mountPath: /etc/heatsink, readOnly: true}
            - {name: secrets, mountPath: /run/secrets/heatsink, readOnly: true}
            - {name: tmp, mountPath: /tmp} # Netty unpacks its epoll library there
      volumes:
        - name: settings
          configMap: {name: heatsink}
        - name: secrets
          secret: {secretName: heatsink, defaultMode: 0440}
        - name: tmp
          emptyDir: {sizeLimit: 16Mi}
