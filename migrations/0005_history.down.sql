DROP VIEW IF EXISTS cairn_results, cairn_items, cairn_batches;
DROP FUNCTION IF EXISTS fold_changes, note_changes, note_lost_key, note_shelf_change, forget_tallies, forget_feed_number, forget_announcement, moves_of, volume_at, result_group, folder_key, last_part_key, name_key CASCADE;
DROP TABLE IF EXISTS result_changes, sums_by_time, sums_by_key, volumes, shelves, shelf_keys, shelf_changes, feed, deliveries, webhooks;
DROP TYPE IF EXISTS result_change;
ALTER TABLE items DROP COLUMN IF EXISTS folder_run, DROP COLUMN IF EXISTS file_run;
ALTER TABLE slices DROP COLUMN IF EXISTS feed_number, DROP COLUMN IF EXISTS tally;
ALTER TABLE batches DROP COLUMN IF EXISTS labels, DROP COLUMN IF EXISTS announced, DROP COLUMN IF EXISTS purging;
