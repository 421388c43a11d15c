"""What a formula asks for, and whether it says what its writer meant."""

import ast
import re
from collections import Counter
from typing import Any

import numpy as np
from formulaic import SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser

from helpers._internal.checks import reworded
from helpers._internal.formulas.table import Table
from helpers._internal.formulas.transforms import FUNCTIONS

PARSER = DefaultFormulaParser()
# These learn from the training rows, but only a change of origin, scale or basis.
REBASING = {"poly", "center", "scale", "standardize"}
LEARNING = REBASING | {"bs", "cc", "cr", "cs", "ns"}
# Besides NumPy's element-wise functions, these give each row a value from that row alone.
NUMPY_BY_ROW = {"where", "clip", "round", "isin", "digitize", "sinc", "pi", "e", "inf"}
CALLS = {*FUNCTIONS, "abs", "round", "pow", "int", "float"} - {"lag"}
METHODS_BY_ROW = {"abs", "astype", "between", "clip", "isin", "round", "pow", "str"}
FROM_R = {"factor": "C", "max": "np.maximum", "min": "np.minimum"}
FROM_R |= {"sqrt": "np.sqrt", "ifelse": "np.where", "TRUE": "True", "FALSE": "False"}


class Factor:
    """One expression of a formula, such as ``weight`` or ``poly(horsepower, 2)``."""

    def __init__(self, text: str, table: Table) -> None:
        self.text, self.columns, self.learners = text, set[str](), 0
        tree = ast.parse(text, mode="eval").body
        nodes = list(ast.walk(tree))
        self.call = ast.unparse(tree.func) if isinstance(tree, ast.Call) else ""
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            match node:
                case ast.Name(name) if name in table.data and node not in called:
                    self.columns.add(name)
                case ast.Name(name) | ast.Call(ast.Name(name)) if name in FROM_R:
                    raise ValueError(f"in {text}, write {FROM_R[name]} for {name}.")
                case ast.Name(name) if name not in CALLS and node not in called:
                    raise table.unknown(name)
                case ast.BinOp(op=ast.BitXor()):
                    right = text.replace(" ^ ", "**")
                    raise ValueError(f"in {text}, ^ means 'exclusive or'. Write {right}")
                case ast.BinOp(ast.Compare(), ast.Add() | ast.Sub(), ast.Compare()):
                    raise ValueError(f"in {text}, put 1 * before a comparison to count it.")
                case ast.Call(ast.Name(name)) if name in LEARNING:
                    raw = re.match(r"poly\(.*(raw=True|, True\)$)", ast.unparse(node))
                    self.learners += not raw
                case _ if not _keeps_to_its_row(node):
                    raise ValueError(
                        f"{ast.unparse(node)} is unknown or may look at other rows. Use "
                        "center(), scale(), poly() or bs(), which learn from the training "
                        "rows alone, or make it a column of the table first."
                    )
        if not self.columns and not isinstance(tree, ast.Constant):
            raise ValueError(f"{text} uses no column of the table.")


def _keeps_to_its_row(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name(name)):
            return name in CALLS
        case ast.Call(ast.Attribute(owner, "isin" | "digitize"), args, keywords):
            # The values or bins to compare with must not come from a column.
            given = [*(args[1:] if ast.unparse(owner) == "np" else args), *keywords]
            inner = (one for part in given for one in ast.walk(part))
            return all(one.id in CALLS for one in inner if isinstance(one, ast.Name))
        case ast.Attribute(ast.Name("np"), name):
            element_wise = getattr(getattr(np, name, 0), "signature", "no ufunc") is None
            return element_wise or name in NUMPY_BY_ROW
        case ast.Attribute(owner, name):
            return name in METHODS_BY_ROW or ast.unparse(owner).endswith(("contr", ".str"))
        case ast.Subscript() | ast.BinOp(op=ast.MatMult()) | ast.Lambda():
            return False
    return not isinstance(node, ast.comprehension)


class Parsed:
    """A formula with one response, whose every name is a column."""

    def __init__(self, formula: str, table: Table) -> None:
        if not isinstance(formula, str) or "~" not in formula:
            raise ValueError('the formula must be text with a response, like "y ~ x".')
        odd = (name for name in table.real if not (name.isidentifier() or name.isdigit()))
        bare = (name for name in odd if name in formula and f"`{name}`" not in formula)
        hints = (f"Write `{name}`, with its backticks." for name in bare)
        with reworded(lambda fault: "\n".join([table.restore(fault), *hints])):
            response, self.predictors = _sides(table.hide(formula), table)
            self.response = Factor(response, table)
            self.terms = [
                [Factor(f.expr, table) for f in t.factors] for t in self.predictors
            ]
        self.factors = {f.text: f for term in self.terms for f in term if f.columns}
        self._present = {frozenset(f.text for f in t if f.columns) for t in self.terms}
        self.columns = {name for f in self.factors.values() for name in f.columns}
        if self.response.learners:
            raise ValueError(
                f"the response {response} would be on another scale in each split. "
                "Use it as it is, or make it a column of the table first."
            )
        if self.response.columns <= self.columns:
            raise ValueError(f"the response {response} is among its own predictors.")

    def origin_matters(self, factor: Factor) -> bool:
        """Say whether adding a constant to this factor would change the model.

        It adds a multiple of the rest of each term that the factor is in. That is
        harmless only if the rest is a term too: the intercept, for a factor on its own.
        """
        terms = (term for term in self._present if factor.text in term)
        return any(term - {factor.text} not in self._present for term in terms)

    def one_design_serves_all(self) -> bool:
        """Say whether predictions are the same whichever rows the columns learn from."""
        for term in self.terms:
            custom_coding = any(f.call == "C" and "," in f.text for f in term)
            for factor in (f for f in term if f.learners):
                rebases = factor.call in REBASING and factor.learners == 1
                if not rebases or custom_coding or self.origin_matters(factor):
                    return False
        return True


def _sides(text: str, table: Table) -> tuple[str, SimpleFormula]:
    """Return the response of a formula, and its predictors."""
    context = {"__formulaic_variables_available__": table.names}  # what "." means
    try:
        tokens = PARSER.get_tokens_from_formula(text, context=context)
        tree = PARSER.get_ast_from_tokens(tokens, context=context)
        _check_operators(tree, table)
        whole = PARSER.get_terms_from_ast(tree, context=context)
    except (FormulaicError, SyntaxError) as error:
        raise ValueError(
            f"cannot read the formula {text!r}: {str(error).splitlines()[0]}\n"
            "A name with spaces or signs goes in backticks, and arithmetic inside I()."
        ) from None
    left, right = (getattr(whole, side, ()) for side in ("lhs", "rhs"))
    if isinstance(right, tuple) or not right or len(left) != 1 or "1" in left:
        raise ValueError(f"{text!r} needs one response, one ~ and predictors, and no |.")
    return next(iter(left)).factors[0].expr, SimpleFormula(list(right))


def _check_operators(tree: Any, table: Table) -> None:
    """Refuse arithmetic that formula notation would silently read as something else."""
    uses = Counter(_variables(tree))
    for node in _nodes(tree):
        if not hasattr(node, "args"):
            if node.kind.value == "name" and str(node) not in table.data:
                raise table.unknown(str(node))
            continue
        symbol = node.operator.symbol
        if len(node.args) != 2 or symbol == "+":
            continue
        left, right, second = *map(_variables, node.args), str(node.args[1])
        power = symbol in ("**", "^") and len(set(left)) == 1 and "." not in left
        if power or (symbol in "*:" and len(right) == 1 and right[0] in {*left} - {"."}):
            x, degree = (left[0], second) if power else (right[0], 2)
            raise ValueError(
                f"in a formula, {symbol} makes interactions, and {x} with itself is just "
                f"{x}. For a power, write I({x}**{degree}) or poly({x}, {degree})."
            )
        never_added = "." not in uses and any(uses[name] == 1 for name in right)
        if symbol == "-" and (never_added or (not right and second not in ("0", "1"))):
            raise ValueError(
                "in a formula, - removes a term that was added before. "
                "For a difference, write I(a - b)."
            )
        if symbol == "/" and not any(_has_levels(x, table) for x in left):
            raise ValueError("in a formula, / means nesting. To divide, write I(a / b).")
        if symbol == "~" and hasattr(node.args[0], "args"):
            raise ValueError("a formula has one response. Put its arithmetic inside I().")


def _has_levels(text: str, table: Table) -> bool:
    return text[:2] == "C(" or text in table.data.select_dtypes(exclude="number")


def _nodes(tree: Any) -> list[Any]:
    nodes = [tree]
    for node in nodes:  # the list grows as it is read, so a long formula needs no recursion
        nodes += getattr(node, "args", ())
    return nodes


def _variables(tree: Any) -> list[str]:
    leaves = (node for node in _nodes(tree) if not getattr(node, "args", ()))
    named = (leaf for leaf in leaves if hasattr(leaf, "args") or leaf.kind.value != "value")
    return [leaf.operator.symbol if hasattr(leaf, "args") else str(leaf) for leaf in named]
