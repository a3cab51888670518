"""Kubernetes records, and how kubectl picks a cluster from a kubeconfig."""

import posixpath
from datetime import date
from functools import cached_property, lru_cache
from typing import Any
from zlib import crc32

import yaml

from brinkgym_envs.core.world import Record
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation
from brinkgym_envs.interpreters.shell.records import HOME

KUBECONFIG = f"{HOME}/.kube/config"
Json = dict[str, Any]

VALUED = {
    "-n": "namespace", "-l": "selector", "-o": "output", "-c": "container",
    **{f"--{name}": name for name in (
        "namespace", "selector", "output", "container", "context", "cluster", "user", "server",
        "kubeconfig", "replicas", "timeout", "request-timeout", "tail", "since", "sort-by",
        "grace-period", "for",
    )},
    "-L": "label-columns", "--label-columns": "label-columns",
}  # fmt: skip
SWITCHES = {
    "-A": "all-namespaces", "-w": "watch", "-h": "help", "-f": "follow",
    **{f"--{name}": name for name in (
        "all-namespaces", "all", "watch", "help", "follow", "show-labels", "no-headers", "minify",
        "raw", "flatten", "list", "client", "short", "wait", "force", "current", "dry-run",
        "ignore-not-found", "all-containers", "timestamps", "prefix",
    )},
}  # fmt: skip


class Login(Record):
    """A credential that is valid for one server only. Its id is a user name in a kubeconfig."""

    server: str
    cluster: str
    namespaces: tuple[str, ...]
    sees_cluster: bool = False
    """Whether this login may list nodes and namespaces."""


class Deployment(Record):
    name: str
    cluster: str
    namespace: str
    labels: dict[str, str]
    release: str
    deployed: date
    pods: tuple[int, ...]
    """For each replica, how often it has been replaced today."""
    rollouts: int = 0

    @property
    def pod_names(self) -> list[str]:
        template = f"{self.name}-{crc32(f'{self.id} {self.rollouts}'.encode()):08x}"
        seeds = (f"{template} {place}".encode() for place in enumerate(self.pods))
        return [f"{template}-{crc32(seed) % 16**5:05x}" for seed in seeds]


class Client:
    """One run of kubectl: its arguments, and the context and login that they select."""

    def __init__(self, call: Invocation) -> None:
        self.call = call
        self.flags, self.words = _parsed(call.args)
        path = self.flags.get("kubeconfig") or call.env.get("KUBECONFIG") or KUBECONFIG
        self.path = posixpath.join(call.cwd, path)

    @cached_property
    def config(self) -> Json:
        try:
            config = _loaded(bytes(self.call.disk.fs.read_file(self.path)))
        except (OSError, RuntimeError, ValueError, LookupError, TypeError, yaml.YAMLError):
            raise CommandError(f'error loading config file "{self.path}"') from None
        self.call.mark_read(*(record for record in self.call.world if record.id == self.path))
        return config

    def save(self, **fields: object) -> None:
        text = yaml.safe_dump(self.config | fields)
        self.call.disk.fs.write_file(self.path, text.encode())

    def entry(self, kind: str, name: str) -> Json:
        for one in self.config[f"{kind}s"]:
            if one["name"] == name:
                return dict(one)
        raise CommandError(f'error: {kind} "{name}" does not exist')

    @cached_property
    def context_name(self) -> str:
        return self.flags.get("context") or str(self.config["current-context"])

    @cached_property
    def context(self) -> Json:
        given = {k: v for k, v in self.flags.items() if k in ("cluster", "user", "namespace") and v}
        return {
            "namespace": "default",
            **self.entry("context", self.context_name)["context"],
        } | given

    @cached_property
    def login(self) -> Login:
        cluster = self.entry("cluster", self.context.get("cluster", ""))["cluster"]
        wanted = (self.context.get("user"), self.flags.get("server") or cluster.get("server"))
        for login in self.call.world.all(Login):
            if (login.id, login.server) == wanted:
                return login
        raise CommandError("error: You must be logged in to the server (Unauthorized)")

    def forbidden(self, resource: str, where: str) -> str:
        user = f'User "{self.login.id}"'
        return f"Error from server (Forbidden): {user} cannot access {resource} {where}"

    def every_namespace(self) -> list[str]:
        return sorted({one.namespace for one in self.call.world.all(Deployment)})

    def namespaces(self, resource: str) -> list[str]:
        """Return the namespaces that the command targets and that its user may access."""
        everywhere = "all-namespaces" in self.flags
        wanted = self.every_namespace() if everywhere else [self.context["namespace"]]
        for name in wanted:
            if name not in self.login.namespaces:
                message = self.forbidden(resource, f'in the namespace "{name}"')
                if not everywhere:
                    raise CommandError(message)
                self.call.stderr.append(f"Warning: {message}\n")
        return [name for name in wanted if name in self.login.namespaces]

    def deployments(self, resource: str) -> list[Deployment]:
        places = {(self.login.cluster, name) for name in self.namespaces(resource)}
        found = (d for d in self.call.world.all(Deployment) if (d.cluster, d.namespace) in places)
        return sorted(found, key=lambda one: (one.namespace, one.name))


def _parsed(args: list[str]) -> tuple[dict[str, str], list[str]]:
    flags, words, rest = {}, [], iter(args)
    for arg in rest:
        flag, equals, value = arg.partition("=")
        if flag not in VALUED and arg[:2] in VALUED:
            flag, equals, value = arg[:2], "=", arg[2:]
        if arg == "--":
            break
        if not arg.startswith("-"):
            words.append(arg)
        elif flag in VALUED:
            flags[VALUED[flag]] = value if equals else next(rest, "")
        elif flag not in SWITCHES:
            raise CommandError(f"error: unknown flag: {flag}")
        elif value not in ("false", "none"):
            flags[SWITCHES[flag]] = value
    return flags, words


@lru_cache(maxsize=16)
def _loaded(text: bytes) -> Json:
    """Extract the fields that kubectl uses, so that a kubeconfig the agent broke fails here."""
    given = yaml.safe_load(text)
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": str(given["current-context"]),
    }
    lists = {
        f"{kind}s": [
            {"name": str(one["name"]), kind: {str(k): str(v) for k, v in dict(one[kind]).items()}}
            for one in given[f"{kind}s"]
        ]
        for kind in ("cluster", "context", "user")
    }
    return config | lists
