// Package gen holds API types of every shape that statusgen supports, and
// tests of the output for them on a real API server.
package gen

//go:generate go tool controller-gen object crd:allowDangerousTypes=true,maxDescLen=0 paths=./api/... output:crd:dir=crd
//go:generate go tool controller-gen applyconfiguration paths=./api/shapes/v2
//go:generate statusgen -out status -header-file licence.txt -kinds v1.Everything,v2.Everything=everythingv2status,Optional,shapes.example.com.Bare,Strict,Fleet,Legacy,Timeless,Tree,Picky,Volatile,Stamped,Waiting,Gate,Service,Operator,other.example.com.Bare=otherbarestatus ./api/...
//go:generate statusgen -out converted -client client-go -apply-configurations ./api/shapes/v2/applyconfiguration/... ./api/shapes/v2

// These stand here because the types in api/theirs play someone else's.
//
// +statusgen:rollout:kind=Operator
// +statusgen:condition:kind=Operator,type=Upgradeable,reasons=AsExpected;ManualStep
// +statusgen:list:kind=Operator,field=versions,keys=name
// +statusgen:since:kind=Operator,field=versions.since,of=version
