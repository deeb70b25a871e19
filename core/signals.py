from django.dispatch import Signal

# What `post_save` is to one row. Sent by a model, inside the transaction, with `ids` (the rows
# added or changed) and `replaced` (for each field, the values that were overwritten).
bulk_saved = Signal()
