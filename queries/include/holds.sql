EXISTS (SELECT 1 FROM spans WHERE spans.id = $1 AND $2 >= low_key AND $2 < high_key AND certainty < 3)
