local summary_without_rounds = summary_of

function summary_of(record)
  list_round_scores(record)
  return summary_without_rounds(record)
end
