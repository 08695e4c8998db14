package store

// A key on a shelf is a tag, and then the key of a name or of its last part. The tag is a letter for the items' state.
// An item of a job that many have gets keys a second time, with the job's id before that letter.
// So any two of a name, a state and a hash are a range of keys, however seldom they hold together.

// stateTag returns the letter of a state. Pending shares that of solved, so that solving leaves the shelves as they are.
func stateTag(state string) string { return `translate(left(` + state + `, 1), 'p', 's')` }

const anyStateTag = `'{s,f,i,c}'::text[]`

// untagged is how many of a job's first items get no keys with its id. A search looks at each of them.
// No item is ever added before one that is shelved, so they stay among the first.
const untagged = `16`

// itemsOfJob selects the batch and index of a job's items, from the first on.
func itemsOfJob(job string) string {
	return `SELECT batch_id, index FROM items WHERE job_id = ` + job + ` AND ` + indexedBatch + ` > 0 ORDER BY ` + indexedBatch + `, index`
}

// keysOf selects the keys of the items that a query selects, each after the batch, index and length of its run.
// A run of games has the name of its first, and a tag for each state in it.
func keysOf(items string) string {
	tag, run := stateTag(itemState), lastPart.run
	return `
		SELECT * FROM (
			SELECT batch_id, index, items, tag || unnest(ARRAY[name_key(name), CASE WHEN ` + folderPart.exists + ` THEN ` + lastPart.key + ` END]) AS key FROM (
				SELECT batch_id, index, ` + run + ` AS items, name, unnest(CASE ` + run + ` WHEN 1 THEN ARRAY[` + tag + `] ELSE ARRAY(
					SELECT DISTINCT ` + tag + ` FROM (SELECT DISTINCT slice_id FROM items WHERE batch_id = i.batch_id AND index >= i.index AND index < i.index + i.file_run) i
				) END) AS tag
				FROM (` + items + `) i WHERE length(name) > 0 AND file_run IS DISTINCT FROM 0
				UNION ALL
				SELECT batch_id, index, 1, coalesce(name, ''), job_id || ` + tag + `
				FROM (` + items + ` OFFSET 0) i WHERE (batch_id, index) > (` + itemsOfJob("i.job_id") + ` OFFSET ` + untagged + ` - 1 LIMIT 1)
			) tagged
		) k WHERE key IS NOT NULL`
}
