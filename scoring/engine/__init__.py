"""Records to facts to points. Pure, vectorised and free of Django: one subject is a batch of one."""
