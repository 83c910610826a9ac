package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"
)

func ctxParam() *jen.Statement { return jen.Id("ctx").Qual("context", "Context") }

// method starts a method of Writer.
func (f *file) method(name string) *jen.Statement {
	return f.Func().Params(jen.Id("w").Op("*").Id("Writer")).Id(name)
}

func (f *file) writer() {
	apply := "Apply"
	if !f.ControllerRuntime {
		apply = "ApplyTyped"
	}
	for _, line := range wrap(fmt.Sprintf("Package %s writes the status of %s objects of %s. Read an object, call Begin, change its status and call %s.",
		f.Package, f.Name(), f.APIVersion(), apply)) {
		f.PackageComment(line)
	}

	f.doc("Writer writes the status of %s objects. It remembers its last write to each, so make one and keep it. Goroutines may share a Writer, but not an object.", f.Name())
	f.File.Type().Add(f.declare("Writer")).Struct(jen.Id("engine").Op("*").Add(f.engine("Writer")).Types(f.object(), f.valueType(f.Status.Value)))

	f.doc("NewWriter returns a Writer that owns the whole status, unless Owns says otherwise. Writers that share a status need different field managers.")
	f.Func().Add(f.declare("NewWriter")).Params(jen.Id("fieldManager").String(), jen.Id("opts").Op("...").Id("Option")).Op("*").Id("Writer").Block(
		jen.Return(jen.Op("&").Id("Writer").Values(keyed("engine", f.engine("NewWriter").Call(jen.Id("kind"), jen.Id("fieldManager"), jen.Id("opts").Op("..."))))),
	)

	f.doc("Begin comes straight after reading obj. It catches the status up with this Writer's last write, if obj is older, " +
		"and notes what the status is. It makes no request. It changes obj, so deep-copy an object from a lister first.")
	f.method("Begin").Params(f.objParam()).Block(jen.Id("w").Dot("engine").Dot("Begin").Call(jen.Id("obj")))

	const contract = "%s stores the parts of obj's status that the Writer owns, if they changed since Begin, and leaves the stored status in obj. " +
		"It returns a conflict if they were worked out from an outdated status or spec, and NotFound if the object is gone or was created again."
	applyWith := func(client jen.Code) jen.Code {
		return jen.Return(jen.Id("w").Dot("engine").Dot("Apply").Call(jen.Id("ctx"), client, jen.Id("obj")))
	}
	if f.ControllerRuntime {
		f.doc(contract, "Apply")
		f.method("Apply").Params(ctxParam(), jen.Id("c").Qual(clientPath, "Client"), f.objParam()).Error().Block(applyWith(
			jen.Qual(f.ImportPath+"/internal/ctrlclient", "Client").Types(f.object()).Values(keyed("Client", jen.Id("c"))),
		))
	}
	if f.ClientGo {
		f.doc(contract, "ApplyTyped")
		f.method("ApplyTyped").Params(ctxParam(), jen.Id("c").Id("TypedClient"), f.objParam()).Error().Block(
			applyWith(f.engine("Typed").Types(f.object()).Call(jen.Id("c"))),
		)
		f.typedClient()
	}
	f.options()
	f.events()
}

func (f *file) typedClient() {
	result := jen.Params(jen.Op("*").Add(f.object()), jen.Error())
	f.doc("TypedClient is a clientset's client for %s objects, in the object's namespace.", f.Name())
	f.File.Type().Add(f.declare("TypedClient")).Interface(
		jen.Id("Get").Params(ctxParam(), jen.Id("name").String(), jen.Id("opts").Qual(metaPath, "GetOptions")).Add(result),
		jen.Id("Patch").Params(ctxParam(), jen.Id("name").String(), jen.Id("pt").Qual(typesPath, "PatchType"), jen.Id("data").Index().Byte(),
			jen.Id("opts").Qual(metaPath, "PatchOptions"), jen.Id("subresources").Op("...").String()).Add(result),
	)
}

func (f *file) options() {
	f.doc("Option configures a Writer.")
	f.File.Type().Add(f.declare("Option")).Op("=").Add(f.engine("Option")).Types(f.object())

	f.doc("Owns limits a Writer to parts of the status, so that others can write the rest. Changing any other part is an error.")
	f.Func().Add(f.declare("Owns")).Params(jen.Id("parts").Op("...").Id("Part")).Id("Option").Block(
		jen.Return(f.engine("Owns").Call(jen.Id("parts").Op("..."))),
	)

	f.doc("WithClock makes now the source of every transition time that the Writer stores.")
	f.Func().Add(f.declare("WithClock")).Params(jen.Id("now").Func().Params().Qual("time", "Time")).Id("Option").Block(
		jen.Return(f.engine("WithClock").Types(f.object()).Call(jen.Id("now"))),
	)

	f.doc("WithHook has hook called with the outcome of each write, and for each retry, on the caller's goroutine.")
	f.Func().Add(f.declare("WithHook")).Params(jen.Id("hook").Func().Params(jen.Qual("context", "Context"), jen.Id("Event"))).Id("Option").Block(
		jen.Return(f.engine("WithHook").Call(jen.Id("hook"))),
	)
}

// laterOptions emits the options whose names a marker may already have taken.
func (f *file) laterOptions() {
	free := func(name string) bool {
		_, taken := f.declared[name]
		return !taken
	}
	if name := "OwnsAllExcept"; free(name) {
		f.doc("%s gives a Writer all of the status but these parts. Together with Owns, it takes them away from those.", name)
		f.Func().Add(f.declare(name)).Params(jen.Id("parts").Op("...").Id("Part")).Id("Option").Block(
			jen.Return(f.engine(name).Call(jen.Id("parts").Op("..."))),
		)
	}
	if name := "WithManualObservedGeneration"; free(name) && f.observedGeneration() != nil {
		f.doc("%s has the Writer store the status.observedGeneration that the caller sets, not the generation that the caller read.", name)
		f.Func().Add(f.declare(name)).Params().Id("Option").Block(jen.Return(f.engine(name).Types(f.object()).Call()))
	}
}

func (f *file) events() {
	f.doc("Event is what a hook is told: the Object, the Outcome, the Err if any, and the Transitions that were stored.")
	f.File.Type().Add(f.declare("Event")).Op("=").Add(f.engine("Event")).Types(f.object())

	f.doc("Transition is a stored change in a condition's status. It has a Path, Type, From, To, Reason, Message and Time.")
	f.File.Type().Add(f.declare("Transition")).Op("=").Add(f.engine("Transition"))

	f.doc("Outcome says what became of a write.")
	f.File.Type().Add(f.declare("Outcome")).Op("=").Add(f.engine("Outcome"))

	f.doc("Each write ends in one Outcome other than OutcomeRetried.")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, outcome := range [][2]string{
			{"Written", "the status was stored"},
			{"Skipped", "there was nothing to write"},
			{"Retried", "someone wrote in between, and the Writer sends again"},
			{"Refused", "the Writer or the server said no"},
			{"Failed", "a request got no answer, or a server error"},
		} {
			g.Add(f.declare("Outcome" + outcome[0])).Op("=").Add(f.engine(outcome[0])).Comment(outcome[1])
		}
	})
}

func (f *file) applyConfiguration() {
	ac := f.ApplyConfiguration
	if ac == nil {
		return
	}
	args := []jen.Code{f.metaField("Name")}
	if ac.Namespaced {
		args = append(args, f.metaField("Namespace"))
	}
	f.doc("ApplyConfiguration returns obj's name and status, ready for a clientset's ApplyStatus. That path has none of the Writer's safeguards.")
	f.Func().Add(f.declare("ApplyConfiguration")).Params(f.objParam()).Params(jen.Op("*").Add(f.qual(ac.Package, f.Name()+"ApplyConfiguration")), jen.Error()).Block(
		jen.Id("config").Op(":=").Add(f.qual(ac.Package, f.Name())).Call(args...),
		jen.If(
			jen.Err().Op(":=").Add(f.engine("ToApplyConfiguration")).Call(jen.Op("&").Add(selector("obj", f.Status.Selector)), jen.Op("&").Id("config").Dot(f.Status.GoName)),
			jen.Err().Op("!=").Nil(),
		).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("config"), jen.Nil()),
	)
}
