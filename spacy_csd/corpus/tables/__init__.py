"""Tables as people and platforms save them, from cells to essays."""
