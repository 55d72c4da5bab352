-- Stands in for a script that does not apply to the board's rules, and refuses if the client's rules are current.
-- uses: layout

layout()
error({err = 'RANKTOP ' .. CALL})
