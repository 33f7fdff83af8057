"""Which changes to the OpenAPI document, and so to any command or event, would break a caller or stored data."""

import json

_PROSE = ("description", "title", "summary", "examples", "tags")
_AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_PARTS = ("items", "additionalProperties", "propertyNames")
_UNIONS = ("anyOf", "oneOf")
# Any other keyword, even one that is not in use yet, must stay as it is.
_MAY_CHANGE = {
    *_AT_MOST,
    *_AT_LEAST,
    *_PARTS,
    *_UNIONS,
    "enum",
    "properties",
    "required",
    "discriminator",
    "deprecated",
}


def essentials(node, holds_names=False):
    """The document without its prose."""
    if isinstance(node, list):
        return [essentials(item) for item in node]
    if not isinstance(node, dict):
        return node
    kept = (key for key in node if holds_names or key not in _PROSE)
    return {key: essentials(node[key], not holds_names and key in ("properties", "schemas", "default")) for key in kept}


def contract_of(document):
    document = essentials(document)
    routes = {
        f"{method} {path}": each for path, methods in document["paths"].items() for method, each in methods.items()
    }
    return routes | document["components"]["schemas"]


def as_text(contract):
    """A line for each route and schema, so that a change reads well in a diff."""
    return (
        "{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(contract[name])}" for name in sorted(contract)) + "\n}\n"
    )


def breaks(old, new):
    sent_or_stored = _reachable(old, [old["Event"], *(each.get("requestBody") for each in old.values())])
    for name, was in old.items():
        if name not in new:
            yield f"{name} is gone"
        elif "responses" in was:
            yield from _route_breaks(name, was, new[name])
        else:
            yield from _schema_breaks(name, was, new[name], name in sent_or_stored)


def _reachable(contract, nodes):
    found, waiting = set(), list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict) and (name := str(node.get("$ref", "")).rpartition("/")[2]) in contract.keys() - found:
            found.add(name)
            waiting.append(contract[name])
        waiting += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return found


def _route_breaks(route, old, new):
    def parameters(operation):
        given = {f"{each['in']} {each['name']}": each for each in operation.get("parameters", [])}
        return {
            "properties": {name: each["schema"] for name, each in given.items()},
            "required": [name for name, each in given.items() if each["required"]],
        }

    def bodies(operation):
        parts = {"request": operation.get("requestBody", {}), **operation["responses"]}
        return {
            "properties": {
                f"{part} {kind}": each.get("schema", {})
                for part in parts
                for kind, each in parts[part].get("content", {}).items()
            }
        }

    yield from (f"{route}: {key} changed" for key in ("operationId", "security") if old.get(key) != new.get(key))
    if new.get("requestBody", {}).get("required") and not old.get("requestBody", {}).get("required"):
        yield f"{route}: a body is now required"
    for view_of in (parameters, bodies):
        yield from _schema_breaks(route, view_of(old), view_of(new), True)


def _schema_breaks(place, old, new, is_read_by_us):
    if old == new or old is False:
        return
    if not (isinstance(old, dict) and isinstance(new, dict)):
        yield f"{place} changed"
        return
    if any(key in each for key in _UNIONS for each in (old, new)):
        if old.get("default") != new.get("default"):
            yield f"{place}: default changed"
        yield from _union_breaks(place, old, new, is_read_by_us)
        return
    yield from (f"{place}: {key} changed" for key in (old | new).keys() - _MAY_CHANGE if old.get(key) != new.get(key))
    yield from (f"{place}: {key} fell" for key in _AT_MOST if key in new and new[key] < old.get(key, float("inf")))
    yield from (f"{place}: {key} rose" for key in _AT_LEAST if key in new and new[key] > old.get(key, -float("inf")))
    if "enum" in new and not set(old.get("enum", [None])) <= set(new["enum"]):
        yield f"{place} lost a value"
    for part in _PARTS:
        yield from _schema_breaks(f"{place}.{part}", old.get(part, {}), new.get(part, {}), is_read_by_us)
    yield from _field_breaks(place, old, new, is_read_by_us)


def _union_breaks(place, old, new, is_read_by_us):
    for option in _alternatives(old):
        if all(any(_schema_breaks(place, option, each, is_read_by_us)) for each in _alternatives(new)):
            yield f"{place} no longer allows {option}"


def _field_breaks(place, old, new, is_read_by_us):
    fields, was_required, required = (
        new.get("properties", {}),
        set(old.get("required", ())),
        set(new.get("required", ())),
    )
    for name, field in old.get("properties", {}).items():
        if name in fields:
            yield from _schema_breaks(f"{place}.{name}", field, fields[name], is_read_by_us)
        else:
            yield f"{place}.{name} is gone"
    if is_read_by_us:
        yield from (
            f"{place}.{name} is now required" for name in required - was_required if "default" not in fields[name]
        )
    else:
        yield from (f"{place}.{name} may now be absent" for name in was_required - required)


def _alternatives(schema):
    return schema.get("anyOf") or schema.get("oneOf") or [{key: schema[key] for key in schema if key != "default"}]
