apiVersion: stacks.example.com/v1
kind: Stack
metadata:
  name: sample
spec:
  version: 1.27.0
  components: [nginx]
