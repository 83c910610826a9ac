---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: bares.shapes.example.com
spec:
  group: shapes.example.com
  names:
    kind: Bare
    listKind: BareList
    plural: bares
    singular: bare
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              size:
                format: int32
                type: integer
            type: object
          status:
            properties:
              phase:
                enum:
                - Running
                - Stopped
                type: string
              port:
                format: int32
                minimum: 1
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
