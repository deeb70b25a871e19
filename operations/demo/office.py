"""The agency and its staff: what every story shares."""

import random

from faker import Faker

from accounts.models import User
from accounts.roles import Role
from accounts.services import add_user, change_settings
from core.permissions import OPERATOR
from operations.demo.diary import Diary

SEED = 4
AGENCY = {
    "name": "Simulated Health Complaints Commission",
    "address": "1 Example Street\nPort Averil",
    "holiday_region": "AU-VIC",
}
SECOND_SUPERVISOR, SECOND_ADMINISTRATOR = "supervisor2", "administrator2"
LOGINS = {role.value: role for role in Role} | {
    SECOND_SUPERVISOR: Role.SUPERVISOR,
    SECOND_ADMINISTRATOR: Role.ADMINISTRATOR,
}


def set_up(password: str) -> None:
    change_settings(actor=OPERATOR, values=AGENCY)
    for username, role in LOGINS.items():
        add_user(actor=OPERATOR, username=username, roles=[role], password=password)


class Office:
    def __init__(self, diary: Diary, chance: random.Random) -> None:
        self.diary, self.chance = diary, chance
        self.people = Faker("en_AU")
        self.people.seed_instance(SEED)
        staff = User.objects.in_bulk(field_name="username")
        self.officer, self.coordinator = staff[Role.OFFICER], staff[Role.COORDINATOR]
        self.administrator = staff[Role.ADMINISTRATOR]
        self.second_administrator = staff[SECOND_ADMINISTRATOR]
        self.supervisor, self.second_supervisor = staff[Role.SUPERVISOR], staff[SECOND_SUPERVISOR]

    @property
    def supervisors(self) -> list[User]:
        return [self.supervisor, self.second_supervisor]

    def happens(self, share: float) -> bool:
        return self.chance.random() < share
