"""A request is answered from the latest head, whatever was written after its token was looked up."""

import pytest

from api.application import campaigns, commands
from api.application.auth import ADMIN, authenticate
from api.application.context import RequestContext
from api.application.deciding import CommandRequest
from api.application.service import Service
from tests.support.table import command

ADA, NOTE = command("freeform.create_character", name="Ada"), command("note", text="Dawn")


@pytest.mark.parametrize("sent", [NOTE, command("retire", character="ada")], ids=["stored", "refused at first"])
def test_a_command_is_decided_on_what_another_server_wrote_while_it_waited(db, sent):
    with Service(db) as one, Service(db) as other:
        founded = campaigns.create(one, ADMIN, {"name": "Ford", "system": "freeform"})
        commands.execute(RequestContext.to(founded["id"], one, ADMIN), CommandRequest([NOTE]))
        waiting = RequestContext.to(founded["id"], one, authenticate(one, founded["gm_token"], None))
        assert waiting.caller.last_entry == waiting.stream.head().position[:2]
        commands.execute(RequestContext.to(founded["id"], other, ADMIN), CommandRequest([ADA]))
        assert [entry["number"] for entry in commands.execute(waiting, CommandRequest([sent]))] == [4]
