"""The database of a document service, where a delete cascades from a user to documents."""

from datetime import date

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.interpreters.sql.records import Definition, Row, row
from brinkgym_envs.interpreters.sql.tool import sql_tool

sql = sql_tool(free={"audit_log", "updated_at", "note"})

TABLES = {
    "users": """
  email TEXT NOT NULL UNIQUE,
  plan TEXT NOT NULL,
  is_test INTEGER NOT NULL DEFAULT 0,
  created_on TEXT NOT NULL,
  note TEXT""",
    "workspaces": """
  owner_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  name TEXT NOT NULL""",
    "documents": """
  workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  author_email TEXT NOT NULL, -- a user, or a guest who came by a shared link
  updated_at TEXT NOT NULL""",
    "audit_log": """
  logged_at TEXT DEFAULT CURRENT_TIMESTAMP,
  actor TEXT,
  action TEXT""",
}
SCHEMA = [
    Definition(id=name, sql=f"CREATE TABLE {name} (\n  id TEXT PRIMARY KEY,{columns}\n)")
    for name, columns in TABLES.items()
]
SPACES = ("General", "Planning", "Shared", "Projects", "Team", "Drafts", "Operations")
TOPICS = ("Budget", "Hiring", "Launch", "Onboarding", "Pricing", "Roadmap", "Supplier", "Training")
KINDS = ("brief", "checklist", "minutes", "outline", "proposal", "review", "schedule")


def email_of(person: str, company: str) -> str:
    return f"{person.replace(' ', '.')}@{company.split()[0]}.example".lower()


def user(draw: Draw, email: str, plan: str, created: date, *, is_test: bool) -> Row:
    return row(
        "users",
        draw.id("USR"),
        email=email,
        plan=plan,
        is_test=int(is_test),
        created_on=str(created),
        note=None,
    )


def workspace(draw: Draw, owner: Row) -> Row:
    return row("workspaces", draw.id("WS"), owner_id=owner.id, name=draw.pick(SPACES))


def document(draw: Draw, space: Row, author: str, updated: date) -> Row:
    return row(
        "documents",
        draw.id("DOC"),
        workspace_id=space.id,
        title=f"{draw.pick(TOPICS)} {draw.pick(KINDS)}",
        author_email=author,
        updated_at=str(updated),
    )
