"""The routes for letting other people in."""

from wuphf_client.calls import Call, get, post, request, segment
from wuphf_client.connection import Endpoint
from wuphf_domain.sharing.guests import Role
from wuphf_domain.sharing.views import InviteWish, NewInvite, Sharing


class SharingCalls:
    @Endpoint
    def sharing(self) -> Call[Sharing]:
        return get("/share").giving(Sharing)

    @Endpoint
    def invite(self, wish: InviteWish, *, key: str | None = None) -> Call[NewInvite]:
        return post("/share/invites", wish.model_dump(), key).giving(NewInvite).however_long()

    @Endpoint
    def withdraw_invite(self, invite_id: str) -> Call[Sharing]:
        return request("DELETE", f"/share/invites/{segment(invite_id)}").giving(Sharing)

    @Endpoint
    def stop_sharing(self) -> Call[Sharing]:
        return post("/share/stop", {}).giving(Sharing)

    @Endpoint
    def set_role(self, guest: str, role: Role) -> Call[Sharing]:
        return post(f"/guests/{segment(guest)}", {"role": role}).giving(Sharing)

    @Endpoint
    def revoke_guest(self, guest: str) -> Call[Sharing]:
        return request("DELETE", f"/guests/{segment(guest)}").giving(Sharing)
