-- By league and number, each changed cohort, with how many of its changes have had no event of their own.
local changed_cohorts = {}

local function note_change(league, cohort, count)
  local cohorts = changed_cohorts[league] or {}
  changed_cohorts[league], cohorts[cohort] = cohorts, (cohorts[cohort] or 0) + count
end
