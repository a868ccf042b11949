# The nodes' settings: see docs/settings.md.
threads: 2 # as many as the pod's CPU request; the JVM would count the machine's cores
copy-memory: 128mb
