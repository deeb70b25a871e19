from django.dispatch import Signal

# What `post_save` is to one row. Sent by a model, inside the transaction, with `ids` (the rows
# added or changed), `replaced` (for each field, the values that were overwritten) and `undoing`
# (whether these are an undone import's rows, which have their earlier values back).
bulk_saved = Signal()
