apiVersion: widgets.example.com/v1
kind: Widget
metadata:
  name: sample
spec:
  image: nginx:1.27.0
  replicas: 2
