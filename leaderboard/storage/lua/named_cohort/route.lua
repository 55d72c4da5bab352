function route(_player, _league)
  error({err = 'RANKTOP COHORT'})
end
