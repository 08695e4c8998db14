DROP INDEX IF EXISTS batches_to_announce, batches_to_purge, batches_by_label, slices_to_number, slices_given_up, slices_in_feed,
    items_by_name, items_by_last_part, results_by_group, results_by_key;
