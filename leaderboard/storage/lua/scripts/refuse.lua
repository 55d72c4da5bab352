#!lua flags=no-writes
-- Stands in for a script that does not apply to the board's rules, once it is sure that the client knows those rules.
-- needs: layout
-- args: REFUSAL

error({err = 'RANKTOP ' .. REFUSAL})
