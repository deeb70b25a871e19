from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from core.api.serializers import valid
from core.api.views import AddView, EditView, ScopedView
from core.permissions import Can
from practitioners import serializers, services
from practitioners.filters import ConflictFilter, PractitionerFilter
from practitioners.models import DeclaredConflict, Practitioner


class PractitionerView(ScopedView[Practitioner]):
    queryset = Practitioner.objects.select_related("merged_into")
    serializer_class: Any = serializers.PractitionerSerializer
    lookup_field = "registration_number"


class PractitionerList(PractitionerView, AddView[Practitioner]):
    """The register."""

    permissions = {"GET": Can.VIEW_REGISTER, "POST": Can.CHANGE_REGISTER}
    filterset_class = PractitionerFilter
    add = staticmethod(services.add_practitioner)


class PractitionerDetail(PractitionerView, EditView[Practitioner]):
    """One practitioner. A change is rescored."""

    permissions = {"GET": Can.VIEW_REGISTER, "PATCH": Can.CHANGE_REGISTER}
    serializer_class = serializers.PractitionerChangeSerializer

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = services.change_practitioner(
            actor=self.actor,
            practitioner_id=serializer.instance.pk,
            name_was_typo=serializer.validated_data.pop("name_was_typo", False),
            values=serializer.validated_data,
        )


class MergeList(PractitionerView, generics.ListCreateAPIView[Practitioner]):
    """Duplicates, and the records kept for them. POST merges; a chain of merges gives 409."""

    permissions = {"GET": Can.VIEW_REGISTER, "POST": Can.CHANGE_REGISTER}
    queryset = Practitioner.objects.select_related("merged_into").filter(merged_into__isnull=False)
    serializer_class = serializers.MergeSerializer

    def perform_create(self, serializer: Any) -> None:
        asked = serializer.validated_data
        serializer.instance = services.merge(
            actor=self.actor,
            duplicate_id=asked["duplicate"].pk,
            kept_id=asked["kept"].pk,
            reason=asked["reason"],
        )


class MergeUndo(PractitionerView):
    """Make a duplicate a record of its own again."""

    permissions = {"POST": Can.CHANGE_REGISTER}
    serializer_class = serializers.UndoSerializer

    @extend_schema(responses=serializers.PractitionerSerializer)
    def post(self, request: Request) -> Response:
        asked = valid(self.get_serializer(data=request.data))
        freed = services.undo_merge(
            actor=self.actor, duplicate_id=asked["duplicate"].pk, reason=asked["reason"]
        )
        return Response(serializers.PractitionerSerializer(freed).data)


class ConflictView(ScopedView[DeclaredConflict]):
    queryset = DeclaredConflict.objects.all()
    serializer_class = serializers.DeclaredConflictSerializer


class ConflictList(ConflictView, generics.ListAPIView[DeclaredConflict]):
    """Your declared conflicts; supervisors and auditors also see others'. POST declares one."""

    permissions = {"GET": Can.VIEW_REGISTER, "POST": Can.WORK_COMPLAINTS}
    filterset_class = ConflictFilter

    @extend_schema(
        request=serializers.DeclarationSerializer,
        responses={201: serializers.DeclaredConflictSerializer},
    )
    def post(self, request: Request) -> Response:
        context = self.get_serializer_context()
        asked = valid(serializers.DeclarationSerializer(data=request.data, context=context))
        conflict = services.declare_conflict(
            actor=cast("User", request.user),
            practitioner_id=asked["practitioner"].pk,
            reason=asked["reason"],
        )
        return Response(self.get_serializer(conflict).data, status.HTTP_201_CREATED)


class ConflictLift(ConflictView):
    """Give someone their access back. Nobody lifts their own conflict."""

    permissions = {"POST": Can.SUPERVISE_COMPLAINTS}

    @extend_schema(request=serializers.WithReasonSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        asked = valid(serializers.WithReasonSerializer(data=request.data))
        services.lift_conflict(actor=self.actor, conflict_id=pk, reason=asked["reason"])
        return Response(status=status.HTTP_204_NO_CONTENT)
