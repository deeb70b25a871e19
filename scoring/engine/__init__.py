"""Records to facts to points. Vectorised and free of Django: one subject is a batch of one."""
