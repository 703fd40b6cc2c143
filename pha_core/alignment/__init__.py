"""Making an alignment (`engine`), and comparing, searching and trimming one."""
