package main

// pythonScript lists functions and classes, by Python's own ast module.
const pythonScript = `
import ast, json, sys

def visit(path, parent):
    for node in ast.iter_child_nodes(parent):
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        if is_function or isinstance(node, ast.ClassDef):
            first = min(n.lineno for n in [node, *node.decorator_list])
            print(json.dumps(dict(path=path, name=node.name, kind=type(node).__name__,
                                  line=node.lineno, range=[first, node.end_lineno])))
        if not is_function and not isinstance(node, ast.expr):
            visit(path, node)

for path in filter(None, sys.stdin.read().split("\n")):
    try:
        with open(path, "rb") as file:
            visit(path, ast.parse(file.read()))
    except (SyntaxError, ValueError):
        print(json.dumps(dict(path=path, kind="` + rejected + `")))
`
