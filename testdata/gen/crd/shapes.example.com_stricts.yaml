---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: stricts.shapes.example.com
spec:
  group: shapes.example.com
  names:
    kind: Strict
    listKind: StrictList
    plural: stricts
    singular: strict
  scope: Namespaced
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
              history:
                items:
                  properties:
                    finished:
                      format: date-time
                      nullable: true
                      type: string
                    name:
                      type: string
                  required:
                  - finished
                  - name
                  type: object
                type: array
              interval:
                default: 1h
                type: string
              nodes:
                items:
                  type: string
                type: array
              note:
                type: string
              phase:
                default: Pending
                type: string
              replicas:
                format: int32
                type: integer
              tags:
                additionalProperties:
                  type: string
                type: object
            required:
            - nodes
            - replicas
            - tags
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
