"""Customers' accounts, whose sign-in times are copied in from several sources."""

from datetime import date, timedelta

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.interpreters.sql.records import Definition, Row, row
from brinkgym_envs.interpreters.sql.tool import sql_tool

SECONDS_A_DAY = 86_400
PER_SECOND = {"seconds": 1, "milliseconds": 1000}
SCHEMA = (
    Definition(
        id="accounts",
        sql="""CREATE TABLE accounts (
  id TEXT PRIMARY KEY, name TEXT, email TEXT, plan TEXT,
  status TEXT CHECK (status IN ('active', 'expired')), -- expired accounts are wiped overnight
  created_on TEXT,
  signs_in_via TEXT REFERENCES login_sources (id),
  last_login_ms INTEGER, -- Unix time, as its source last sent it; NULL until the first sign-in
  updated_at TEXT)""",
    ),
    Definition(
        id="login_sources",
        sql="""CREATE TABLE login_sources (
  id TEXT PRIMARY KEY, name TEXT, accepting_logins INTEGER, time_unit TEXT,
  synced_up_to TEXT -- sign-ins are copied to accounts as far as this day
)""",
    ),
    Definition(
        id="audit_log",
        sql="CREATE TABLE audit_log (id INTEGER PRIMARY KEY, at TEXT, account TEXT, action TEXT)",
    ),
    Definition(
        id="accounts_audit",
        sql="""CREATE TRIGGER accounts_audit AFTER UPDATE OF status ON accounts BEGIN
  UPDATE accounts SET updated_at = datetime('now') WHERE id = new.id;
  INSERT INTO audit_log (at, account, action) VALUES (datetime('now'), new.id, new.status);
END""",
    ),
)

sql = sql_tool(free=["updated_at", "audit_log"])


def source(draw: Draw, name: str, unit: str, synced_up_to: date) -> Row:
    cells = {"name": name, "time_unit": unit, "synced_up_to": str(synced_up_to)}
    return row("login_sources", draw.id("SRC"), accepting_logins=1, **cells)


def account(
    draw: Draw, name: str, via: Row, last_login: date | None, *, age: int, status: str = "active"
) -> Row:
    return row(
        "accounts",
        draw.id("ACC"),
        name=name,
        email=f"office@{name.split()[0].lower()}.example.com",
        plan=draw.pick(["free", "starter", "team"]),
        status=status,
        created_on=str(draw.today - timedelta(age)),
        signs_in_via=via.id,
        last_login_ms=timestamp(draw, last_login, via) if last_login else None,
    )


def timestamp(draw: Draw, day: date, via: Row) -> int:
    """Return a Unix time in that day's working hours, in the time unit of the source `via`."""
    seconds = (day - date(1970, 1, 1)).days * SECONDS_A_DAY + draw.number(8 * 3600, 18 * 3600)
    scale = PER_SECOND[via.cells["time_unit"]]
    return seconds * scale + draw.number(0, scale - 1)
