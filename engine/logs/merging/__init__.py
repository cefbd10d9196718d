"""Two records of one hole, made one: whole wells, or a further table of tops, core or plugs."""
