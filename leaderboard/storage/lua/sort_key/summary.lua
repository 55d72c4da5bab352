-- needs: sort_key

sort_key_for = make_sort_key
