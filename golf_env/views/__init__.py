"""The view: all that one seat knows, as plain data for JSON.

schema        its shape, whatever the rules
stated_rules  the rules that it names
writing       from a sight to a view
reading       from as much of a view as a frontend holds to a sight, by `history`, `hands` and `turn`
"""
