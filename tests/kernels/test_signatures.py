import ast
from pathlib import Path

import pwsd

_DECORATORS = {"kernel", "filling_kernel", "inline"}


def test_no_kernel_takes_eight_parameters():
    sizes = {
        f"{path}:{node.name}": len(node.args.args)
        for path in Path(pwsd.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef) and _DECORATORS & set(map(ast.unparse, node.decorator_list))
    }
    assert len(sizes) > 50
    assert [name for name, size in sizes.items() if size >= 8] == [], "Pass named tuples."
