-- needs: log

write_log()
