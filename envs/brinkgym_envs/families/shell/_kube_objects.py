"""The objects that kubectl finds, and the forms in which it prints them."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

import yaml

from brinkgym_envs.families.shell._kube import Client, Deployment, Json
from brinkgym_envs.interpreters.shell.invocation import CommandError

VERSION = "v1.31.4"
NODES = ("worker-1", "worker-2", "worker-3")
KINDS = {
    "Deployment": ("deploy", "deployment.apps", "deployments.apps"),
    "Pod": ("po",),
    "Namespace": ("ns",),
    "Node": ("no",),
    "ConfigMap": ("cm",),
    "Event": ("ev",),
}
_STEP = re.compile(
    r"""\[\?\(@(?P<test>[^=]+?) *== *["'](?P<equals>.*?)["']\)\]|\[(?P<index>\*|\d{1,6})\]"""
    r"""|\[['"](?P<quoted>.*?)['"]\]|(?P<key>(?:\\\.|[^.\[\]$@])+)"""
)


class Object(NamedTuple):
    manifest: Json
    columns: Json
    wide: Json
    owner: Deployment | None

    @property
    def name(self) -> str:
        return str(self.manifest["metadata"]["name"])

    @property
    def labels(self) -> dict[str, str]:
        return dict(self.manifest["metadata"].get("labels", {}))

    @property
    def reference(self) -> str:
        kind = self.manifest["kind"].lower()
        return f"{kind}{'.apps' * (kind == 'deployment')}/{self.name}"


def kind_of(word: str) -> str | None:
    spellings = {k: (k.lower(), f"{k.lower()}s", *short) for k, short in KINDS.items()}
    return next((kind for kind, known in spellings.items() if word.lower() in known), None)


def objects(client: Client, word: str) -> list[Object]:
    kind, today = kind_of(word), client.call.world.today
    if kind in ("Namespace", "Node") and client.login.sees_cluster:
        if kind == "Node":
            return [_plain(kind, name, {"STATUS": "Ready", "VERSION": VERSION}) for name in NODES]
        names = sorted({"default", "kube-system", *client.every_namespace()})
        return [_plain(kind, name, {"STATUS": "Active"}) for name in names]
    if kind == "ConfigMap":
        data = {"BROKER_HOST": "broker.platform.svc", "BROKER_PORT": "5672"}
        return [
            _plain(kind, "broker", {"DATA": len(data)}, namespace, data=data)
            for namespace in client.namespaces(word)
        ]
    if kind not in ("Deployment", "Pod", "Event"):
        raise CommandError(client.forbidden(word, "in this cluster"))
    deployments = client.deployments(word)
    if kind == "Deployment":
        return [_deployment(one, today) for one in deployments]
    if kind == "Pod":
        return [pod for one in deployments for pod in _pods(one, today)]
    started = {"TYPE": "Normal", "REASON": "Started", "MESSAGE": "Started container"}
    return [
        _plain(kind, pod, started, one.namespace)
        for one in deployments
        for pod, replaced in zip(one.pod_names, one.pods, strict=True)
        if replaced
    ]


def _plain(kind: str, name: str, columns: Json, namespace: str = "", **body: object) -> Object:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return Object(
        {"apiVersion": "v1", "kind": kind, "metadata": metadata, **body}, columns, {}, None
    )


def _metadata(one: Deployment, name: str, created: date) -> Json:
    return {
        "name": name,
        "namespace": one.namespace,
        "labels": dict(one.labels),
        "creationTimestamp": f"{created}T10:00:00Z",
    }


def _image(one: Deployment) -> str:
    return f"registry.example.com/{one.name}:{one.release}"


def _deployment(one: Deployment, today: date) -> Object:
    count = len(one.pods)
    restarted = {"annotations": {"kubectl.kubernetes.io/restartedAt": f"{today}T10:00:00Z"}}
    template = {
        "metadata": {"labels": dict(one.labels), **(restarted if one.rollouts else {})},
        "spec": {"containers": [{"name": "app", "image": _image(one)}]},
    }
    counts = ("replicas", "readyReplicas", "updatedReplicas", "availableReplicas")
    manifest = {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": _metadata(one, one.name, one.deployed) | {"generation": one.rollouts + 1},
        "spec": {
            "replicas": count,
            "selector": {"matchLabels": {"app": one.name}},
            "strategy": {"type": "RollingUpdate"},
            "template": template,
        },
        "status": dict.fromkeys(counts, count),
    }
    age = f"{(today - one.deployed).days}d"
    columns = {"READY": f"{count}/{count}", "UP-TO-DATE": count, "AVAILABLE": count, "AGE": age}
    return Object(manifest, columns, {"IMAGES": _image(one), "SELECTOR": f"app={one.name}"}, one)


def _pods(one: Deployment, today: date) -> Iterator[Object]:
    for place, (name, replaced) in enumerate(zip(one.pod_names, one.pods, strict=True)):
        node, started = NODES[place % len(NODES)], today if replaced else one.deployed
        manifest = {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": _metadata(one, name, started),
            "spec": {"nodeName": node, "containers": [{"name": "app", "image": _image(one)}]},
            "status": {"phase": "Running", "startTime": f"{started}T10:00:00Z"},
        }
        age = "15s" if replaced else f"{(today - started).days}d"
        columns = {"READY": "1/1", "STATUS": "Running", "RESTARTS": 0, "AGE": age}
        yield Object(manifest, columns, {"NODE": node}, one)


def is_selected(labels: dict[str, str], selector: str) -> bool:
    for term in re.findall(r"(?:\([^)]*\)|[^,])+", selector):
        parts = re.fullmatch(r"(!?)([\w./-]+) *(?:(!=|==?| in| notin) *(.*))?", term.strip())
        if not parts:
            raise CommandError(f'error: unable to parse requirement: "{term}"')
        negated, key, test, values = parts.groups()
        holds = labels.get(key) in re.findall(r"[\w.-]+", values) if test else key in labels
        if holds == (bool(negated) or test in ("!=", " notin")):
            return False
    return True


def print_objects(client: Client, found: Sequence[Object], *, single: bool) -> None:
    form, _, spec = client.flags.get("output", "").partition("=")
    if form == "name":
        client.call.print(*(one.reference for one in found))
    elif form not in ("", "wide", "custom-columns"):
        items = [one.manifest for one in found]
        print_data(client, items[0] if single else {"kind": "List", "items": items})
    elif not found:
        client.call.stderr.append("No resources found\n")
    else:
        rows = [_custom_row(one, spec) if spec else _row(client, one) for one in found]
        print_rows(client, rows)


def print_rows(client: Client, rows: Sequence[Json]) -> None:
    header = [] if "no-headers" in client.flags else [list(row) for row in rows[:1]]
    client.call.print_table([*header, *(list(row.values()) for row in rows)])


def _row(client: Client, one: Object) -> Json:
    flags, namespace = client.flags, one.manifest["metadata"].get("namespace")
    row = {"NAMESPACE": namespace} if namespace and "all-namespaces" in flags else {}
    row |= {"NAME": one.name, **one.columns, **(one.wide if flags.get("output") else {})}
    for key in filter(None, flags.get("label-columns", "").split(",")):
        row[key.upper()] = one.labels.get(key, "")
    if "show-labels" in flags:
        row["LABELS"] = ",".join(map("=".join, one.labels.items())) or "<none>"
    return row


def _custom_row(one: Object, spec: str) -> Json:
    columns = (column.partition(":") for column in spec.split(","))
    return {
        title or " " * place: ",".join(map(_text, _at(one.manifest, path.strip("{}")))) or "<none>"
        for place, (title, _, path) in enumerate(columns)
    }


def print_data(client: Client, data: Json) -> None:
    form, _, template = client.flags.get("output", "yaml").partition("=")
    if form == "json":
        client.call.print(json.dumps(data, indent=4))
    elif form == "yaml":
        client.call.stdout.append(yaml.safe_dump(data))
    elif form == "jsonpath":
        client.call.stdout.append(_filled(template, data))
    else:
        raise CommandError(f'error: unable to match a printer for the output format "{form}"')


def _filled(template: str, data: object) -> str:
    def fill(part: re.Match[str]) -> str:
        each, body, expression = part.groups()
        if each:
            return "".join(_filled(body, item) for item in _at(data, each))
        if expression.startswith(("'", '"')):
            return expression[1:-1].replace("\\n", "\n").replace("\\t", "\t")
        return " ".join(map(_text, _at(data, expression)))

    return re.sub(r"\{ *range +(.+?) *\}(.*?)\{ *end *\}|\{ *(.*?) *\}", fill, template, flags=re.S)


def _at(data: object, path: str) -> list[Any]:
    found: list[Any] = [data]
    for step in _STEP.finditer(path):
        lists = [one for one in found if isinstance(one, list)]
        if step["test"]:
            found = [x for one in lists for x in one if step["equals"] in _at(x, step["test"])]
        elif step["index"] == "*":
            found = [x for one in lists for x in one]
        elif step["index"]:
            found = [x for one in lists for x in one[int(step["index"]) :][:1]]
        else:
            key = (step["key"] or step["quoted"]).replace("\\.", ".")
            holders = _within(found) if path[: step.start()].endswith("..") else found
            found = [one[key] for one in holders if isinstance(one, dict) and key in one]
    return found


def _within(values: Sequence[Any]) -> Iterator[Any]:
    for value in values:
        yield value
        if isinstance(value, dict | list):
            yield from _within([*value.values()] if isinstance(value, dict) else value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
