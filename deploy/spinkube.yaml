apiVersion: core.spinkube.dev/v1alpha1
kind: SpinApp
metadata:
  name: inquest-edge
spec:
  image: registry.example.com/inquest-edge:0.1.0
  executor: containerd-shim-spin
  replicas: 2
  variables:
    - { name: host_url, value: "http://inquest.default.svc.cluster.local:8000" }
    - { name: provider, value: groq }
    - { name: provider_url, value: "https://api.groq.com" }
    - { name: host_token, valueFrom: { secretKeyRef: { name: inquest, key: host_token } } }
    - { name: token, valueFrom: { secretKeyRef: { name: inquest, key: token } } }
    - { name: api_key, valueFrom: { secretKeyRef: { name: inquest, key: api_key } } }
  # Replicas share traces and conversations only through this store.
  runtimeConfig:
    keyValueStores:
      - name: default
        type: redis
        options:
          - { name: url, valueFrom: { secretKeyRef: { name: inquest, key: redis_url } } }
