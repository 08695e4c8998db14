-- name: retention
SELECT age_as_given, age, except_labels, set_at, pruned_at, now() - pruned_at, last_error FROM retention;

-- name: set_retention
-- Without labels, it keeps those that it had.
INSERT INTO retention (age_as_given, age, except_labels)
VALUES (@age_as_given, @age, coalesce(@except_labels::text[], '{}'))
ON CONFLICT (only_row) DO UPDATE
SET age_as_given = excluded.age_as_given, age = excluded.age,
    except_labels = coalesce(@except_labels, retention.except_labels),
    set_at = now(), pruned_at = NULL, last_error = NULL;

-- name: end_retention
DELETE FROM retention;

-- name: record_retention
UPDATE retention SET pruned_at = now(), last_error = @error WHERE set_at = @set_at;
