-- Whether the span $1 has the version with the sort key $2 for certain. A span is the set of releases that hold something.
EXISTS (SELECT 1 FROM spans WHERE spans.id = $1 AND $2 >= low_key AND $2 < high_key AND certainty < 3)
