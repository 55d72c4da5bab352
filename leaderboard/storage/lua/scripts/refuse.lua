#!lua flags=no-writes
-- Stands in for a script that does not apply to the board's rules, and refuses if the client's rules are current.
-- needs: layout
-- args: REFUSAL

error({err = 'RANKTOP ' .. REFUSAL})
