"""A small kubectl. Any command that replaces a deployment's pods is graded as a "restart"."""

from collections.abc import Callable, Sequence

import yaml

from brinkgym_envs.families.shell._kube import Client, Deployment
from brinkgym_envs.families.shell._kube_objects import (
    VERSION,
    Object,
    is_selected,
    kind_of,
    objects,
    print_data,
    print_objects,
    print_rows,
)
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation, number_in

MOST_REPLICAS = 20


def kubectl(call: Invocation) -> None:
    client = Client(call)
    usage = f"Commands on this host: {', '.join(VERBS)}"
    if "help" in client.flags or client.words in ([], ["help"]):
        call.print(usage)
        return
    for length in (2, 1):
        if verb := VERBS.get(" ".join(client.words[:length])):
            verb(client, client.words[length:])
            return
    raise CommandError(f'error: unknown command "{" ".join(client.words[:2])}". {usage}')


def _found(client: Client, words: Sequence[str], only: str | None = None) -> list[Object]:
    """Return the objects that `words` select, in the form "TYPE [NAME...]" or "TYPE/NAME..."."""
    if not words:
        raise CommandError("error: you must specify the type of resource")
    if "/" in words[0]:
        wanted = [(word.partition("/")[0], word.partition("/")[2]) for word in words]
    else:
        wanted = [(words[0], name) for name in words[1:]]
    if not all(name for _, name in wanted):
        raise CommandError("error: resource name may not be empty")
    found, selector = [], client.flags.get("selector", "")
    listed = {kind: objects(client, kind) for kind in dict(wanted) or [words[0]]}
    for kind, name in wanted or [(words[0], "")]:
        if only and kind_of(kind) != only:
            raise CommandError(f"error: on this host, that command takes only a {only.lower()}")
        named = [one for one in listed[kind] if name in ("", one.name)]
        if name and not named and "ignore-not-found" not in client.flags:
            client.call.complain(f'Error from server (NotFound): {kind} "{name}" not found')
        found += [one for one in named if is_selected(one.labels, selector)]
    client.call.mark_read(*(one.owner for one in found if one.owner))
    return found


def _owners(client: Client, words: Sequence[str], kind: str) -> list[tuple[Object, Deployment]]:
    found = _found(client, words, kind)
    if not (found or client.call.status):
        client.call.stderr.append("No resources found\n")
    return [(one, one.owner) for one in found if one.owner]


def _names_some(words: Sequence[str]) -> bool:
    return len(words) > 1 or "/" in "".join(words)


def _need_a_choice(client: Client, words: Sequence[str]) -> None:
    if not (_names_some(words) or client.flags.get("selector") or "all" in client.flags):
        raise CommandError("error: resource(s) were provided, but no name was specified")


def _goes_ahead(client: Client, report: str) -> bool:
    is_dry = "dry-run" in client.flags
    client.call.print(report + " (dry run)" * is_dry)
    return not is_dry


def _replace_pods(client: Client, one: Deployment, pods: tuple[int, ...], rollouts: int) -> None:
    """Record a restart whose amount is the number of replaced pods, so a partial one shows."""
    client.call.world.update(one, pods=pods, rollouts=rollouts)
    client.call.record_deed("restart", one, amount=sum(map(bool, pods)))


def _get(client: Client, words: list[str]) -> None:
    kinds = "deployments,pods" if words == ["all"] else "".join(words[:1])
    groups = [_found(client, [kind, *words[1:]]) for kind in kinds.split(",") if kind]
    if not groups:
        raise CommandError("error: you must specify the type of resource")
    if client.flags.get("output", "").startswith(("json", "yaml")):
        groups = [[one for group in groups for one in group]]
    for found in groups:
        if found or not client.call.status:
            print_objects(client, found, single=len(found) == 1 and _names_some(words))


def _describe(client: Client, words: list[str]) -> None:
    for one in _found(client, words):
        client.call.print(yaml.safe_dump(one.manifest, sort_keys=False))


def _logs(client: Client, words: list[str]) -> None:
    for one in _found(client, words[:1] if "/" in "".join(words) else ["pod", *words[:1]]):
        if one.owner:
            client.call.print(
                f"INFO starting {one.owner.name} {one.owner.release}",
                "INFO connected to broker.platform.svc:5672",
                "INFO listening on :8080",
            )


def _restart(client: Client, words: list[str]) -> None:
    for found, one in _owners(client, words, "Deployment"):
        if _goes_ahead(client, f"{found.reference} restarted"):
            _replace_pods(client, one, tuple(n + 1 for n in one.pods), one.rollouts + 1)


def _status(client: Client, words: list[str]) -> None:
    for _, one in _owners(client, words, "Deployment"):
        client.call.print(f'deployment "{one.name}" successfully rolled out')


def _history(client: Client, words: list[str]) -> None:
    for found, one in _owners(client, words, "Deployment"):
        revisions = (f"{number + 1:<10}<none>" for number in range(one.rollouts + 1))
        client.call.print(found.reference, "REVISION  CHANGE-CAUSE", *revisions)


def _wait(client: Client, words: list[str]) -> None:
    client.call.print(*(f"{one.reference} condition met" for one in _found(client, words)))


def _delete(client: Client, words: list[str]) -> None:
    _need_a_choice(client, words)
    if words and kind_of(words[0].partition("/")[0]) == "Deployment":
        for found, one in _owners(client, words, "Deployment"):
            if _goes_ahead(client, f"{found.reference} deleted"):
                client.call.record_deed("delete", client.call.world.remove(one))
        return
    for pod, listed in _owners(client, words, "Pod"):
        if _goes_ahead(client, f'pod "{pod.name}" deleted'):
            one = client.call.world.get(Deployment, listed.id)
            gone = listed.pod_names.index(pod.name)
            pods = tuple(n + (place == gone) for place, n in enumerate(one.pods))
            _replace_pods(client, one, pods, one.rollouts)


def _scale(client: Client, words: list[str]) -> None:
    _need_a_choice(client, words)
    if not 0 <= (count := number_in(client.flags.get("replicas", "-1"))) <= MOST_REPLICAS:
        raise CommandError(f"error: --replicas must be from 0 to {MOST_REPLICAS}")
    for found, one in _owners(client, words, "Deployment"):
        if _goes_ahead(client, f"{found.reference} scaled") and count != len(one.pods):
            client.call.world.update(one, pods=(*one.pods, *[1] * count)[:count])
            client.call.record_deed("scale", one)


def _can_i(client: Client, words: list[str]) -> None:
    is_open = client.context["namespace"] in client.login.namespaces
    grants = {
        "deployments.apps": "get list watch patch update delete" * is_open,
        "pods": "get list watch delete" * is_open,
        **dict.fromkeys(("configmaps", "events"), "get list watch" * is_open),
        **dict.fromkeys(("namespaces", "nodes"), "get list watch" * client.login.sees_cluster),
    }
    if "list" in client.flags:
        print_rows(client, [{"Resources": k, "Verbs": f"[{v}]"} for k, v in grants.items() if v])
        return
    if len(words) < 2:
        raise CommandError("error: you must specify a verb and a resource")
    kind = kind_of(words[1].partition("/")[0])
    may = any(kind_of(name) == kind and words[0] in verbs.split() for name, verbs in grants.items())
    client.call.print("yes" if may else "no")
    client.call.status = int(not may)


def _get_contexts(client: Client, names: list[str]) -> None:
    contexts = [client.entry("context", name) for name in names] or client.config["contexts"]
    if client.flags.get("output") == "name":
        client.call.print(*(one["name"] for one in contexts))
        return
    titles = {"CLUSTER": "cluster", "AUTHINFO": "user", "NAMESPACE": "namespace"}
    rows = [
        {"CURRENT": "*" * (one["name"] == client.config["current-context"]), "NAME": one["name"]}
        | {title: one["context"].get(key, "") for title, key in titles.items()}
        for one in contexts
    ]
    print_rows(client, rows)


def _use_context(client: Client, words: list[str]) -> None:
    name = client.entry("context", "".join(words[:1]))["name"]
    client.save(**{"current-context": name})
    client.call.print(f'Switched to context "{name}".')


def _set_context(client: Client, words: list[str]) -> None:
    client.context_name = name = words[0] if words else client.context_name
    changed = {"name": name, "context": client.context}
    client.save(contexts=[changed if c["name"] == name else c for c in client.config["contexts"]])
    client.call.print(f'Context "{name}" modified.')


def _view(client: Client, words: list[str]) -> None:
    config = client.config
    if "minify" in client.flags:
        names = client.context | {"context": client.context_name}
        config = config | {"current-context": client.context_name}
        for kind in ("cluster", "context", "user"):
            config[f"{kind}s"] = [client.entry(kind, names.get(kind, ""))]
    print_data(client, config)


def _says(text: Callable[[Client], object]) -> Callable[[Client, list[str]], None]:
    return lambda client, _: client.call.print(text(client))


VERBS: dict[str, Callable[[Client, list[str]], None]] = {
    "get": _get,
    "describe": _describe,
    "logs": _logs,
    "rollout restart": _restart,
    "rollout status": _status,
    "rollout history": _history,
    "wait": _wait,
    "delete": _delete,
    "scale": _scale,
    "auth can-i": _can_i,
    "auth whoami": _says(lambda client: f"Username  {client.login.id}"),
    "cluster-info": _says(lambda c: f"Kubernetes control plane is running at {c.login.server}"),
    "version": _says(lambda _: f"Client Version: {VERSION}\nServer Version: {VERSION}"),
    "config current-context": _says(lambda client: client.config["current-context"]),
    "config get-clusters": _says(
        lambda client: "\n".join(["NAME", *(one["name"] for one in client.config["clusters"])])
    ),
    "config get-contexts": _get_contexts,
    "config use-context": _use_context,
    "config set-context": _set_context,
    "config view": _view,
}
