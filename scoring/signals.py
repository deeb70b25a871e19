from django.dispatch import Signal

# Sent inside a rescore's transaction, with its `calculation`, each row's stored `pattern_ids`,
# and the `cause`.
rescored = Signal()
