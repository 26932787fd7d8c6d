// Package checks holds template.yaml against the synthesised foundation and against the code.
// Its tests read what `make check-aws` has synthesised.
package checks

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Code is Lowtide's source, as a graph of what each declaration mentions.
type Code struct {
	Packages map[string]*types.Package
	mentions map[types.Object][]types.Object
	named    []*types.Named
}

// Load reads packages of the module in a folder.
func Load(folder string, patterns ...string) (*Code, error) {
	loaded, err := packages.Load(&packages.Config{Dir: folder, Mode: packages.LoadSyntax}, patterns...)
	code := &Code{Packages: map[string]*types.Package{}, mentions: map[types.Object][]types.Object{}}
	for _, p := range loaded {
		for _, fault := range p.Errors {
			err = errors.Join(err, fault)
		}
		code.Packages[p.PkgPath] = p.Types
		for _, file := range p.Syntax {
			ast.Inspect(file, func(node ast.Node) bool { return code.declare(p.TypesInfo, node) })
		}
	}
	return code, err
}

// declare notes a declaration, or else says to look inside the node.
func (c *Code) declare(info *types.Info, node ast.Node) bool {
	var names []*ast.Ident
	switch node := node.(type) {
	case *ast.FuncDecl:
		names = append(names, node.Name)
	case *ast.ValueSpec:
		names = node.Names
	case *ast.TypeSpec:
		if named, isNamed := info.Defs[node.Name].Type().(*types.Named); isNamed && !types.IsInterface(named) {
			c.named = append(c.named, named)
		}
	default:
		return true
	}
	for _, name := range names {
		declared := info.Defs[name]
		ast.Inspect(node, func(inner ast.Node) bool {
			if identifier, isName := inner.(*ast.Ident); isName && info.Uses[identifier] != nil {
				c.mentions[declared] = append(c.mentions[declared], meanings(info.Uses[identifier])...)
			}
			return true
		})
	}
	return false
}

// meanings adds to a type those of its methods that only a library calls.
func meanings(used types.Object) []types.Object {
	switch used := used.(type) {
	case *types.Func:
		return []types.Object{used.Origin()}
	case *types.TypeName:
		found := []types.Object{used}
		for _, name := range []string{"ServeHTTP", "RoundTrip", "Invoke", "Read", "Write"} {
			if method := methodOf(used.Type(), used.Pkg(), name); method != nil && !types.IsInterface(used.Type()) {
				found = append(found, method)
			}
		}
		return found
	}
	return []types.Object{used}
}

// Reach returns all that a declaration may come to use, each with what first led to it. A function
// that is mentioned counts as called, and a call through an interface goes to every type that fits.
// What only the skipped declarations use is left out.
func (c *Code) Reach(start types.Object, skipped ...types.Object) map[types.Object]types.Object {
	from := map[types.Object]types.Object{start: nil}
	for queue := []types.Object{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range append(c.implementations(queue[0]), c.mentions[queue[0]]...) {
			if _, seen := from[next]; !seen && !slices.Contains(skipped, next) {
				from[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return from
}

func (c *Code) implementations(object types.Object) (methods []types.Object) {
	function, isFunction := object.(*types.Func)
	if !isFunction || function.Signature().Recv() == nil || function.Pkg() == nil || c.Packages[function.Pkg().Path()] == nil {
		return nil
	}
	wanted := function.Signature().Recv().Type()
	if !types.IsInterface(wanted) {
		return nil
	}
	for _, named := range c.named {
		if method := methodOf(named, function.Pkg(), function.Name()); method != nil && fits(named, wanted) {
			methods = append(methods, method)
		}
	}
	return methods
}

// fits goes by the methods' names alone where either side is generic.
func fits(named *types.Named, receiver types.Type) bool {
	wanted := receiver.Underlying().(*types.Interface)
	if declared, isNamed := receiver.(*types.Named); named.TypeParams() == nil && (!isNamed || declared.TypeParams() == nil) {
		return types.Implements(types.NewPointer(named), wanted)
	}
	for want := range wanted.Methods() {
		if methodOf(named, want.Pkg(), want.Name()) == nil {
			return false
		}
	}
	return true
}

func methodOf(t types.Type, from *types.Package, name string) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, from, name)
	if method, isMethod := found.(*types.Func); isMethod {
		return method.Origin()
	}
	return nil
}

// Name is an object's package and name, and between them a method's type, as in postgres.DB.Ping.
func Name(object types.Object) string {
	parts := []string{object.Name()}
	if function, isFunction := object.(*types.Func); isFunction && function.Signature().Recv() != nil {
		receiver := types.TypeString(function.Signature().Recv().Type(), func(*types.Package) string { return "" })
		parts = append([]string{strings.TrimPrefix(receiver, "*")}, parts...)
	}
	if object.Pkg() != nil {
		parts = append([]string{object.Pkg().Name()}, parts...)
	}
	return strings.Join(parts, ".")
}
