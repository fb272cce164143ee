-- @param since date -- Only what was released on or after this day, or in the last 30d, say
-- @param until date -- Only what was released on or before this day
-- @range since until
(:since IS NULL OR $1 >= :since) AND (:until IS NULL OR $1 <= :until)
