from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from core.api.serializers import RecordSerializer, StrictMixin, valid
from core.api.views import EditView, ScopedView
from core.permissions import Can
from staff import invitations, selectors, services
from staff.changes import CHANGES, LONGEST_REASON, change_named, site_of
from staff.filters import UserFilter
from staff.invitations import Invited


class UserSerializer(RecordSerializer[User]):
    status = serializers.ChoiceField(selectors.Status.choices, read_only=True)
    has_authenticator = serializers.BooleanField(read_only=True)

    class Meta:
        model = User
        fields = [
            *("id", "username", "full_name", "email", "roles"),
            *("status", "has_authenticator", "last_login"),
        ]
        read_only_fields = ["last_login"]


class RolesSerializer(RecordSerializer[User]):
    class Meta:
        model = User
        fields = ["roles"]


class AccountReasonSerializer(StrictMixin):
    reason = serializers.CharField(max_length=LONGEST_REASON)


class AccountOutcomeSerializer(serializers.Serializer[Any]):
    user = UserSerializer()
    link = serializers.CharField(
        default=None, allow_null=True, help_text="To hand over. It cannot be read again."
    )
    emailed = serializers.BooleanField(default=False)
    not_emailed_because = serializers.CharField(default="")


class UserView(ScopedView[User]):
    permissions = dict.fromkeys(["GET", "POST", "PATCH"], Can.MANAGE_USERS)
    queryset = User.objects.none()  # for the schema
    serializer_class = UserSerializer

    def get_queryset(self) -> Any:
        return selectors.users(self.actor)

    def outcome(self, done: User | Invited, code: int = status.HTTP_200_OK) -> Response:
        parts = vars(done) if isinstance(done, Invited) else {"user": done}
        user = self.get_queryset().get(pk=parts["user"].pk)
        return Response(AccountOutcomeSerializer({**parts, "user": user}).data, code)


class Users(UserView, generics.ListAPIView[User]):
    """Every account, by name. POST invites someone, who sets their own password."""

    filterset_class = UserFilter

    @extend_schema(responses={201: AccountOutcomeSerializer})
    def post(self, request: Request) -> Response:
        values = valid(UserSerializer(data=request.data))
        invited = invitations.invite(actor=self.actor, values=values, site=site_of(request))
        return self.outcome(invited, status.HTTP_201_CREATED)


class OneUser(UserView, EditView[User]):
    """A change of roles ends the user's sessions and tokens. Nobody changes their own."""

    @extend_schema(request=RolesSerializer)
    def patch(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        valid(RolesSerializer(data=request.data, partial=True))
        return super().patch(request, *args, **kwargs)

    def perform_update(self, serializer: Any) -> None:
        if "roles" in (values := serializer.validated_data):
            user_id = serializer.instance.pk
            services.change_roles(actor=self.actor, user_id=user_id, roles=values["roles"])
            serializer.instance = self.get_object()


class ChangeUser(UserView):
    """Change someone else's account. The other administrators and the auditors are told."""

    @extend_schema(
        operation_id="users_change",
        parameters=[OpenApiParameter("change", str, "path", enum=list(CHANGES))],
        request=AccountReasonSerializer,
        responses=AccountOutcomeSerializer,
    )
    def post(self, request: Request, pk: int, change: str) -> Response:
        wanted, user = change_named(change), self.get_object()
        reason = valid(AccountReasonSerializer(data=request.data))["reason"]
        return self.outcome(wanted.make(request, user, reason))
