from django.test import Client

from audit.models import Event
from tests.config.support import results

PASSWORD, OWN_PASSWORD = "a long test password", "a password of my own"


def change(admin, user, name):
    return admin.post(f"/api/v1/users/{user.pk}/{name}/", {"reason": "As asked."})


def set_roles(admin, user, *roles):
    return admin.patch(f"/api/v1/users/{user.pk}/", {"roles": roles})


def signed_in(name, password=PASSWORD):
    client = Client()
    client.post("/sign-in/", {"login": name, "password": password})
    return client


def is_in(client):
    return client.get("/scorecards/").status_code == 200


def notices(client):
    return [notice["text"] for notice in results(client, "notices/")]


def trail(verb):
    return [(e.actor, e.subject) for e in Event.objects.filter(verb=verb).order_by("pk")]
