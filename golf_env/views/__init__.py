"""The view: all that one seat knows, as plain data for JSON.

schema        its shape, whatever the rules; `fields` and `forms` take it as apps hold it
slots         a card in any form, by `objects` and `own_fields`
stated_rules  the rules that it names
writing       from a sight to a view
reading       from as much of a view as an app sends to a sight, by `claims`, `history`, `hands`, `turn`,
              `powers` and `knowledge`
doubts        warnings, and `strict`
states        from a view to a deal that agrees with it

js/src/views mirrors the reading, and tests/views.json holds the cases that both must pass.
"""
