"""Write TypeScript declarations of what the pages get and send, for tsc to check them against.

Each file is a global namespace, so that JSDoc can name `Table.View` with no import.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from slapref.protocol import (
    catalog,
    commands,
    desk_backups,
    desk_commands,
    desk_roster,
    desk_views,
    dispute_views,
    pads,
    views,
)
from slapref.storage import history
from slapref.system.doctor.findings import Finding
from slapref.tournament.slips import SlipRules
from slapref.web import players
from slapref.web.auth import Invitation
from slapref.web.cameras import Webcam

FOLDER = Path("build/page-types")


class Sent(GenerateJsonSchema):
    """The schema of what a page sends, in the dialect that json2ts reads."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        written = super().tuple_schema(schema)
        if "prefixItems" in written:
            written["items"] = written.pop("prefixItems")
        return written


class Received(Sent):
    """The schema of what a page gets, where a field with a default is always there."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return bool(field.get("required", total))


def declare(namespace: str, name: str, models: Any, dialect: type[Sent]) -> None:
    schema = TypeAdapter(models).json_schema(schema_generator=dialect) | {"title": name}
    types = subprocess.check_output(
        ["npx", "--no-install", "json2ts", "--additionalProperties=false"],
        input=json.dumps(schema),
        text=True,
    )
    (FOLDER / f"{namespace}.d.ts").write_text(f"{types}export as namespace {namespace};\n")


STORED = history.Heading | history.Unreadable | history.Summary | history.PhotoFinish
TABLE_ROUTES = catalog.Catalog | Finding | Invitation | Webcam | players.Answer
DESK_ROUTES = desk_views.EventView | desk_views.ListedEvent | desk_views.LogView | SlipRules
DESK_RECORDS = dispute_views.RecordView | dispute_views.BrokerView
DESK_FILES = desk_roster.RosterPreview | desk_backups.BackupsView | desk_backups.StoredEvent

FOLDER.mkdir(parents=True, exist_ok=True)
(FOLDER / "catalog.d.ts").write_text("declare const it: Table.Catalog;\nexport default it;\n")
declare("Table", "Message", views.View | pads.PadView | STORED | TABLE_ROUTES, Received)
declare("Desk", "Message", desk_views.DeskLive | DESK_ROUTES | DESK_RECORDS | DESK_FILES, Received)
declare("ToTable", "Command", commands.Command, Sent)
declare("FromPad", "Report", pads.PadReport, Sent)
declare("ToDesk", "Command", desk_commands.AnyDeskCommand, Sent)
