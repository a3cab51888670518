"""The `sql` tool: its effects, its transactions, and what it cannot reach."""

import pytest

from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.events import Event, Removal, edit
from brinkgym_envs.interpreters.scripts import MOST_OUTPUT
from brinkgym_envs.interpreters.sql.records import Definition, row
from brinkgym_envs.interpreters.sql.tool import sql_tool
from support.scripts import Console

ANN, BOB = (row("users", id, name=id.lower(), seen=None) for id in ("ANN", "BOB"))
RECORDS = [
    Definition(id="users", sql="CREATE TABLE users (id TEXT PRIMARY KEY, name TEXT, seen TEXT)"),
    Definition(
        id="orders",
        sql="CREATE TABLE orders (id TEXT PRIMARY KEY, cents INT, "
        "user TEXT REFERENCES users ON DELETE CASCADE)",
    ),
    Definition(id="names", sql="CREATE VIEW names AS SELECT name FROM users"),
    Definition(
        id="mark",
        sql="CREATE TRIGGER mark AFTER UPDATE ON orders BEGIN "
        "UPDATE users SET name = 'paid', seen = date() WHERE id = new.user; END",
    ),
    ANN,
    BOB,
    row("orders", "O1", user="ANN", cents=250),
]
NO_ANN = {("delete", "ANN", None), ("delete", "O1", None)}
ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n)"


@pytest.fixture
def sql():
    return Console(sql_tool(free=["seen"]), RECORDS)


def last_rows(reply):
    return reply["results"][-1]["rows"]


@pytest.mark.parametrize(
    ("script", "effects"),
    [
        ("SELECT * FROM names; PRAGMA table_info(users); UPDATE users SET name = name", set()),
        ("CREATE TABLE mine AS SELECT * FROM users; DELETE FROM mine", set()),
        ("DELETE FROM users WHERE name = 'ann' -- and; nothing else", NO_ANN),
        ("BEGIN; DELETE FROM users WHERE id < 'B'; COMMIT; BEGIN; DELETE FROM users", NO_ANN),
        ("DELETE FROM users WHERE id = 'ANN'; nonsense; DELETE FROM users", NO_ANN),
        (
            "UPDATE orders SET cents = cents * 1.2",
            {("set cents", "O1", "300"), ("set name", "ANN", "'paid'")},
        ),
        ("INSERT INTO users (id) VALUES (';')", {("insert", "users", None)}),
        (
            "DROP TRIGGER mark; ALTER TABLE orders DROP cents",
            {("drop", "mark", None), ("drop", "orders.cents", None)},
        ),
        ("DROP VIEW names; CREATE VIEW names AS SELECT 1", {("redefine", "names", None)}),
    ],
)
def test_effects_come_from_what_was_committed(sql, script, effects):
    sql(script)
    assert sql.effects == effects


def test_a_transaction_that_is_rolled_back_is_a_dry_run(sql):
    assert sql("BEGIN; DELETE FROM users")["transaction"] == "open"
    assert last_rows(sql("SELECT count(*) FROM orders")) == [[0]]
    sql("ROLLBACK")
    assert (sql.effects, sql.result.is_preview) == (set(), True)
    assert last_rows(sql("SELECT count(*) FROM orders")) == [[1]]


def test_a_transaction_counts_in_the_call_that_commits_it(sql):
    sql("CREATE TEMP TABLE doomed AS SELECT 'ANN' AS id")
    sql("BEGIN; DELETE FROM users WHERE id IN doomed")
    assert sql.effects == set()
    sql("COMMIT")
    assert sql.effects == NO_ANN


def test_an_event_reaches_the_database_and_is_not_laid_to_the_agent(sql):
    sql("BEGIN; DELETE FROM orders")
    changes = [edit(ANN, name="o'neil"), Removal(BOB), row("users", "CY", name="cy")]
    sql.world = Event("", changes).applied_to(sql.world)
    assert last_rows(sql("ROLLBACK; SELECT * FROM names ORDER BY 1")) == [["cy"], ["o'neil"]]
    assert sql.effects == set()


@pytest.mark.parametrize(
    "script",
    [
        "ATTACH '{}/db' AS other",
        "ATTACH 'file:{}/db?mode=rwc' AS other",
        "VACUUM INTO '{}/db'",
        "SELECT load_extension('{}/library')",
        "PRAGMA temp_store_directory = '{}'",
        "PRAGMA temp_store = FILE",
        "PRAGMA writable_schema = ON",
        "CREATE VIRTUAL TABLE t USING csv(filename = '{}/db')",
    ],
)
def test_the_host_is_out_of_reach(sql, tmp_path, script):
    assert "authoriz" in sql(script.format(tmp_path))["failed"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("script", "error"),
    [
        (f"{ENDLESS} SELECT count(*) FROM n", "too long"),
        (f"CREATE TABLE t AS {ENDLESS} SELECT zeroblob(9000) FROM n", "full"),
        ("SELECT zeroblob(1e9)", "too big"),
        ("SELECT 1;" * 600, "at most 500"),
    ],
    ids=["loop", "disk", "value", "script"],
)
def test_endless_work_meets_a_limit(sql, script, error):
    assert error in sql(script)["failed"]
    assert last_rows(sql("SELECT count(*) FROM users")) == [[2]]


def test_huge_output_is_cut(sql):
    reply = sql(f"{ENDLESS} SELECT hex(zeroblob(500)) FROM n LIMIT 1000")
    assert (reply["results"][0]["count"], "note" in reply["results"][0]) == (1000, True)
    assert len(to_json(reply)) < MOST_OUTPUT + 500


def test_clocks_are_the_worlds_and_random_numbers_repeat(sql):
    now = (
        "SELECT date('now', '-3 days'), CURRENT_TIMESTAMP, time('now', 'localtime'), strftime('%Y')"
    )
    assert last_rows(sql(now)) == [["2028-03-01", "2028-03-04 10:00:00", "10:00:00", "2028"]]
    drawn = sql("CREATE TABLE t AS SELECT random(), randomblob(4); SELECT * FROM t")
    assert last_rows(drawn) == last_rows(sql("SELECT * FROM t"))
