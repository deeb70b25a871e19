from interventions.models.batches import Batch, BatchItem
from interventions.models.challenges import Correction, Dispute, Statement
from interventions.models.courses import Intervention, Step
from interventions.models.flags import Decision, Flag, Ground
from interventions.models.letters import Confirmation, Missive

__all__ = [
    "Batch",
    "BatchItem",
    "Confirmation",
    "Correction",
    "Decision",
    "Dispute",
    "Flag",
    "Ground",
    "Intervention",
    "Missive",
    "Statement",
    "Step",
]
