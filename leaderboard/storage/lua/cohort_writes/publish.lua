-- Each cohort has a channel too, so that those who follow one are not sent the whole league.
-- needs: seats changed_cohorts
local check_league_channel = check_channel
local publish_in_league = publish

function check_channel(standings)
  check_league_channel(standings)
  if standings <= league_count then check_channel_of(league_name(standings) .. '/1') end
end

function publish(standings, kind, fields, player)
  local cohort = player and standings <= league_count and cohort_of(standings, player)
  if cohort then
    fields = fields .. ',"cohort":' .. cohort
    publish_as(league_name(standings) .. '/' .. cohort, kind, fields)
    note_change(standings, cohort, -1)
  end
  publish_in_league(standings, kind, fields)
end
