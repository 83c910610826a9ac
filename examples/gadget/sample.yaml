apiVersion: gadgets.example.com/v1
kind: Gadget
metadata:
  name: sample
spec:
  configMaps: [settings]
