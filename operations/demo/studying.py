"""Studies for the worker to carry out once the demo is served, so that they delay nothing."""

from operations.demo.office import Office
from studies import services
from studies.plan import Plan
from studies.selectors import card_named


def ask_for_studies(office: Office) -> None:
    actor = office.administrator
    for card in ["prone", "prone-hp"]:
        study = services.validation(card_named(actor, card), Plan())
        services.start(actor=actor, study=study)
    services.start(actor=actor, study=services.derivation("pca", Plan(bootstraps=200)))
