-- The seats expire with their league, and a cohort hears of the changes that had no event of their own.
-- needs: publish
-- keys: COHORTS[]
for standings in pairs(changes) do expire(COHORTS[standings], deadline_of(standings)) end
for league, cohorts in pairs(changed_cohorts) do
  for cohort, count in pairs(cohorts) do
    local fields = count > 0 and ',"count":' .. count .. ',"cohort":' .. cohort
    if fields then publish_as(league_name(league) .. '/' .. cohort, 'batch', fields) end
  end
end
