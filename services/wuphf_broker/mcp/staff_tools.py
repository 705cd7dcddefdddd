"""The lead's say over members and channels. Models, research and servers are the owner's to give."""

from typing import Literal

from pydantic import Field

from wuphf_broker.mcp.tool import Call, Result, Tool
from wuphf_broker.team.staff import change_channel, change_member
from wuphf_domain.errors import Forbidden
from wuphf_domain.office import steps
from wuphf_domain.office.roster import Name, Role
from wuphf_domain.office.staffing import ChannelOrder, MemberOrder
from wuphf_domain.text import Slug, Text


class ChangeChannel(Tool):
    """Create a channel, or change its description or members."""

    NAME = steps.CHANNEL

    action: Literal["create", "update"]
    channel: Slug
    description: Text | None = None
    members: tuple[Text, ...] | None = Field(default=None, max_length=40, description="All of them")

    async def run(self, call: Call) -> Result:
        fields = self.model_dump(include={"description", "members"}, exclude_none=True)
        order = ChannelOrder(
            request_id=self.effect_id(call), action=self.action, slug=self.channel, fields=fields
        )
        room = await change_channel(call.parts, call.origin, order)
        return Result(f"#{room.slug} has {', '.join(room.members)}.", f"{self.action}d #{room.slug}")


class ChangeMember(Tool):
    """Add a member, or change one's name or role. Only when the owner has asked for it."""

    NAME = steps.MEMBER

    action: Literal["create", "update"]
    slug: Slug
    name: Name | None = None
    role: Role | None = None

    async def run(self, call: Call) -> Result:
        # A role stands in every prompt, so no page or colleague may talk the lead into writing one.
        if not call.grant.turn.wake.by_person:
            raise Forbidden("Members change only in answer to the owner's own message. Suggest it to them.")
        fields = self.model_dump(include={"name", "role"}, exclude_none=True)
        order = MemberOrder(
            request_id=self.effect_id(call), action=self.action, slug=self.slug, fields=fields
        )
        member = await change_member(call.parts, call.origin, order)
        return Result(f"@{member.slug} is in the team.", f"{self.action}d @{member.slug}")


TOOLS: tuple[type[Tool], ...] = (ChangeChannel, ChangeMember)
