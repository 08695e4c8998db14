CREATE INDEX IF NOT EXISTS items_of_job ON items (job_id) WHERE job_id IS NOT NULL;
DROP INDEX IF EXISTS batches_to_announce, batches_to_purge, sweeps_by_id, sweeps_in_order, sweeps_of_question, batches_by_label, slices_to_number, slices_by_state, slices_in_feed,
    batches_by_time, batches_by_state, batches_by_folder, batches_by_last_part, items_by_folder, items_by_last_part, items_by_job, results_by_group;
