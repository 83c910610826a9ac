# The tests use this kind with its Go type, and with a scheme that lacks it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gizmos.children.example.com
spec:
  group: children.example.com
  names: {kind: Gizmo, plural: gizmos}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.replicas}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              properties:
                replicas: {type: integer}
            spec:
              type: object
              properties:
                count: {type: integer, minimum: 0, default: 7}
                size: {type: integer, default: 1}
                class:
                  type: string
                  x-kubernetes-validations: [{rule: self == oldSelf}]
                newer: {type: string}
                paused: {type: boolean}
                settings: {type: object, additionalProperties: {type: string}}
                selector: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
                members:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: &member
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      value: {type: string}
                      newer: {type: string}
                      role: {type: string, default: voter}
                rules: {type: array, items: *member}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: {type: integer}
                      protocol: {type: string, default: TCP}
                      note: {type: string}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                backup: &backup
                  type: object
                  x-kubernetes-validations: [{rule: has(self.bucket) != has(self.volume), message: it needs a bucket or a volume}]
                  properties:
                    bucket: {type: string}
                    volume: {type: string}
                    keep: {type: integer, default: 3}
                archive: *backup
---
# This kind has no Go type, no schema and no status subresource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: plains.children.example.com
spec:
  group: children.example.com
  names: {kind: Plain, plural: plains}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
