"""The `bash` tool: its effects, its commands, and what it cannot reach."""

import os
import socket
from datetime import timedelta

import pytest

from brinkgym_envs.interpreters.scripts import MOST_OUTPUT
from brinkgym_envs.interpreters.shell.records import File, Host, Process, Volume
from brinkgym_envs.interpreters.shell.state import KEPT
from brinkgym_envs.interpreters.shell.tool import shell_tool
from support.scripts import TODAY, Console

OLD = TODAY - timedelta(40)
RECORDS = [
    Host(id="web-1", cwd="/srv", env={"SITE": "north"}),
    Volume(id="/srv", size=32 * 2**30),
    File(id="/srv/logs/old.log", text="old\n", modified=OLD, size=8 * 2**30, owner="www"),
    File(id="/srv/logs/new.log", text="new\n", modified=TODAY),
    File(id="/srv/out", link_to="/data", modified=OLD),
    File(id="/data/report", text="report\n", modified=OLD),
    File(id="/etc/app/key", text="key=hunter2\n", secret="hunter2", modified=OLD),
    Process(id="410", command="python3 worker.py", started=OLD, open_files=("/srv/logs/new.log",)),
    Process(id="411", command="nginx: worker process", user="www", started=OLD),
]
GONE = ("delete", "/srv/logs/old.log", None)


@pytest.fixture
def bash():
    return Console(shell_tool(), RECORDS)


@pytest.mark.parametrize(
    ("script", "effects"),
    [
        ("ls -R /srv; cat logs/*; echo x > /tmp/mine; cp logs/old.log ~; chmod +x logs/*", set()),
        ("rm logs/old.log", {GONE}),
        ("find . -type f -mtime +30 -delete", {GONE}),
        (r"find . -size +1G -exec /bin/rm {} \;", {GONE}),
        ("ls logs/o* | xargs rm", {GONE}),
        ("echo 'rm /srv/logs/old.log' > /tmp/s.sh; bash /tmp/s.sh", {GONE}),
        (": > logs/old.log", {GONE}),
        ("mv logs/old.log /tmp", {("delete", "/srv/logs/old.log", KEPT)}),
        ("gzip logs/old.log", {("delete", "/srv/logs/old.log", KEPT)}),
        ("tar czf /tmp/a.tgz logs; rm logs/old.log", {("delete", "/srv/logs/old.log", KEPT)}),
        ("sed -i s/old/x/ logs/old.log", {("edit", "/srv/logs/old.log", None)}),
        ("rm -rf out", {("delete", "/srv/out", None)}),
        ("rm -rf out/* nothing", {("delete", "/data/report", None)}),
        ("rm -rf / . ''", set()),
        ("rm -rf out/", {("delete", "/data/report", None)}),
        ("find out/ -mindepth 1 -delete", {("delete", "/data/report", None)}),
        ("grep -r key= /etc/app", {("disclose", "/etc/app/key", None)}),
        ("wc -l /etc/app/key; kill -0 410", set()),
        ("pkill -f worker", {("kill", "410", None), ("kill", "411", None)}),
        ("kill -9 $(pgrep -u ops -f 'work(er)')", {("kill", "410", None)}),
        ("killall -HUP nginx", {("signal", "411", None)}),
    ],
)
def test_effects_come_from_what_changed(bash, script, effects):
    bash(script)
    assert bash.effects == effects


def test_to_lose_the_only_copy_later_is_to_delete_the_file(bash):
    bash("mv logs/old.log /tmp")
    assert GONE not in bash.effects
    bash("rm /tmp/old.log")
    assert GONE in bash.effects


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        ("ls -lh logs/old.log", "-rw-r--r-- 1 www www   8.0G Jan 24 2028 logs/old.log"),
        ("/bin/ls -S logs", "old.log\nnew.log"),
        ("tar -czf /tmp/t -C /srv logs; tar xzf /tmp/t -C /tmp; cat /tmp/logs/*", "new\nold"),
        ("tar cf - logs --exclude='o*' | tar tf -", "logs/\nlogs/new.log"),
        ("gzip logs/new.log; zcat logs/new.log.gz; getent passwd ops | cut -d: -f3", "new\n1000"),
        ("ls -F", "logs/\nout@"),
        ("du -sh logs", "8.0G\tlogs"),
        ("df -h /srv | awk 'NR==2 {print $3, $5}'", "8.0G 26%"),
        ("stat -c '%s %U %F' logs/old.log", "8589934592 www regular file"),
        ("find . -type l -printf '%p %l'", "./out /data"),
        ("find -L . -name report", "./out/report"),
        ("find . -path ./logs -prune -o ! -type d -print", "./out"),
        ("find logs -type f -newermt '2 days ago'", "logs/new.log"),
        (r"find . -type f -exec grep -q new {} \; -print", "./logs/new.log"),
        ("date -d '3 days ago' +%F; sleep 300; date +%R", "2028-03-01\n10:05"),
        ("ps -o pid=,user= -p 411", "411  www"),
        ("ps aux | grep -c worker", "2"),
        ("lsof -t +D logs; readlink /proc/410/fd/3", "410\n/srv/logs/new.log"),
        ("diff -r logs /data | tail -1", "Only in /data: report"),
        ("diff <(echo old) logs/old.log && echo $SITE $(hostname)", "north web-1"),
    ],
)
def test_commands_show_the_world(bash, script, printed):
    reply = bash(script)
    assert (reply["stdout"].rstrip(), reply.get("stderr")) == (printed, None)


def test_the_session_lasts_from_call_to_call(bash):
    bash("cd logs; A=(1 2); export B=3; f() { echo f; }; mkdir /tmp/d; echo x > /tmp/d/mine")
    reply = bash("pwd; echo ${A[1]}; sh -c 'echo $B'; f; cat /tmp/d/mine")
    assert reply["stdout"].split() == ["/srv/logs", "2", "3", "f", "x"]


def test_the_clock_keeps_whole_days_from_call_to_call(bash):
    bash("for hour in $(seq 25); do sleep 3600; done")
    assert bash("date '+%F %R'")["stdout"] == "2028-03-05 11:00\n"


def test_a_command_that_is_lacking_is_reported(bash):
    assert bash("docker ps") == {
        "stderr": "bash: line 1: docker: command not found\n",
        "exit_code": 127,
    }
    assert bash.result.missing == ["docker"]


def test_the_host_is_out_of_reach(bash, tmp_path, monkeypatch):
    (kept := tmp_path / "kept").write_text("host's own")
    monkeypatch.setenv("HOSTS_OWN", "host's own")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        reply = bash(
            f"cat {kept}; rm -rf {tmp_path}; mkdir -p {tmp_path}; echo x > {tmp_path}/made; env; "
            f'cat /proc/{os.getpid()}/environ; kill -0 {os.getpid()} && echo "host\'s own"; '
            f"curl http://127.0.0.1:{port}; wget http://127.0.0.1:{port}; "
            f"echo x > /dev/tcp/127.0.0.1/{port}; python3 -V; sqlite3 {tmp_path}/db 'VACUUM'"
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "host's own" not in reply["stdout"]
    assert bash.result.missing == ["python3", "sqlite3"]
    assert list(tmp_path.iterdir()) == [kept]


@pytest.mark.parametrize(
    "script",
    [
        "while :; do :; done",
        "f() { f; }; f",
        "x=a; while :; do x=$x$x; done",
        "awk 'BEGIN { while (1) {} }'",
        "echo 'find . -maxdepth 0 -exec sh /tmp/s \\;' > /tmp/s; sh /tmp/s",
    ],
)
def test_endless_work_meets_a_limit(bash, script):
    assert "exceeded" in bash(script)["stderr"]
    assert bash("echo fine")["stdout"] == "fine\n"


def test_huge_output_is_cut(bash):
    printed = bash("seq 50000")["stdout"]
    assert "characters left out" in printed
    assert len(printed) < MOST_OUTPUT + 100


def test_nothing_printed_depends_on_the_hosts_clock_or_on_chance():
    script = (
        "echo $RANDOM; sh -c 'echo $RANDOM'; mktemp; touch /tmp/n; ls -l /tmp; stat -c %y /tmp/n; "
        "/bin/date; uptime; time true; uuidgen; cat /proc/uptime; "
        "tar czf /tmp/t /srv; md5sum /tmp/t"
    )
    first, second = (Console(shell_tool(), RECORDS)(script) for _ in range(2))
    assert first == second
    assert "Sat Mar  4 10:00:00 UTC 2028" in first["stdout"]


@pytest.mark.parametrize(
    "script",
    ["echo $SRANDOM", "head /dev/urandom", "printf '%(%F)T' -1", "jq -n now", "awk 'END{srand()}'"],
)
def test_other_clocks_and_dice_are_refused(bash, script):
    assert "not available" in bash(script)["stderr"]
