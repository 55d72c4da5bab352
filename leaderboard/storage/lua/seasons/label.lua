-- args: SEASON

season_label = SEASON
