-- Whether the span $1 has the tagged release at the place $2. A span is the set of releases that hold something.
EXISTS (SELECT 1 FROM git_spans WHERE git_spans.span_id = $1 AND $2 BETWEEN first_place AND last_place)
